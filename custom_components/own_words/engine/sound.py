"""What is kept of an utterance for matching."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from .audio import Floats

SOUND_VERSION = "0"
_CHECK_BYTES = 4


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    """Unit-length feature rows, stored as bytes."""

    rows: NDArray[np.int8]
    seconds: float
    longest_pause_seconds: float

    def unit_rows(self) -> Floats:
        """Return the rows for arithmetic."""
        rows = self.rows.astype(np.float32)
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    def to_bytes(self) -> bytes:
        """Serialise, with a checksum."""
        times = np.array([self.seconds, self.longest_pause_seconds])
        body = save({"rows": self.rows, "times": times})
        return zlib.crc32(body).to_bytes(_CHECK_BYTES) + body

    @classmethod
    def from_bytes(cls, data: bytes) -> Sound:
        """Read what to_bytes wrote."""
        check, body = data[:_CHECK_BYTES], data[_CHECK_BYTES:]
        if not body or zlib.crc32(body).to_bytes(_CHECK_BYTES) != check:
            raise ValueError("The cached sound is damaged")
        arrays = load(body)
        return cls(arrays["rows"], *arrays["times"].tolist())
