"""The time after we acted, in which a switch corrects us."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from ..engine.decision import Source
from ..engine.frame import Frame
from ..home.actor import Deed
from ..home.change import Change
from ..home.frames import (
    ACTION,
    LESS,
    MORE,
    TARGET,
    VALUE,
    are_opposite_words,
    direction,
)
from ..home.safety import Clearance
from .steps import Attempt, Knowledge

_DOUBTFUL_CONFIDENCE = 0.97
_MOST_FOLLOWERS = 500
_WHOLE_ACTIONS = frozenset({"activate", "run"})
"""These stand for themselves, whichever devices they happen to touch."""


class Finding(Enum):
    """What some manual changes say about our deed."""

    NOTHING = auto()
    REVERSED = auto()
    OTHER_VALUE = auto()
    OTHER_DEVICE = auto()
    DEMONSTRATED = auto()
    """We changed nothing, so the person is showing us something."""
    FOLLOWED_AGAIN = auto()


class Followers:
    """Counts which manual changes have followed which commands."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[Frame, Frame]] = Counter()

    def is_second_time(self, command: Frame, follower: Frame) -> bool:
        """Count a pair. It is true only once, so that a routine is not nagged about."""
        if len(self._counts) >= _MOST_FOLLOWERS:
            del self._counts[next(iter(self._counts))]
        self._counts[command, follower] += 1
        return self._counts[command, follower] == 2  # noqa: PLR2004


@dataclass(slots=True)
class Aftermath:
    """One deed, and the speech that led to it."""

    attempt: Attempt
    meant: Frame
    deed: Deed
    opens: float
    closes: float
    was_confirmed: bool
    is_well_confirmed: bool

    def concerns(self, change: Change) -> bool:
        """Return whether a change is to what we worked."""
        return change.frame[ACTION] not in _WHOLE_ACTIONS and bool(
            change.entity_ids & self.deed.entity_ids
        )

    def judge(
        self, changes: list[Change], knowledge: Knowledge, followers: Followers
    ) -> tuple[Finding, list[Change]]:
        """Return what some changes mean, and those that show what was meant."""
        ours = [change for change in changes if self.concerns(change)]
        others = [
            change
            for change in changes
            if change not in ours and change.frame != self.deed.frame
        ]
        if differing := [c for c in ours if not self._agrees_with(c)]:
            if not self.deed.changed:
                return Finding.DEMONSTRATED, differing + others
            if self._is_reversed_by(differing, knowledge):
                return Finding.REVERSED, others
            if len(differing) == 1 and self._is_other_value(differing[0]):
                return Finding.OTHER_VALUE, differing
        return self._judge_other_device(others, knowledge, followers), others

    def _judge_other_device(
        self, changes: list[Change], knowledge: Knowledge, followers: Followers
    ) -> Finding:
        if len(changes) != 1 or self.was_confirmed:
            return Finding.NOTHING
        change = changes[0]
        if knowledge.clearance(change.frame) is Clearance.FORBIDDEN:
            return Finding.NOTHING
        if self._was_mere_talk() and change.area_id in {None, knowledge.area_id}:
            return Finding.DEMONSTRATED
        if self._may_have_meant(change, knowledge):
            return Finding.OTHER_DEVICE if self.deed.changed else Finding.DEMONSTRATED
        is_again = followers.is_second_time(self.meant, change.frame)
        return Finding.FOLLOWED_AGAIN if is_again else Finding.NOTHING

    def _was_mere_talk(self) -> bool:
        """Return whether words of their own may have been taken for, say, "hello"."""
        best = self.attempt.decision.guesses[0]
        return (
            best.source is Source.NAMES
            and best.confidence < _DOUBTFUL_CONFIDENCE
            and not self.deed.entity_ids
        )

    def _may_have_meant(self, change: Change, knowledge: Knowledge) -> bool:
        best, *rest = self.attempt.decision.guesses
        # A command by name has no lesson that could have been taught wrongly.
        is_new = best.source is not Source.NAMES and knowledge.is_new(self.meant)
        is_shaky = is_new or best.confidence < _DOUBTFUL_CONFIDENCE
        was_runner_up = any(
            guess.frame.get(TARGET) == change.frame[TARGET] for guess in rest[:1]
        )
        return (
            is_shaky
            and not self.is_well_confirmed
            and (was_runner_up or knowledge.is_neighbour(self.deed, change))
        )

    def _agrees_with(self, change: Change) -> bool:
        """Return whether a change repeats our deed, or takes our step further."""
        done, frame = self.deed.frame, change.frame
        if frame[ACTION] != done[ACTION]:
            return False
        value = frame.get(VALUE)
        if done.get(VALUE) in {MORE, LESS} and value not in {MORE, LESS}:
            value = direction(self.deed.before, value)
        return value == done.get(VALUE)

    def _is_reversed_by(self, changes: list[Change], knowledge: Knowledge) -> bool:
        done = self.deed.frame
        is_step = done.get(VALUE) in {MORE, LESS}
        opposed = {
            entity_id
            for change in changes
            if are_opposite_words(change.frame[ACTION], done[ACTION])
            or (is_step and change.frame[ACTION] == done[ACTION])
            for entity_id in change.entity_ids
        }
        return self.deed.entity_ids <= opposed or knowledge.is_reversed(self.deed)

    def _is_other_value(self, change: Change) -> bool:
        done = self.deed.frame
        return (
            VALUE in done
            and change.frame[ACTION] == done[ACTION]
            and change.frame[TARGET] == done[TARGET]
        )
