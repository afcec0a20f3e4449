"""The one audio format that the engine takes."""

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000

type Samples = NDArray[np.int16]
"""Mono audio at SAMPLE_RATE."""

type Floats = NDArray[np.float32]

_FULL_SCALE = 32768


def to_floats(samples: Samples) -> Floats:
    """Scale samples to the range -1 to 1."""
    return samples.astype(np.float32) / np.float32(_FULL_SCALE)


def to_samples(wave: NDArray[np.floating]) -> Samples:
    """Round a wave in the range -1 to 1, clipping what lies outside it."""
    scaled = np.rint(wave * _FULL_SCALE)
    return np.clip(scaled, -_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)
