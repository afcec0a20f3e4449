"""The wake program, and the audio that it keeps for the asr program.

Wyoming cannot hand audio back. A command that follows the name in one breath has
begun before the detection arrives, so its start waits here for the client's next
request to transcribe.
"""

import asyncio
from collections.abc import AsyncIterable
from contextlib import suppress
from dataclasses import dataclass, field

from wyoming.wake import Detect, Detection, NotDetected

from ..engine.audio import SAMPLE_RATE
from ..expiring import Expiring
from ..teaching.vigil import Vigil, Woken
from ..teaching.wakes import Wakes
from . import limits
from .info import WAKE_MODEL
from .wire import Wire

_BYTES_PER_SECOND = 2 * SAMPLE_RATE
_HANG_UP_SECONDS = 1
"""A client that goes on streaming after this long sends the command twice anyway."""


@dataclass(slots=True)
class _Leftover:
    audio: bytes = field(repr=False)
    is_whole: asyncio.Event = field(default_factory=asyncio.Event)


class Leftovers:
    """What followed a name, by the client's address."""

    def __init__(self) -> None:
        self._waiting: Expiring[str, _Leftover] = Expiring(
            limits.LEFTOVER_SECONDS, limits.WAITING_UTTERANCES
        )

    def add(self, address: str, audio: bytes) -> _Leftover:
        """Keep the start of a command, to which audio in flight may yet be added."""
        leftover = _Leftover(audio[: limits.LEFTOVER_AUDIO_SECONDS * _BYTES_PER_SECOND])
        self._waiting.put(address, leftover)
        return leftover

    async def async_take(self, address: str) -> bytes:
        """Return, once, the audio that goes before a client's next command."""
        if (leftover := self._waiting.pop(address)) is None:
            return b""
        with suppress(TimeoutError):
            async with asyncio.timeout(_HANG_UP_SECONDS):
                await leftover.is_whole.wait()
        return leftover.audio

    def clear(self) -> None:
        """Forget all of it."""
        self._waiting.clear()


class Watch:
    """Reports each time that one stream holds the name."""

    def __init__(
        self,
        wire: Wire,
        address: str,
        wakes: Wakes,
        leftovers: Leftovers,
        request: Detect,
    ) -> None:
        self._wire = wire
        self._address = address
        self._leftovers = leftovers
        self._context = request.context
        is_wanted = not isinstance(request.names, list) or (
            not request.names or WAKE_MODEL in request.names
        )
        self._people = [wakes] if is_wanted else []
        self._vigil = Vigil()
        self._fed_bytes = 0
        self._has_detected = False

    async def run(self, stream: AsyncIterable[bytes]) -> None:
        """Listen until the stream ends."""
        async for chunk in stream:
            woken = await self._feed(chunk)
            while woken:
                woken = await self._feed(await self._report(woken, stream))
        while woken := await self._vigil.async_finish(self._people):
            await self._report(woken, stream)
        if not self._has_detected:
            await self._wire.send(NotDetected(self._context))

    async def _feed(self, audio: bytes) -> Woken | None:
        self._fed_bytes += len(audio)
        return await self._vigil.async_feed(audio, self._people)

    async def _report(self, woken: Woken, stream: AsyncIterable[bytes]) -> bytes:
        """Send a detection, and return the audio that was already on its way."""
        self._has_detected = True
        leftover = self._leftovers.add(self._address, woken.rest)
        milliseconds = 1000 * self._fed_bytes // _BYTES_PER_SECOND
        await self._wire.send(
            Detection(WAKE_MODEL, milliseconds, context=self._context)
        )
        clock = asyncio.get_running_loop().time
        until = clock() + _HANG_UP_SECONDS
        most_bytes = limits.LEFTOVER_AUDIO_SECONDS * _BYTES_PER_SECOND
        in_flight = bytearray()
        async for chunk in stream:
            in_flight += chunk
            if clock() > until or len(in_flight) > most_bytes:
                break
        else:
            leftover.audio += in_flight
        leftover.is_whole.set()
        return bytes(in_flight)
