"""Wyoming events on a socket, with the limits that the library leaves out."""

import asyncio
from typing import cast

from wyoming.event import Event, Eventable, async_read_event, async_write_event

from . import limits
from .limits import RefusedError


class _CappedReader:
    """The two methods that the library reads with, refusing before they buffer."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader

    async def readline(self) -> bytes:
        try:
            return await self._reader.readline()
        except ValueError as error:
            raise RefusedError(
                "too-large", f"A header is over {limits.HEADER_BYTES} bytes"
            ) from error

    async def readexactly(self, size: int) -> bytes:
        if size > limits.PART_BYTES:
            raise RefusedError(
                "too-large", f"An event is over {limits.PART_BYTES} bytes"
            )
        return await self._reader.readexactly(size)


class Wire:
    """One client's connection."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._reader = cast("asyncio.StreamReader", _CappedReader(reader))
        self._writer = writer

    async def receive(self) -> Event | None:
        """Return the next event, or None if the client has left or sent no JSON."""
        # Reading buffered events never yields, so a flood would hold the loop.
        await asyncio.sleep(0)
        try:
            async with asyncio.timeout(limits.IDLE_SECONDS):
                return await async_read_event(self._reader)
        except TimeoutError as error:
            raise RefusedError(
                "idle", f"No event came for {limits.IDLE_SECONDS} seconds"
            ) from error
        except (AttributeError, KeyError, RecursionError, TypeError) as error:
            raise RefusedError("bad-event", "That is not a Wyoming event") from error

    async def send(self, message: Eventable) -> None:
        """Send an event; raise OSError if the client has left or does not read."""
        async with asyncio.timeout(limits.IDLE_SECONDS):
            await async_write_event(message.event(), self._writer)

    def close(self) -> None:
        """Hang up, without waiting for a client that has stopped reading."""
        if self._writer.transport.get_write_buffer_size():
            self._writer.transport.abort()
        self._writer.close()
