"""Brings a browser's stream, or an uploaded file, into the engine's format."""

import asyncio
import io
from typing import Self

import av
import numpy as np

from ..engine.audio import SAMPLE_RATE
from .desk import RefusalError

MOST_FILE_BYTES = 15_000_000
MOST_FILE_SECONDS = 60
MOST_STREAM_SECONDS = 300

_CHUNK_BYTES = 4096
# Playlists are left out: they would have the decoder open other files and addresses.
_FORMATS = "wav,flac,mp3,mov,ogg"


def decode(data: bytes) -> bytes:
    """Return a file's audio, or raise RefusalError. This blocks."""
    audio = bytearray()
    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
    try:
        with av.open(
            io.BytesIO(data), "r", options={"format_whitelist": _FORMATS}
        ) as file:
            for frame in file.decode(audio=0):
                audio += _resampled(resampler, frame)
                if len(audio) > MOST_FILE_SECONDS * SAMPLE_RATE * 2:
                    break
            else:
                return bytes(audio + _resampled(resampler, None))
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise RefusalError("not_audio", "") from error
    raise RefusalError("audio_too_long", "")


class Stream:
    """Audio that is fed as it arrives. One listening may follow another on it."""

    def __init__(self, rate: int = SAMPLE_RATE) -> None:
        self._rate = rate
        self._resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
        self._pending = bytearray()
        self._room = MOST_STREAM_SECONDS * rate * 2
        self._has_more = asyncio.Event()

    @property
    def is_over(self) -> bool:
        """Return whether all has been read that will ever come."""
        return self._room <= 0 and not self._pending

    def feed(self, data: bytes) -> None:
        """Take mono 16-bit samples. None at all ends the stream."""
        count = min(len(data), self._room) // 2
        self._room = self._room - count * 2 if count else 0
        if count:
            samples = np.frombuffer(data, np.int16, count).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(samples, "s16", "mono")
            frame.sample_rate = self._rate
            self._pending += _resampled(self._resampler, frame)
        self._has_more.set()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        try:
            while not self._pending and self._room > 0:
                self._has_more.clear()
                await self._has_more.wait()
        except asyncio.CancelledError:
            # The listener has given up on a stalled stream.
            self._room = 0
            raise
        if not (chunk := bytes(self._pending[:_CHUNK_BYTES])):
            raise StopAsyncIteration
        del self._pending[:_CHUNK_BYTES]
        return chunk


def _resampled(resampler: av.AudioResampler, frame: av.AudioFrame | None) -> bytes:
    return b"".join(one.to_ndarray().tobytes() for one in resampler.resample(frame))
