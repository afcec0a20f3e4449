"""Where a satellite is, whether it is talking, and how to speak through it."""

import logging
from collections.abc import Callable
from datetime import datetime

from homeassistant.core import HassJob, HomeAssistant, State, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.event import async_call_later

from . import clock
from .targets import area_of

_LOGGER = logging.getLogger(__name__)

_DOMAIN = "assist_satellite"
_LONGEST_REPLY_SECONDS = 30
"""A satellite that has been responding for longer is stuck, not talking."""

_RETRY_SECONDS = 0.5
_MOST_TRIES = 120


def room_of(
    hass: HomeAssistant, satellite_id: str | None, device_id: str | None = None
) -> str | None:
    """Return the area that a caller is in."""
    if satellite_id and (area_id := area_of(hass, satellite_id)):
        return area_id
    device = dr.async_get(hass).async_get(device_id) if device_id else None
    return device.area_id if device else None


def talking(hass: HomeAssistant) -> set[str]:
    """Return the satellites that are playing a reply or an announcement."""
    return {
        state.entity_id
        for state in hass.states.async_all(_DOMAIN)
        if state.state == "responding"
        and clock.now() - state.last_changed_timestamp < _LONGEST_REPLY_SECONDS
    }


def within_earshot(hass: HomeAssistant, listener: str | None, others: set[str]) -> bool:
    """Return whether another satellite among some shares a room with a listener."""
    room = room_of(hass, listener) if others else None
    return room is not None and any(
        other != listener and area_of(hass, other) == room for other in others
    )


def playing_in(hass: HomeAssistant, area_id: str | None) -> list[State]:
    """Return the media players that may be making sound in an area."""
    return [
        state
        for state in hass.states.async_all("media_player")
        if area_id
        and state.state in {"playing", "on"}
        and area_of(hass, state.entity_id) == area_id
    ]


def announce(
    hass: HomeAssistant,
    satellite_id: str,
    text: str,
    is_current: Callable[[], bool],
    tries_left: int = _MOST_TRIES,
) -> None:
    """Say something once it would cut nobody off, unless it is stale by then."""
    state = hass.states.get(satellite_id)
    if state is None or not tries_left or not is_current():
        return
    listening = {
        other.entity_id
        for other in hass.states.async_all(_DOMAIN)
        if other.state == "listening"
    }
    if state.state == "idle" and not within_earshot(hass, satellite_id, listening):
        hass.async_create_task(_async_announce(hass, satellite_id, text))
        return

    @callback
    def try_again(_now: datetime) -> None:
        announce(hass, satellite_id, text, is_current, tries_left - 1)

    async_call_later(hass, _RETRY_SECONDS, HassJob(try_again, cancel_on_shutdown=True))


async def _async_announce(hass: HomeAssistant, satellite_id: str, text: str) -> None:
    try:
        await hass.services.async_call(
            _DOMAIN,
            "announce",
            {"entity_id": satellite_id, "message": text, "preannounce": False},
            blocking=True,
        )
    except HomeAssistantError as error:
        _LOGGER.warning("%s could not announce: %s", satellite_id, error)
