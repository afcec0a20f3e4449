"""The conversation with one client. It listens and recognises, and never acts."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.intent import Entity, Intent, NotRecognized, Recognize
from wyoming.ping import Ping, Pong

from ..teaching.profile import Profile
from .audio import Converter
from .claims import Claims
from .limits import RefusedError
from .wire import Wire

INTENT_COMMAND = "OwnWordsCommand"
INTENT_NOT_UNDERSTOOD = "OwnWordsNotUnderstood"
TOKEN_ENTITY = "own_words_token"  # noqa: S105

_QUEUED_CHUNKS = 2


class _Stream:
    """One utterance's audio, on its way from the socket to the profile."""

    def __init__(self, first: AudioChunk) -> None:
        self._converter = Converter(first)
        self._chunks: asyncio.Queue[bytes] = asyncio.Queue(_QUEUED_CHUNKS)

    async def put(self, chunk: AudioChunk) -> None:
        """Pass a chunk on, or drop it if the utterance has ended."""
        self._converter.admit(chunk)
        with suppress(asyncio.QueueShutDown):
            await self._chunks.put(chunk.audio)

    def end(self) -> None:
        """Take no more audio."""
        self._chunks.shutdown()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with suppress(asyncio.QueueShutDown):
            while True:
                audio = await self._chunks.get()
                if not self._converter.is_native:
                    audio = await asyncio.to_thread(self._converter.convert, audio)
                yield audio


class Session:
    """Answers one client's events until it leaves."""

    def __init__(
        self, wire: Wire, address: str, profile: Profile, claims: Claims, info: Info
    ) -> None:
        self._wire = wire
        self._address = address
        self._profile = profile
        self._claims = claims
        self._info = info
        self._stream: _Stream | None = None
        self._hearing: asyncio.Task[None] | None = None

    async def run(self) -> None:
        """Serve the client. Audio that it leaves unfinished is dropped."""
        async with asyncio.TaskGroup() as tasks:
            while event := await self._wire.receive():
                await self._handle(event, tasks)
            self._abandon_audio()

    async def _handle(self, event: Event, tasks: asyncio.TaskGroup) -> None:
        if AudioChunk.is_type(event.type):
            chunk = _parse(AudioChunk.from_event, event)
            if self._stream is None:
                self._stream = _Stream(chunk)
                self._hearing = tasks.create_task(self._hear(self._stream))
            await self._stream.put(chunk)
        elif AudioStop.is_type(event.type):
            await self._finish_audio()
        elif AudioStart.is_type(event.type) or Transcribe.is_type(event.type):
            self._abandon_audio()
        elif Transcript.is_type(event.type) or Recognize.is_type(event.type):
            request = _parse(Recognize.from_event, event)
            await self._wire.send(self._recognise(request))
        elif Describe.is_type(event.type):
            await self._wire.send(self._info)
        elif Ping.is_type(event.type):
            await self._wire.send(Pong(_parse(Ping.from_event, event).text))

    async def _hear(self, stream: _Stream) -> None:
        utterance = await self._profile.async_hear(stream, None)
        stream.end()
        self._claims.add(utterance, self._address)
        await self._wire.send(Transcript(utterance.transcript))

    async def _finish_audio(self) -> None:
        if self._stream is None or self._hearing is None:
            raise RefusedError("no-audio", "The audio stopped before it began")
        self._stream.end()
        await self._hearing
        self._stream = self._hearing = None

    def _abandon_audio(self) -> None:
        if self._hearing is not None:
            self._hearing.cancel()
        self._stream = self._hearing = None

    def _recognise(self, request: Recognize) -> Intent | NotRecognized:
        found = self._claims.recognise(request.text, self._address)
        if found is None:
            return NotRecognized(context=request.context)
        token, claim = found
        slots = {**(claim.frame or {}), TOKEN_ENTITY: token}
        return Intent(
            INTENT_NOT_UNDERSTOOD if claim.frame is None else INTENT_COMMAND,
            [Entity(name, value) for name, value in slots.items()],
            context=request.context,
        )


def _parse[T](from_event: Callable[[Event], T], event: Event) -> T:
    try:
        return from_event(event)
    except (AttributeError, KeyError, TypeError) as error:
        raise RefusedError("bad-event", f"The {event.type} event lacks data") from error
