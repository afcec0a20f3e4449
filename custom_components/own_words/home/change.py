"""Something that a person did by hand, and what several such things add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..engine.frame import Frame
from .frames import ACTION, OFF, TARGET, VALUE
from .targets import joined, place_in


@dataclass(frozen=True, slots=True)
class Change:
    """One manual change."""

    frame: Frame
    entity_ids: frozenset[str]
    """The entities it worked, members included."""

    time: float
    before: str | None = None
    """The earlier value, or else the earlier state."""

    area_id: str | None = None
    gesture: str | None = None
    """Shared by the changes that one press caused."""

    began: float | None = None
    """When the movement started, if this is the end of one."""

    moving: bool = False
    """Whether a final position is still to come."""

    maybe_itself: bool = False
    """Whether the device may have done it with nobody's help."""

    echo_of: frozenset[str] = frozenset()
    """For a group that merely followed its members, those members."""

    contested: bool = False
    """Whether it could as well be meant for speech at another satellite."""


def net_changes(changes: Iterable[Change]) -> list[Change]:
    """Return one change for each thing that was worked, as it was left."""
    latest: dict[str, Change] = {}
    for change in changes:
        target = change.frame[TARGET]
        latest[target] = _followed_by(latest.get(target), change)
    net = _join_gestures(_join_groups(list(latest.values())))
    return [change for change in net if not change.maybe_itself] or net


def _followed_by(first: Change | None, last: Change) -> Change:
    if first is None:
        return last
    # A slider that is dragged, or a lamp flicked off and on, started where it stood.
    same_kind = first.frame[ACTION] == last.frame[ACTION] or (
        VALUE not in first.frame and VALUE not in last.frame
    )
    keeps_start = same_kind or last.frame[ACTION] == OFF or last.began is not None
    return replace(
        last,
        before=first.before if keeps_start else last.before,
        contested=first.contested or last.contested,
    )


def _join_groups(changes: list[Change]) -> list[Change]:
    """Let a group stand for its members if all of them did the same."""
    plain = [change for change in changes if not change.echo_of]
    echoes = [change for change in changes if len(change.echo_of) > 1]
    for echo in sorted(echoes, key=lambda echo: -len(echo.echo_of)):
        members = [
            change
            for change in plain
            if change.entity_ids <= echo.echo_of
            and change.frame[ACTION] == echo.frame[ACTION]
        ]
        if echo.echo_of == {e for change in members for e in change.entity_ids}:
            plain = [change for change in plain if change not in members]
            plain.append(replace(echo, echo_of=frozenset()))
    return plain


def _join_gestures(changes: list[Change]) -> list[Change]:
    """Make one change of a press that did the same to several devices."""
    merged: dict[object, Change] = {}
    for change in changes:
        target = change.frame[TARGET]
        gesture = None if place_in(target) else change.gesture
        key = (gesture, Frame(change.frame, target="")) if gesture else target
        first = merged.get(key)
        merged[key] = (
            change
            if first is None
            else replace(
                change,
                frame=Frame(change.frame, target=joined((first.frame[TARGET], target))),
                entity_ids=first.entity_ids | change.entity_ids,
                area_id=change.area_id if change.area_id == first.area_id else None,
            )
        )
    return list(merged.values())
