"""A simulated voice satellite on the real Assist pipeline."""

import asyncio
from dataclasses import dataclass

from homeassistant.components.assist_pipeline import (
    AssistPipelineSelect,
    PipelineEventType,
    PipelineStage,
)
from homeassistant.components.assist_satellite import (
    AssistSatelliteEntity,
    AssistSatelliteEntityFeature,
)

from scripts.devtools.demo.demo_house.devices import Named

CHUNK_BYTES = 2048
SILENT_CHUNKS = 4000
"""Over four minutes: longer than any setting lets Own Words listen."""


@dataclass
class Turn:
    wake_word_id: str | None = None
    transcript: str | None = None
    reply: str | None = None
    expects_answer: bool = False
    failed: bool = False
    error: str | None = None


class AssistantSelect(AssistPipelineSelect):
    _attr_has_entity_name = True


class Satellite(Named, AssistSatelliteEntity):
    _attr_supported_features = (
        AssistSatelliteEntityFeature.ANNOUNCE
        | AssistSatelliteEntityFeature.START_CONVERSATION
    )

    _attr_tts_options = {"preferred_format": "wav"}  # noqa: RUF012

    def __init__(self, name):
        super().__init__(name)
        self.announcements = []
        self.select = None
        self._turn = Turn()

    @property
    def pipeline_entity_id(self):
        return self.select.entity_id

    async def say(self, audio, context=None, start_stage=PipelineStage.STT):
        """Speak samples and then stay silent, or stream an async iterable as it is."""
        turn = self._turn = Turn()
        stream = audio if hasattr(audio, "__aiter__") else microphone(audio)
        await self.async_accept_pipeline_from_satellite(
            stream, start_stage, context=context
        )
        self.tts_response_finished()
        return turn

    def on_pipeline_event(self, event):
        if event.type is PipelineEventType.WAKE_WORD_END:
            self._turn.wake_word_id = event.data["wake_word_output"].get("wake_word_id")
        elif event.type is PipelineEventType.STT_END:
            self._turn.transcript = event.data["stt_output"]["text"]
        elif event.type is PipelineEventType.INTENT_END:
            output = event.data["intent_output"]
            speech = output["response"]["speech"]
            self._turn.reply = speech["plain"]["speech"] if speech else ""
            self._turn.expects_answer = output["continue_conversation"]
            self._turn.failed = output["response"]["response_type"] == "error"
        elif event.type is PipelineEventType.ERROR:
            self._turn.error = event.data["code"]

    async def async_announce(self, announcement):
        self.announcements.append(announcement.message)

    async def async_start_conversation(self, start_announcement):
        self.announcements.append(start_announcement.message)

    def async_get_configuration(self):
        raise NotImplementedError

    async def async_set_configuration(self, config):
        raise NotImplementedError


async def microphone(samples):
    audio = samples.tobytes()
    for start in range(0, len(audio), CHUNK_BYTES):
        yield audio[start : start + CHUNK_BYTES]
        await asyncio.sleep(0)
    for _ in range(SILENT_CHUNKS):
        yield bytes(CHUNK_BYTES)
        await asyncio.sleep(0)


async def open_microphone(*parts):
    """Stream clips and some silence, slowly enough that sockets hold little of it."""
    audio = b"".join(part.tobytes() for part in parts) + bytes(64 * CHUNK_BYTES)
    for start in range(0, len(audio), CHUNK_BYTES):
        yield audio[start : start + CHUNK_BYTES]
        await asyncio.sleep(0.02)
