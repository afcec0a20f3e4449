"""Hands speech that we reject to the household's usual assistant.

That assistant may be in the cloud, and the check on risky things does not reach it.
"""

import asyncio
import logging
from collections.abc import AsyncIterator

from homeassistant.components import conversation, stt
from homeassistant.components.assist_pipeline.pipeline import (
    Pipeline,
    async_get_pipeline,
)
from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import intent

from ...const import DOMAIN
from ...engine.audio import Samples
from .runner import Asker, speech_of

_LOGGER = logging.getLogger(__name__)

_PATIENCE_SECONDS = 30
_CHUNK_SAMPLES = 1600


class Fallback:
    """Another pipeline's speech-to-text and agent."""

    def __init__(self, hass: HomeAssistant, pipeline_id: str) -> None:
        self._hass, self._pipeline_id = hass, pipeline_id
        self._is_busy = False

    async def async_answer(self, samples: Samples, asker: Asker) -> str | None:
        """Return that assistant's reply, or None if it did not understand either."""
        # A pipeline can lead back here through Wyoming, which would never end.
        if self._is_busy:
            return None
        self._is_busy = True
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await self._async_ask(samples, asker)
        except Exception as error:  # noqa: BLE001 (other integrations raise anything)
            _LOGGER.warning("The fallback assistant failed: %r", error)
            return None
        finally:
            self._is_busy = False

    async def _async_ask(self, samples: Samples, asker: Asker) -> str | None:
        pipeline = async_get_pipeline(self._hass, self._pipeline_id)
        if _is_ours(self._hass, pipeline):
            raise ValueError(f"{pipeline.name} is itself an Own Words assistant")
        text = await self._async_transcribe(pipeline, samples)
        if not text:
            return None
        language = pipeline.conversation_language
        result = await conversation.async_converse(
            self._hass,
            text,
            None,
            asker.context,
            pipeline.language if language == MATCH_ALL else language,
            pipeline.conversation_engine,
            asker.device_id,
            asker.satellite_id,
        )
        failed = result.response.response_type is intent.IntentResponseType.ERROR
        return None if failed else speech_of(result.response)

    async def _async_transcribe(
        self, pipeline: Pipeline, samples: Samples
    ) -> str | None:
        engine = pipeline.stt_engine and stt.async_get_speech_to_text_engine(
            self._hass, pipeline.stt_engine
        )
        if not engine:
            raise ValueError(f"{pipeline.name} has no speech-to-text")
        metadata = stt.SpeechMetadata(
            pipeline.stt_language or pipeline.language,
            stt.AudioFormats.WAV,
            stt.AudioCodecs.PCM,
            stt.AudioBitRates.BITRATE_16,
            stt.AudioSampleRates.SAMPLERATE_16000,
            stt.AudioChannels.CHANNEL_MONO,
        )
        heard = await engine.async_process_audio_stream(metadata, _chunks(samples))
        return heard.text if heard.result is stt.SpeechResultState.SUCCESS else None


def can_stand_in(hass: HomeAssistant, pipeline: Pipeline) -> bool:
    """Return whether a pipeline could be a fallback."""
    return pipeline.stt_engine is not None and not _is_ours(hass, pipeline)


def _is_ours(hass: HomeAssistant, pipeline: Pipeline) -> bool:
    engines = (pipeline.stt_engine or "", pipeline.conversation_engine)
    entries = map(er.async_get(hass).async_get, engines)
    return any(entry and entry.platform == DOMAIN for entry in entries)


async def _chunks(samples: Samples) -> AsyncIterator[bytes]:
    for start in range(0, len(samples), _CHUNK_SAMPLES):
        yield samples[start : start + _CHUNK_SAMPLES].tobytes()
