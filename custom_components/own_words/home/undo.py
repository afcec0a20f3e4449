"""Works out, from the tables, how to bring an earlier state back."""

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import State

from .abilities import MOVING_STATES, abilities_of, ability_for, ability_showing
from .frames import OFF, ON
from .reading import Move


def way_back(earlier: State, current: State | None) -> list[Move] | None:
    """Return the moves from one state to an earlier one, or None if there is no way."""
    if current is None or STATE_UNAVAILABLE in {current.state, earlier.state}:
        return None
    settings = _changed_settings(earlier, current)
    ability = ability_showing(earlier)
    if ability is None:
        return settings or ([] if earlier.state == current.state else None)
    if ability.action == OFF:
        # Settings go first, or they would switch it on again.
        return [] if earlier.state == current.state else [*settings, Move(ability)]
    if earlier.state == current.state or any(
        move.ability.action == "position" for move in settings
    ):
        return settings
    if ability.action == ON and current.state == "playing":
        ability = ability_for(earlier.domain, "pause") or ability
    return [Move(ability), *settings]


def _changed_settings(earlier: State, current: State) -> list[Move]:
    moves = []
    for row in abilities_of(earlier.domain):
        value = row.value.read(earlier) if row.value and not row.traceless else None
        held = value is not None or (row.flag and row.is_met(earlier, None))
        is_spared = current.state in MOVING_STATES and row.action != "position"
        if (
            held
            and not is_spared
            and row.suits(current, value)
            and not row.is_met(current, value)
        ):
            moves.append(Move(row, value))
    return moves
