"""The part of a stream that is worth encoding."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation, uniform_filter1d

from .audio import SAMPLE_RATE, Floats, to_floats
from .encoder import FRAME_SAMPLES
from .endpointer import Endpointer
from .voice import STEP, steps

_LEAD_SAMPLES = SAMPLE_RATE // 5
_TAIL_SAMPLES = SAMPLE_RATE * 3 // 10
_PEAK_DB = -20
_FAINT_CHANCE = 0.08
_ABOVE_FLOOR_DB = 10
_LOUD_SHARE = 0.65
_BELOW_PEAK_DB = 25
_NEARBY_SECONDS = 2
_LONGEST_GROWTH_SECONDS = 0.5
_BURIED_DB = 16
_BURIED_GROWTH_SECONDS = 0.3


@dataclass(frozen=True, slots=True)
class Speech:
    """Everything in a stream that may be the command."""

    wave: Floats
    """For the encoder: pauses closed up, at a standard level, padded."""

    frames: slice
    """The encoder's frames that are not padding."""

    positions: NDArray[np.int64]
    """For each of those frames, the sample of the stream at its centre."""

    cues: Floats
    """For each of those frames, its loudness and Silero's opinion."""


def audible_steps(stream: Endpointer) -> NDArray[np.bool_]:
    """Mark speech, with the loud sounds beside it, which Silero tends to cut."""
    speech, chances = np.array(stream.speech, bool), np.array(stream.chances)
    if not speech.any():
        # A faint best candidate is still worth a guess; the gate does the refusing.
        speech = chances >= max(_FAINT_CHANCE, chances.max(initial=0) / 2)
    if not speech.any():
        return speech
    levels = np.array(stream.levels)
    floor, peak = np.percentile(levels, 15), levels[speech].max()
    above_floor = min(_ABOVE_FLOOR_DB, _LOUD_SHARE * (peak - floor))
    loud = levels > max(floor + above_floor, peak - _BELOW_PEAK_DB)
    # Silero can miss a whole word, and the rest may then mean the opposite.
    doubted = loud & (chances >= _FAINT_CHANCE) & _grown(speech, _NEARBY_SECONDS)
    audible = _grown(speech | doubted, _LONGEST_GROWTH_SECONDS, loud)
    if peak - floor < _BURIED_DB:
        # Noise hides a word's edges from both; the projection drops what is only noise.
        audible |= _grown(speech, _BURIED_GROWTH_SECONDS)
    return audible


def _grown(
    marks: NDArray[np.bool_], seconds: float, within: NDArray[np.bool_] | None = None
) -> NDArray[np.bool_]:
    grown = binary_dilation(marks, iterations=steps(seconds), mask=within)
    return np.asarray(grown, bool)


def find_speech(stream: Endpointer, since_step: int = 0) -> Speech | None:
    """Close up the pauses in what was heard."""
    audible = audible_steps(stream)
    audible[:since_step] = False
    if not audible.any():
        return None
    # Silero is late to start and late to stop, so the margin leans early.
    kept = np.flatnonzero(binary_dilation(audible, np.ones(5, bool), origin=1))
    levels = np.array(stream.levels)[kept]
    levels -= levels.max()
    wave = to_floats(stream.samples.reshape(-1, STEP)[kept].ravel())
    wave -= wave.mean()
    wave *= 10 ** ((_PEAK_DB - np.array(stream.levels)[kept].max()) / 20)

    step, offset = np.divmod(np.arange(0, len(wave), FRAME_SAMPLES), STEP)
    power = 10 ** (levels / 10)
    around = [uniform_filter1d(power, size, mode="constant") for size in (1, 7, 19)]
    cues = [np.log10(np.maximum(mean / mean.max(), 1e-5)) for mean in around]
    cues.append(np.array(stream.chances)[kept])
    first = _LEAD_SAMPLES // FRAME_SAMPLES
    return Speech(
        np.pad(wave, (_LEAD_SAMPLES, _TAIL_SAMPLES)),
        slice(first, first + len(step)),
        kept[step] * STEP + offset,
        np.stack(cues, axis=1)[step].astype(np.float32),
    )
