"""The part of a stream that is worth encoding."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import binary_dilation

from .audio import SAMPLE_RATE, Floats, Samples, to_floats
from .endpointer import Endpointer
from .voice import STEP, STEP_SECONDS

LEAD_SAMPLES = SAMPLE_RATE // 5
TAIL_SAMPLES = SAMPLE_RATE * 3 // 10
_LEVEL_DB = -20
_KEPT_STEPS = 8


@dataclass(frozen=True, slots=True)
class Speech:
    """One command."""

    samples: Samples
    """As it was spoken, pauses included."""

    wave: Floats
    """For the encoder: pauses closed up, at a standard level, padded."""

    longest_pause_seconds: float


def find_speech(stream: Endpointer) -> Speech | None:
    """Cut the command out of what was heard."""
    spoken = np.flatnonzero(stream.speech)
    if not len(spoken):
        return None
    kept = binary_dilation(stream.speech, np.ones(5, bool), origin=1)
    samples = stream.samples
    wave = to_floats(samples.reshape(-1, STEP)[kept].ravel())
    wave *= 10 ** ((_LEVEL_DB - max(np.array(stream.levels)[kept])) / 20)
    start, end = max(0, spoken[0] - _KEPT_STEPS), spoken[-1] + 1 + _KEPT_STEPS
    return Speech(
        samples[start * STEP : end * STEP].copy(),
        np.pad(wave, (LEAD_SAMPLES, TAIL_SAMPLES)),
        float(np.diff(spoken).max(initial=1) - 1) * STEP_SECONDS,
    )
