"""The wake word entity: it listens for everybody's name, and notes whose it heard."""

from collections.abc import AsyncIterable, Iterator
from typing import override

from homeassistant.components import wake_word
from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import ANYONE, CONF_WYOMING_ENTRY_ID, DOMAIN
from .entity import OwnWordsEntity, assistant_name
from .runs import Speaker
from .runtime import OwnWordsEntry
from .teaching.vigil import Vigil, Woken
from .teaching.wakes import Wakes

PARALLEL_UPDATES = 0

_RELOAD_MS = 60_000

type _Stream = AsyncIterable[tuple[bytes, int]]


async def async_setup_entry(
    _hass: HomeAssistant,
    entry: OwnWordsEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the profile's wake word entity."""
    async_add_entities([OwnWordsWakeWord(entry, wake_word.DOMAIN)])


class _Result(wake_word.DetectionResult):
    @override
    def __repr__(self) -> str:
        # The pipeline's debug log prints this, and would print the queued audio.
        return f"DetectionResult({self.wake_word_id})"


class OwnWordsWakeWord(OwnWordsEntity, wake_word.WakeWordDetectionEntity):
    """A pipeline is fixed before anybody speaks, so each of these serves all."""

    _attr_name = None
    _is_present = False

    @override
    async def async_added_to_hass(self) -> None:
        self._is_present = True

    @override
    async def async_will_remove_from_hass(self) -> None:
        self._is_present = False

    @override
    async def get_supported_wake_words(self) -> list[wake_word.WakeWord]:
        return [
            wake_word.WakeWord(ANYONE, "Anyone's taught name"),
            *(
                wake_word.WakeWord(entry.entry_id, entry.title)
                for entry in self._entries()
            ),
        ]

    @override
    async def _async_process_audio_stream(
        self, stream: _Stream, wake_word_id: str | None
    ) -> wake_word.DetectionResult | None:
        if wake_word_id is None and (other := self._other_engine()):
            # A pipeline that names no engine gets the first, which may now be ours.
            return await other.async_process_audio_stream(stream, None)
        vigil, timestamp = Vigil(), 0
        async for audio, timestamp in stream:
            if not self._is_present:
                await self._async_outlast_reload(stream, timestamp)
                return None
            if woken := await vigil.async_feed(audio, self._people(wake_word_id)):
                return self._announce(woken, timestamp)
        woken = await vigil.async_finish(self._people(wake_word_id))
        return self._announce(woken, timestamp) if woken else None

    def _entries(self) -> list[OwnWordsEntry]:
        return self.hass.config_entries.async_loaded_entries(DOMAIN)

    def _people(self, wake_word_id: str | None) -> Iterator[Wakes]:
        for entry in self._entries():
            if wake_word_id in {None, ANYONE, entry.entry_id}:
                yield entry.runtime_data.wakes

    def _announce(self, woken: Woken, timestamp: int) -> _Result:
        profile = woken.wakes.profile
        # The pipeline may go on to anybody's speech-to-text entity.
        for entry in self._entries():
            entry.runtime_data.runs.async_expect(Speaker(profile, woken.wake))
        return _Result(
            profile.entry_id,
            assistant_name(profile.name),
            timestamp,
            [(woken.rest, timestamp)] if woken.rest else None,
        )

    async def _async_outlast_reload(self, stream: _Stream, since: int) -> None:
        """End the run only when the next one will find an engine.

        A satellite that is told there is none may stop asking.
        """
        async for _audio, timestamp in stream:
            if (
                self._entry.state is ConfigEntryState.LOADED
                or timestamp - since > _RELOAD_MS
            ):
                return

    def _other_engine(self) -> wake_word.WakeWordDetectionEntity | None:
        registry = er.async_get(self.hass)
        ours = {
            entity.entity_id
            for entry in self.hass.config_entries.async_entries(DOMAIN)
            for owner in (entry.entry_id, entry.data.get(CONF_WYOMING_ENTRY_ID, ""))
            for entity in er.async_entries_for_config_entry(registry, owner)
        }
        engines = (
            wake_word.async_get_wake_word_detection_entity(self.hass, entity_id)
            for entity_id in self.hass.states.async_entity_ids(wake_word.DOMAIN)
            if entity_id not in ours
        )
        return next(filter(None, engines), None)
