"""What is kept of an utterance for matching."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from .audio import Floats

SOUND_VERSION = "3"
"""Changes whenever the same audio would give another Sound."""

ROW_SECONDS = 0.04
_CHECK_BYTES = 4


def unit(rows: NDArray[np.int8] | Floats) -> Floats:
    """Scale each row to length one."""
    scaled = rows.astype(np.float32)
    scaled /= np.sqrt(np.vecdot(scaled, scaled))[..., None] + 1e-9
    return scaled


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    """One row of features for every ROW_SECONDS of speech."""

    rows: NDArray[np.int8]

    times: Floats
    """When each row begins, in seconds into the command's audio."""

    foreground: Floats
    """For each row, the chance that it is the person rather than background talk."""

    fluent_start: int = 0
    """The first row after false starts and repetitions."""

    surroundings: tuple[NDArray[np.int8], Floats] | None = None
    """Under continuous background talk: all rows, and their foreground chances."""

    @property
    def seconds(self) -> float:
        """Return the time spent speaking."""
        return len(self.rows) * ROW_SECONDS

    @property
    def longest_pause_seconds(self) -> float:
        """Return the longest gap between rows."""
        return float(np.diff(self.times).max(initial=ROW_SECONDS)) - ROW_SECONDS

    def to_bytes(self) -> bytes:
        """Serialise the command alone, with a checksum."""
        body = save(
            {
                "rows": self.rows,
                "times": self.times,
                "foreground": self.foreground,
                "fluent_start": np.array([self.fluent_start]),
            }
        )
        return zlib.crc32(body).to_bytes(_CHECK_BYTES) + body

    @classmethod
    def from_bytes(cls, data: bytes) -> Sound:
        """Read what to_bytes wrote."""
        check, body = data[:_CHECK_BYTES], data[_CHECK_BYTES:]
        if not body or zlib.crc32(body).to_bytes(_CHECK_BYTES) != check:
            raise ValueError("The cached sound is damaged")
        arrays = load(body)
        fluent_start = int(arrays["fluent_start"][0])
        return cls(arrays["rows"], arrays["times"], arrays["foreground"], fluent_start)
