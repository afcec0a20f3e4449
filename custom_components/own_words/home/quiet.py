"""Turns a room's media players down while somebody speaks."""

import asyncio
from collections import Counter
from contextlib import suppress

from homeassistant.core import Context, HomeAssistant, State

from .actor import ActionError, Actor
from .satellites import playing_in

_LOWERED_SHARE = 0.25
_VOLUME = "volume_level"
_ROUNDING = 0.02


class Quiet:
    """Shared by all profiles, so that two listeners restore the volume once."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._lock = asyncio.Lock()
        self._listeners: Counter[str] = Counter()
        self._lowered: dict[str, list[State]] = {}

    async def async_lower(self, area_id: str, actor: Actor) -> None:
        """Turn an area's players down."""
        async with self._lock:
            self._listeners[area_id] += 1
            if area_id in self._lowered:
                return
            self._lowered[area_id] = [
                state
                for state in playing_in(self._hass, area_id)
                if state.attributes.get(_VOLUME)
            ]
            for state in self._lowered[area_id]:
                await _async_set(actor, state, _lowered(state))

    async def async_restore(self, area_id: str, actor: Actor) -> None:
        """Turn them up again, unless somebody has set another volume meanwhile."""
        async with self._lock:
            self._listeners[area_id] -= 1
            if self._listeners[area_id]:
                return
            for earlier in self._lowered.pop(area_id):
                volume = earlier.attributes[_VOLUME]
                state = self._hass.states.get(earlier.entity_id)
                current = state.attributes.get(_VOLUME) if state else None
                # A slow player may still report the volume that it had.
                if current in {None, volume} or (
                    current is not None and abs(current - _lowered(earlier)) < _ROUNDING
                ):
                    await _async_set(actor, earlier, volume)


def _lowered(state: State) -> float:
    return round(float(state.attributes[_VOLUME]) * _LOWERED_SHARE, 2)


async def _async_set(actor: Actor, state: State, volume: float) -> None:
    with suppress(ActionError):
        await actor.async_call(state, "volume_set", {_VOLUME: volume}, Context())
