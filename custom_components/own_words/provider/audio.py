"""Turns a client's audio into the one format that the profile takes."""

import av
import numpy as np
from wyoming.audio import AudioChunk, AudioChunkConverter

from ..engine.audio import SAMPLE_RATE
from . import limits
from .limits import RefusedError

_NATIVE = (SAMPLE_RATE, 2, 1)


class Converter:
    """Converts one stream, whose chunks may be cut anywhere."""

    def __init__(self, first: AudioChunk, *, is_endless: bool = False) -> None:
        self._is_endless = is_endless
        self._format = (first.rate, first.width, first.channels)
        allowed = (limits.RATES, limits.WIDTHS, limits.CHANNELS)
        if not all(
            type(value) is int and value in values
            for value, values in zip(self._format, allowed, strict=True)
        ):
            raise RefusedError(
                "bad-format", "The audio's rate, width or channels are out of range"
            )
        self._seconds = 0.0
        self._remainder = b""
        self._resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)

    @property
    def is_native(self) -> bool:
        """Tell whether the stream needs no converting."""
        return self._format == _NATIVE

    def admit(self, chunk: AudioChunk) -> None:
        """Count a chunk against the stream's limits, before any work is done on it."""
        if (chunk.rate, chunk.width, chunk.channels) != self._format:
            raise RefusedError("bad-format", "The audio's format changed mid-stream")
        self._seconds += len(chunk.audio) / (chunk.rate * chunk.width * chunk.channels)
        if self._seconds > limits.AUDIO_SECONDS and not self._is_endless:
            raise RefusedError(
                "too-long", f"The audio is longer than {limits.AUDIO_SECONDS} seconds"
            )

    def convert(self, audio: bytes) -> bytes:
        """Return the next part of the stream as 16 kHz, 16-bit mono."""
        rate, width, channels = self._format
        audio = self._remainder + audio
        whole = len(audio) - len(audio) % (width * channels)
        self._remainder = audio[whole:]
        if not whole:
            return b""
        chunk = AudioChunk(rate, width, channels, audio[:whole])
        # Wyoming's converter mixes only two channels, and resamples with no filter.
        samples = np.frombuffer(
            AudioChunkConverter(width=2).convert(chunk).audio, "<i2"
        )
        mono = samples.reshape(1, -1, channels).mean(axis=2).round().astype(np.int16)
        frame = av.AudioFrame.from_ndarray(mono, format="s16", layout="mono")
        frame.sample_rate = rate
        return b"".join(
            part.to_ndarray().tobytes() for part in self._resampler.resample(frame)
        )
