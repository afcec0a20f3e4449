"""Tells the engine what the house is like when somebody speaks."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant, State

from ..engine.frame import Frame
from ..engine.situation import Caution, Situation
from .abilities import DOMAINS, toggled
from .actor import move_for
from .frames import MEANINGS, TARGET, are_opposite, command
from .safety import Guard
from .targets import is_exposed, key_of, selected_by, shared_area, states_of

_ALREADY_SO_NATS = -2.0
_SAME_ROOM_NATS = 0.7
_MOST_TRIED_ELSEWHERE = 200


@dataclass(frozen=True, slots=True)
class _Known:
    entity_ids: tuple[str, ...]
    area_id: str | None
    is_risky: bool


class Outlook:
    """Keeps what the registries say about taught targets, for the worker thread."""

    def __init__(self, hass: HomeAssistant, guard: Guard) -> None:
        self._hass = hass
        self._guard = guard
        self._known: dict[str, _Known] = {}

    def invalidate(self) -> None:
        """Forget what a registry change may have made untrue."""
        self._known = {}

    def situation(
        self,
        targets: Collection[str],
        caution: Caution,
        area_id: str | None,
        habit: Callable[[Frame], float],
    ) -> Situation:
        """Return a situation whose functions only look things up."""
        for target in targets:
            if target not in self._known and (found := states_of(self._hass, target)):
                entity_ids = tuple(state.entity_id for state in found)
                self._known[target] = _Known(
                    entity_ids,
                    shared_area(self._hass, entity_ids),
                    self._guard.reaches_risk(entity_ids),
                )
        known, state_of = self._known, self._hass.states.get

        def facts(frame: Frame) -> _Known:
            return known.get(frame.get(TARGET, ""), _Known((), None, is_risky=False))

        def states(frame: Frame) -> list[State]:
            return [s for e in facts(frame).entity_ids if (s := state_of(e))]

        def log_prior(frame: Frame) -> float:
            met = [
                move.ability.is_met(state, move.value)
                for state in states(frame)
                if (move := move_for(frame, state))
            ]
            is_near = area_id is not None and facts(frame).area_id == area_id
            return (
                habit(frame)
                + _ALREADY_SO_NATS * (bool(met) and all(met))
                + _SAME_ROOM_NATS * is_near
            )

        return Situation(
            caution=caution,
            is_possible=lambda frame: (
                frame in MEANINGS.values()
                or any(move_for(frame, state) for state in states(frame))
            ),
            log_prior=log_prior,
            is_risky=lambda frame: facts(frame).is_risky,
            are_opposite=are_opposite,
        )

    def likely_commands(
        self, area_id: str | None, habit: Callable[[Frame], float]
    ) -> list[Frame]:
        """Return the switchings that somebody in an area may want, likeliest first."""
        hass = self._hass
        states = (
            [
                s
                for e in selected_by(hass, {"area_id": area_id})
                if (s := hass.states.get(e))
            ]
            if area_id
            else hass.states.async_all(DOMAINS)[:_MOST_TRIED_ELSEWHERE]
        )
        frames = [
            command(ability.action, key_of(hass, state.entity_id))
            for state in sorted(
                states, key=lambda s: (s.domain != "light", s.entity_id)
            )
            if state.state != STATE_UNAVAILABLE
            and (ability := toggled(state))
            and is_exposed(hass, state.entity_id)
            and not self._guard.reaches_risk([state.entity_id])
        ]
        return sorted(frames, key=habit, reverse=True)
