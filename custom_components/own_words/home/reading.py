"""Reads what was done to a device from a service call or from a change of state."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from homeassistant.core import State

from ..engine.frame import Frame
from .abilities import (
    MOVING_STATES,
    Ability,
    abilities_of,
    ability_for,
    ability_showing,
    toggled,
)
from .frames import FIELD_PREFIX, LESS, MORE, OFF, ON, command


@dataclass(frozen=True, slots=True)
class Move:
    """One use of an ability."""

    ability: Ability
    value: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    """A script's fields, or the device that a remote addresses."""

    def frame(self, target: str) -> Frame:
        """Return the frame that repeats this on a target."""
        fields = {
            FIELD_PREFIX + name: json.dumps(value, sort_keys=True, default=str)
            for name, value in self.fields.items()
        }
        return Frame({**command(self.ability.action, target, self.value), **fields})


def move_in_call(service: str, data: Mapping[str, Any], state: State) -> Move | None:
    """Return what a call asks of an entity. A value in other units is left None."""
    rows = abilities_of(state.domain)
    if service == "toggle" and state.domain != "script":
        ability = toggled(state)
    elif service == "media_play_pause":
        action = "pause" if state.state == "playing" else "play"
        ability = ability_for(state.domain, action)
    else:
        for row in rows:
            if move := _valued_move(row, service, data):
                return move
        ability = next(
            (
                row
                for row in rows
                if row.service == service
                and not row.value
                and (not row.flag or data.get(row.flag[0]) == row.flag[1])
            ),
            None,
        )
    return Move(ability) if ability else None


def _valued_move(row: Ability, service: str, data: Mapping[str, Any]) -> Move | None:
    if row.value is None:
        return None
    if row.step_services and service in row.step_services:
        return Move(row, MORE if service == row.step_services[0] else LESS)
    keys = (row.value.field, *row.value.other_fields)
    if service not in {row.service, "turn_on"} or data.keys().isdisjoint(keys):
        return None
    if not row.traceless:
        return Move(row, row.value.asked_in(data))
    sent = data[row.value.field]
    return Move(
        row,
        "\n".join(map(str, sent)) if isinstance(sent, list) else str(sent),
        {key: data[key] for key in ("device", "num_repeats") if key in data},
    )


def move_in_change(old: State, new: State) -> Move | None:
    """Return what a person would have done to turn one state into another."""
    if new.state in MOVING_STATES:
        return _move_to(new) if old.state != new.state else None
    if ability_for(new.domain, "position") and (
        old.state != new.state
        or old.attributes.get("current_position")
        != new.attributes.get("current_position")
    ):
        return _move_to_rest(new)
    before, after = ability_showing(old), ability_showing(new)
    if after and before is not after:
        return _switch_move(old, before, after)
    return _setting_move(old, new)


def _move_to(state: State) -> Move | None:
    ability = ability_showing(state)
    return Move(ability) if ability else None


def _move_to_rest(state: State) -> Move | None:
    move = _move_to(state)
    position = ability_for(state.domain, "position")
    if move and position and position.value and not move.ability.is_met(state, None):
        return Move(position, position.value.read(state))
    return move


def _switch_move(old: State, before: Ability | None, after: Ability) -> Move | None:
    turn_on = ability_for(old.domain, ON)
    if turn_on and before and before.action == OFF:
        return Move(turn_on)
    if after is turn_on and old.state in after.states:
        return None  # A player that falls idle was on already.
    return Move(after)


def _setting_move(old: State, new: State) -> Move | None:
    for row in abilities_of(new.domain):
        if row.flag and row.flag[0] in old.attributes:
            if row.is_met(new, None) and not row.is_met(old, None):
                return Move(row)
        elif row.value and not row.traceless:
            value = row.value.read(new)
            was_known = row.value.read(old) is not None or (
                row.value.color_modes and old.attributes.get("color_mode")
            )
            if value is not None and was_known and not row.is_met(old, value):
                return Move(row, value)
    return None


def move_as_obeyed(asked: Move | None, old: State, new: State) -> Move | None:
    """Return what a call came to, taking from the states what the call left open."""
    if asked is None:
        return move_in_change(old, new) if old.entity_id == new.entity_id else None
    setting = asked.ability.value
    if setting is None:
        return asked
    value = setting.read(new) if asked.value is None else asked.value
    if value is None or (value == "0" and new.state == OFF):
        return move_in_change(old, new)
    return Move(asked.ability, value)


def value_before(move: Move, state: State) -> str:
    """Return what a move started from: the earlier value, else the earlier state."""
    setting = move.ability.value
    value = setting.read(state) if setting and not move.ability.traceless else None
    return state.state if value is None else value
