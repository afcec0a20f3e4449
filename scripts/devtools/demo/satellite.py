"""A simulated Wyoming satellite, which Home Assistant connects to like a real one."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from wyoming import info
from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.ping import Ping, Pong
from wyoming.pipeline import PipelineStage, RunPipeline
from wyoming.satellite import RunSatellite
from wyoming.snd import Played
from wyoming.tts import Synthesize
from wyoming.wake import Detection

from .client import MissError, eventually
from .instance import HOST
from .speech import RATE

NAME = "Office satellite"

_CHUNK_BYTES = 2048
# Own Words counts time in samples, so speech may come faster than it was spoken.
_CHUNK_SECONDS = _CHUNK_BYTES / 2 / RATE / 3
_ABOUT = info.Info(
    satellite=info.Satellite(
        name=NAME,
        attribution=info.Attribution("Own Words", ""),
        installed=True,
        description=None,
        version=None,
        area="Office",
    )
)


@dataclass(slots=True)
class Turn:
    """What came of saying something."""

    has_woken: bool = False
    transcript: str | None = None
    reply: str | None = None
    error: str | None = None


class Satellite:
    """Streams clips as a microphone would, and counts what it is given to play."""

    def __init__(self) -> None:
        self.sounds_played = 0
        self._turn = Turn()
        self._home: asyncio.StreamWriter | None = None
        self._server: asyncio.Server | None = None

    async def start(self) -> int:
        """Wait for Home Assistant on a free port, and return it."""
        self._server = await asyncio.start_server(self._serve, HOST, 0)
        return int(self._server.sockets[0].getsockname()[1])

    def stop(self) -> None:
        """Close the port."""
        if self._server is not None:
            self._server.close()

    async def say(self, samples: NDArray[np.int16], *, is_asleep: bool = False) -> Turn:
        """Speak, then stream silence: only Own Words can end the utterance.

        A satellite that is asleep leaves it to Home Assistant to hear a wake word.
        """
        home = await eventually("Home Assistant to connect", self._connection)
        turn = self._turn = Turn()
        played = self.sounds_played
        audio = samples.tobytes()
        first_stage = PipelineStage.WAKE if is_asleep else PipelineStage.ASR
        await _send(home, RunPipeline(first_stage, PipelineStage.TTS))

        async def stream() -> None:
            nonlocal audio
            while turn.transcript is None:
                chunk = audio[:_CHUNK_BYTES] or bytes(_CHUNK_BYTES)
                audio = audio[_CHUNK_BYTES:]
                await _send(home, AudioChunk(RATE, 2, 1, chunk))
                await asyncio.sleep(_CHUNK_SECONDS)

        async def is_over() -> bool:
            has_replied = turn.reply is not None and self.sounds_played > played
            return has_replied or turn.error is not None

        microphone = asyncio.create_task(stream())
        try:
            await eventually("a reply", is_over)
        finally:
            microphone.cancel()
        if turn.error is not None:
            raise MissError(f"The pipeline failed: {turn.error}")
        return turn

    async def _connection(self) -> asyncio.StreamWriter | None:
        return self._home

    async def _serve(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError, asyncio.IncompleteReadError):
            while event := await async_read_event(reader):
                await self._handle(event, writer)
        if self._home is writer:
            self._home = None
        writer.close()

    async def _handle(self, event: Event, writer: asyncio.StreamWriter) -> None:
        if info.Describe.is_type(event.type):
            await _send(writer, _ABOUT)
        elif Ping.is_type(event.type):
            await _send(writer, Pong())
        elif RunSatellite.is_type(event.type):
            self._home = writer
        elif Detection.is_type(event.type):
            self._turn.has_woken = True
        elif Transcript.is_type(event.type):
            self._turn.transcript = Transcript.from_event(event).text
        elif Synthesize.is_type(event.type):
            self._turn.reply = Synthesize.from_event(event).text
        elif Error.is_type(event.type):
            self._turn.error = Error.from_event(event).text
        elif AudioStop.is_type(event.type):
            await _send(writer, Played())
            self.sounds_played += 1


async def _send(writer: asyncio.StreamWriter, message: Eventable) -> None:
    await async_write_event(message.event(), writer)
