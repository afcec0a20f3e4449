"""The speech-to-text entity: it listens and recognises, and never acts."""

from collections.abc import AsyncIterable
from typing import override

from homeassistant.components import stt
from homeassistant.components.stt.models import SpeechAudioProcessing
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import AUDIO_PROCESSING, LANGUAGE_TAGS
from .entity import OwnWordsEntity
from .runs import Speaker
from .runtime import OwnWordsEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    _hass: HomeAssistant,
    entry: OwnWordsEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the profile's speech-to-text entity."""
    async_add_entities([OwnWordsSpeechToText(entry, stt.DOMAIN)])


class OwnWordsSpeechToText(OwnWordsEntity, stt.SpeechToTextEntity):
    """Hears its own person, or the one whose name woke the satellite."""

    _attr_name = None

    @property
    @override
    def supported_languages(self) -> list[str]:
        return LANGUAGE_TAGS

    @property
    @override
    def supported_formats(self) -> list[stt.AudioFormats]:
        return [stt.AudioFormats.WAV]

    @property
    @override
    def supported_codecs(self) -> list[stt.AudioCodecs]:
        return [stt.AudioCodecs.PCM]

    @property
    @override
    def supported_bit_rates(self) -> list[stt.AudioBitRates]:
        return [stt.AudioBitRates.BITRATE_16]

    @property
    @override
    def supported_sample_rates(self) -> list[stt.AudioSampleRates]:
        return [stt.AudioSampleRates.SAMPLERATE_16000]

    @property
    @override
    def supported_channels(self) -> list[stt.AudioChannels]:
        return [stt.AudioChannels.CHANNEL_MONO]

    @property
    @override
    def audio_processing(self) -> SpeechAudioProcessing:
        return SpeechAudioProcessing(**AUDIO_PROCESSING)

    @override
    async def async_process_audio_stream(
        self, metadata: stt.SpeechMetadata, stream: AsyncIterable[bytes]
    ) -> stt.SpeechResult:
        runs = self._runtime.runs
        satellite_id = runs.async_take_satellite()
        speaker = runs.async_take_speaker() or Speaker(self._runtime.profile)
        if speaker.wake:
            speaker.wake.satellite_id = satellite_id
        utterance = await speaker.profile.async_hear(stream, satellite_id)
        runs.async_hand_over(speaker, utterance)
        return stt.SpeechResult(utterance.transcript, stt.SpeechResultState.SUCCESS)
