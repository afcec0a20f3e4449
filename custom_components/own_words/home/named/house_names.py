"""Keeps a reader of the house's names up to date."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later
from homeassistant.helpers.start import async_at_started

from ...engine.encoder import Encoding
from ...engine.names.house import House
from ...engine.names.meaning import SWITCHING, Actions
from ...engine.names.reader import NameReader, NamesModel
from ...engine.situation import Reading
from ...loaded import async_keep_for_reload, shared
from ..targets import HERE, joined, place_name
from .survey import async_describe_house, watch_house

_LOGGER = logging.getLogger(__name__)

_SETTLE_SECONDS = 0.3
"""Changes come in bursts, such as an integration's entities, so they are gathered."""

_ACTIONS: Actions = {
    **SWITCHING,
    ("HassTurnOn", "cover"): "open",
    ("HassTurnOff", "cover"): "close",
    ("HassTurnOn", "valve"): "open",
    ("HassTurnOff", "valve"): "close",
    ("HassTurnOn", "lock"): "lock",
    ("HassTurnOff", "lock"): "unlock",
    ("HassTurnOn", "scene"): "activate",
    ("HassTurnOn", "script"): "run",
    ("HassLightSet", "light", "brightness"): "brightness",
    ("HassFanSetSpeed", "fan", "percentage"): "speed",
    ("HassSetPosition", "cover", "position"): "position",
    ("HassSetPosition", "valve", "position"): "position",
    ("HassSetVolume", "media_player", "volume_level"): "volume",
    ("HassClimateSetTemperature", "climate", "temperature"): "temperature",
}
"""These come out as the frames that a switch would teach, so the two can agree."""


class HouseNames:
    """One profile's named commands."""

    def __init__(self, hass: HomeAssistant, language: str, model_folder: Path) -> None:
        self._hass, self._language = hass, language
        self._model_folder = model_folder
        self._house: House | None = None
        self._reader: NameReader | None = None
        self._is_stale = True
        self._building = asyncio.Lock()
        self._unsubscribers: list[CALLBACK_TYPE] = []
        self._cancel_timer: CALLBACK_TYPE | None = None

    @callback
    def start(self) -> None:
        """Follow the house once Home Assistant has started, which must not wait."""
        self._unsubscribers.append(async_at_started(self._hass, self._follow))

    @callback
    def stop(self) -> None:
        """Stop following, and let the decoder go."""
        while self._unsubscribers:
            self._unsubscribers.pop()()
        if self._cancel_timer:
            self._cancel_timer()
        if self._reader:
            async_keep_for_reload(self._hass, self._reader)
        self._cancel_timer = self._house = self._reader = None

    async def async_refresh(self, _now: object = None) -> None:
        """Catch up with the house now. A timer does this soon after any change."""
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None
        async with self._building:
            if not (self._is_stale and self._unsubscribers):
                return
            self._is_stale = False
            house = await async_describe_house(self._hass, self._language)
            if house == self._house or not self._unsubscribers:
                return
            reader = None
            try:
                # Not on the engine's thread, where a command would wait behind it.
                reader = await self._hass.async_add_executor_job(
                    shared, _reader_of, self._model_folder, house
                )
            except Exception:
                # Old names could work the wrong device, so they go. Lessons still work.
                _LOGGER.exception("Commands by name are not available")
            if self._unsubscribers:
                self._house, self._reader = house if reader else None, reader

    @callback
    def reader_for(
        self, area_id: str | None
    ) -> Callable[[Encoding], Sequence[Reading]]:
        """Return a Situation's read_names for a satellite in some area."""
        area = place_name(self._hass, "area", area_id) if area_id else None

        def read(encoding: Encoding) -> Sequence[Reading]:
            reader = self._reader
            return reader.read(encoding, area) if reader else ()

        return read

    @callback
    def _follow(self, hass: HomeAssistant) -> None:
        self._unsubscribers += watch_house(hass, self._note_change)
        hass.async_create_task(self.async_refresh(), "own_words names")

    @callback
    def _note_change(self) -> None:
        self._is_stale = True
        if self._cancel_timer is None:
            self._cancel_timer = async_call_later(
                self._hass, _SETTLE_SECONDS, self.async_refresh
            )


def _reader_of(model_folder: Path, house: House) -> NameReader:
    model = shared(NamesModel, model_folder)
    return NameReader(model, house, _ACTIONS, lambda keys: HERE + joined(keys))
