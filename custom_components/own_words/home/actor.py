"""Carries frames out, takes them back, and halts what they set moving."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from homeassistant.const import STATE_OFF, STATE_UNAVAILABLE
from homeassistant.core import (
    Context,
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers.event import async_track_state_change_event

from ..engine.frame import Frame
from . import clock
from .abilities import (
    DOMAINS,
    MOVING_STATES,
    ability_for,
    toggled,
)
from .frames import ACTION, FIELD_PREFIX, LESS, MORE, OFF, TARGET, TOGGLE, VALUE
from .reach import reach_of
from .reading import Move, value_before
from .safety import Clearance, Guard
from .targets import keys_in, members_of, states_of, with_members
from .undo import way_back
from .watcher import Watcher

_LOGGER = logging.getLogger(__name__)

_CALL_SECONDS = 10
_ACTIVE_STATES = MOVING_STATES | {"on", "playing", "cleaning", "returning"}
_CAN_STOP = 8
"""The feature bit, for covers and valves alike."""

_UNREPORTED_TRAVEL_SECONDS = 120
"""Many covers never say that they are moving."""


class ActionError(Exception):
    """Something was not done. The argument is the key of the reply that says why."""

    @property
    def reply(self) -> str:
        """Return the key of the reply."""
        return str(self.args[0])


@dataclass(frozen=True, slots=True)
class Deed:
    """Something that we did."""

    frame: Frame
    """With a toggle replaced by what it came to."""

    entity_ids: frozenset[str]
    before: str | None = None
    """The earlier value, or else the earlier state."""

    changed: bool = True
    earlier: tuple[State, ...] = ()
    """What an undo brings back. Empty if it cannot be undone."""

    is_whole: bool = True
    """False if some of its devices were unavailable."""


def move_for(frame: Frame, state: State) -> Move | None:
    """Return what a frame asks of an entity, if the entity can do it."""
    action, value = frame.get(ACTION), frame.get(VALUE)
    ability = toggled(state) if action == TOGGLE else ability_for(state.domain, action)
    fields = {
        slot.removeprefix(FIELD_PREFIX): json.loads(text)
        for slot, text in frame.items()
        if slot.startswith(FIELD_PREFIX)
    }
    if ability is None or not ability.suits(state, value):
        return None
    takes_fields = ability.action in {"run", "send"}
    return Move(ability, value, fields) if takes_fields or not fields else None


class Actor:
    """Makes one person's service calls."""

    def __init__(self, hass: HomeAssistant, watcher: Watcher, guard: Guard) -> None:
        self._hass = hass
        self._watcher = watcher
        self._guard = guard
        self._set_going: dict[str, float] = {}

    def clearance(self, frame: Frame) -> Clearance:
        """Return what must happen before a frame may be carried out."""
        target = frame.get(TARGET)
        if target is None:
            return Clearance.FREE
        is_known = all(map(self._guard.was_taught, keys_in(target)))
        return self._guard.check(
            (state.entity_id for state in states_of(self._hass, target)),
            turns_off=frame[ACTION] in {OFF, TOGGLE, "activate", "run"}
            and not is_known,
        )

    def is_risky(self, frame: Frame) -> bool:
        """Return whether a frame would work a risky entity."""
        states = states_of(self._hass, frame[TARGET]) if TARGET in frame else []
        return self._guard.reaches_risk(state.entity_id for state in states)

    def delegate(self, context: Context, entity_ids: Iterable[str] = ()) -> None:
        """Own what others do for us: it teaches nobody, and "stop" halts it."""
        self._watcher.claim(context)
        self._note_going(reach_of(self._hass, entity_ids))

    async def async_perform(
        self, frame: Frame, context: Context, *, confirmed: bool
    ) -> Deed:
        """Carry out a device command, or raise ActionError."""
        clearance = self.clearance(frame)
        if clearance > (Clearance.NEEDS_YES if confirmed else Clearance.FREE):
            raise ActionError("not_allowed")
        states = states_of(self._hass, frame[TARGET])
        if not states:
            raise ActionError("gone")
        present = [state for state in states if state.state != STATE_UNAVAILABLE]
        if not present:
            raise ActionError("unavailable")
        if frame[ACTION] == TOGGLE and (ability := toggled(present[0])):
            frame = Frame(frame, action=ability.action)
        moves = [(s, move) for s in present if (move := move_for(frame, s))]
        if not moves:
            raise ActionError("unsupported")
        deed = self._deed(frame, moves)
        self._note_going(reach_of(self._hass, deed.entity_ids))
        await _all(self._async_move(state, move, context) for state, move in moves)
        return replace(deed, is_whole=len(present) == len(states))

    async def async_undo(self, deed: Deed, context: Context) -> None:
        """Bring back the states from before a deed, or raise ActionError."""
        if not deed.changed:
            return
        plans = [
            (state, way_back(state, self._hass.states.get(state.entity_id)))
            for state in deed.earlier
        ]
        permitted = [
            (state, moves)
            for state, moves in plans
            if moves is not None
            and all(
                self._guard.may_undo(state.entity_id, move.ability.action)
                for move in moves
            )
        ]
        self._note_going(state.entity_id for state, moves in permitted if moves)
        for state, moves in permitted:
            for move in moves:
                await self._async_move(state, move, context)
        if not plans or len(permitted) < len(plans):
            raise ActionError("cannot_undo")

    async def async_halt(self, context: Context) -> bool:
        """Stop whatever we set going, and return whether there was anything."""
        going = [
            state
            for entity_id, since in self._set_going.items()
            if (state := self._hass.states.get(entity_id))
            and (
                state.state in _ACTIVE_STATES
                or (
                    ability_for(state.domain, "position")
                    and state.attributes.get("supported_features", 0) & _CAN_STOP
                    and clock.now() - since < _UNREPORTED_TRAVEL_SECONDS
                )
            )
        ]
        await _all(
            self.async_call(state, str(DOMAINS[state.domain].halt), {}, context)
            for state in going
        )
        self._set_going.clear()
        return bool(going)

    async def async_call(
        self, state: State, service: str, data: dict[str, Any], context: Context
    ) -> None:
        """Make one call that teaches nobody, or raise ActionError."""
        self._watcher.claim(context)
        moving: asyncio.Future[bool] = self._hass.loop.create_future()

        @callback
        def note_movement(event: Event[EventStateChangedData]) -> None:
            new = event.data["new_state"]
            has_begun = new and new.state in MOVING_STATES - {state.state}
            if has_begun and not moving.done():
                moving.set_result(True)

        # Some calls last the whole journey, and the person must be able to say "stop".
        unsubscribe = async_track_state_change_event(
            self._hass, state.entity_id, note_movement
        )
        call = self._hass.async_create_background_task(
            self._async_succeeds(state, service, data, context), "own_words call"
        )
        try:
            # A slow call is left to finish: cancelling could strand a device half way.
            done, _ = await asyncio.wait(
                [call, moving],
                timeout=_CALL_SECONDS,
                return_when=asyncio.FIRST_COMPLETED,
            )
        finally:
            unsubscribe()
        if not done:
            raise ActionError("no_response")
        if not all(outcome.result() for outcome in done):
            raise ActionError("failed")

    async def _async_succeeds(
        self, state: State, service: str, data: dict[str, Any], context: Context
    ) -> bool:
        try:
            await self._hass.services.async_call(
                state.domain,
                service,
                {"entity_id": state.entity_id, **data},
                blocking=True,
                context=context,
            )
        except Exception as error:  # noqa: BLE001 (integrations raise anything)
            _LOGGER.warning("%s failed for %s: %r", service, state.entity_id, error)
            return False
        return True

    async def _async_move(self, state: State, move: Move, context: Context) -> None:
        ability, data = move.ability, dict(move.fields)
        service = ability.service
        if state.domain == "script":
            data = {"variables": data}
        elif ability.flag:
            data[ability.flag[0]] = ability.flag[1]
        elif ability.step_services and move.value in {MORE, LESS}:
            service = ability.step_services[move.value == LESS]
        elif ability.value and move.value is not None:
            data[ability.value.field] = (
                move.value.split("\n")
                if ability.traceless
                else ability.value.to_call(move.value, state)
            )
        await self.async_call(state, service, data, context)

    def _deed(self, frame: Frame, moves: list[tuple[State, Move]]) -> Deed:
        first, move = moves[0]
        reached = with_members(self._hass, (state.entity_id for state, _ in moves))
        can_be_undone = not move.ability.is_momentary or first.domain == "scene"
        return Deed(
            frame,
            frozenset(reached),
            before=value_before(move, first),
            changed=any(
                not move.ability.is_met(member, move.value)
                for entity_id in reached
                if (member := self._hass.states.get(entity_id))
            ),
            earlier=tuple(
                self._with_last_look(state)
                for entity_id in sorted(reached)
                if can_be_undone
                and (state := self._hass.states.get(entity_id))
                and state.domain != "scene"
                and not members_of(self._hass, entity_id)
            ),
        )

    def _with_last_look(self, state: State) -> State:
        """Give an unlit light the brightness and colour that it would come on with."""
        lit = self._watcher.last_lit(state.entity_id)
        if lit and state.state == STATE_OFF:
            return State(state.entity_id, STATE_OFF, lit.attributes)
        return state

    def _note_going(self, entity_ids: Iterable[str]) -> None:
        for entity_id in entity_ids:
            domain = DOMAINS.get(entity_id.partition(".")[0])
            if domain and domain.halt:
                self._set_going[entity_id] = clock.now()


async def _all(calls: Iterable[Awaitable[None]]) -> None:
    """Run calls together, and let each finish even if another fails."""
    for result in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
