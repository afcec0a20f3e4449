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
from wyoming.wake import Detect

from ..teaching.wakes import Wakes
from . import limits
from .audio import Converter
from .claims import Claims
from .limits import RefusedError
from .waking import Leftovers, Watch
from .wire import Wire

INTENT_COMMAND = "OwnWordsCommand"
INTENT_NOT_UNDERSTOOD = "OwnWordsNotUnderstood"
TOKEN_ENTITY = "own_words_token"  # noqa: S105

_QUEUED_CHUNKS = 2


class _Stream:
    """One stream's audio, on its way from the socket to the profile."""

    def __init__(self, first: AudioChunk, *, is_endless: bool) -> None:
        self._converter = Converter(first, is_endless=is_endless)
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
        self,
        wire: Wire,
        address: str,
        wakes: Wakes,
        info: Info,
        *,
        claims: Claims,
        leftovers: Leftovers,
    ) -> None:
        self._wire = wire
        self._address = address
        self._wakes = wakes
        self._leftovers = leftovers
        self._claims = claims
        self._info = info
        self._detect: Detect | None = None
        """Set while audio is for the wake program."""
        self._stream: _Stream | None = None
        self._hearing: asyncio.Task[None] | None = None

    async def run(self, lifetime: asyncio.Timeout) -> None:
        """Serve the client. A command that it leaves unfinished is dropped."""
        clock = asyncio.get_running_loop().time
        async with asyncio.TaskGroup() as tasks:
            while event := await self._wire.receive():
                await self._handle(event, tasks)
                if self._detect and AudioChunk.is_type(event.type):
                    lifetime.reschedule(clock() + limits.CONNECTION_SECONDS)
            if self._detect and self._stream:
                await self._finish_audio()
            self._abandon_audio()

    async def _handle(self, event: Event, tasks: asyncio.TaskGroup) -> None:
        if AudioChunk.is_type(event.type):
            chunk = _parse(AudioChunk.from_event, event)
            if self._stream is None:
                self._stream = _Stream(chunk, is_endless=self._detect is not None)
                self._hearing = tasks.create_task(
                    self._watch(self._stream, self._detect)
                    if self._detect
                    else self._hear(self._stream)
                )
            await self._stream.put(chunk)
        elif AudioStop.is_type(event.type):
            await self._finish_audio()
        elif AudioStart.is_type(event.type):
            self._abandon_audio()
        elif Detect.is_type(event.type):
            self._abandon_audio()
            self._detect = _parse(Detect.from_event, event)
        elif Transcribe.is_type(event.type):
            self._abandon_audio()
            self._detect = None
        elif Transcript.is_type(event.type) or Recognize.is_type(event.type):
            request = _parse(Recognize.from_event, event)
            await self._wire.send(self._recognise(request))
        elif Describe.is_type(event.type):
            await self._wire.send(self._info)
        elif Ping.is_type(event.type):
            await self._wire.send(Pong(_parse(Ping.from_event, event).text))

    async def _watch(self, stream: _Stream, request: Detect) -> None:
        watch = Watch(self._wire, self._address, self._wakes, self._leftovers, request)
        await watch.run(stream)

    async def _hear(self, stream: _Stream) -> None:
        async def whole_command() -> AsyncIterator[bytes]:
            yield await self._leftovers.async_take(self._address)
            async for audio in stream:
                yield audio

        utterance = await self._wakes.profile.async_hear(whole_command(), None)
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
