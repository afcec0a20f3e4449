"""From the encoder's frames to a Sound, through a fitted projection and classifier."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.special import softmax

from .alignment import best_span
from .audio import SAMPLE_RATE, Floats
from .encoder import Encoding
from .repeats import fluent_start
from .sound import ROW_SECONDS, Sound, unit
from .speech import Speech

_LAYERS = (2, 3, 4)
DEPTH = max(_LAYERS)
_NOISE_CHANCE = 0.6
_FEWEST_ROWS = 3
_CROWDED_ROWS = 25
_EDGE_FOREGROUND = 0.35
_MARGIN_SECONDS = 0.25


class Kind(IntEnum):
    """What a row holds."""

    PERSON = 0
    NOISE = 1
    BACKGROUND_TALK = 2


@dataclass(frozen=True, slots=True)
class Projected:
    """A command, and where it lies in its stream."""

    sound: Sound
    span: slice
    """In samples, with a margin."""
    is_voice: bool
    """False for a chime or a clatter: the sound is then its most voice-like part."""


def in_pairs(frames: NDArray[np.floating]) -> Floats:
    """Average the encoder's frames two by two, into rows."""
    pairs = frames[: len(frames) // 2 * 2].astype(np.float32, copy=False)
    return (pairs[::2] + pairs[1::2]) / 2


def network_inputs(encoding: Encoding, speech: Speech) -> Floats:
    """Return what the network reads, one row for every ROW_SECONDS."""
    layers = (encoding.layer(depth)[speech.frames] for depth in _LAYERS)
    return in_pairs(np.hstack([*layers, speech.cues]))


class Projection:
    """Keeps what tells words apart and drops the room, the noise and the pauses."""

    def __init__(self, weights: Mapping[str, NDArray[np.floating]]) -> None:
        self._weights = {name: weights[name].astype(np.float32) for name in weights}

    def _run(self, inputs: Floats) -> tuple[Floats, Floats]:
        weights = self._weights
        scaled = (inputs - weights["mean"]) / weights["spread"]
        hidden = np.maximum(scaled @ weights["hidden"] + weights["hidden_bias"], 0)
        kinds = softmax(hidden @ weights["kinds"] + weights["kinds_bias"], axis=1)
        return unit(scaled @ weights["projection"]), np.asarray(kinds, np.float32)

    def __call__(self, inputs: Floats, positions: NDArray[np.int64]) -> Projected:
        """Take network_inputs, and the positions of the frames behind them."""
        rows, kinds = self._run(inputs)
        noise = kinds[:, Kind.NOISE]
        least_noisy = np.sort(noise)[:_FEWEST_ROWS][-1]
        voiced = noise <= max(_NOISE_CHANCE, least_noisy)
        rows, kinds = rows[voiced], kinds[voiced] + 1e-6
        times = positions[: 2 * len(voiced) : 2][voiced] / SAMPLE_RATE
        person = kinds[:, Kind.PERSON]
        foreground = uniform_filter1d(
            person / (person + kinds[:, Kind.BACKGROUND_TALK]), 3
        )
        compact = np.rint(rows * 127 / np.abs(rows).max(axis=1, keepdims=True)).astype(
            np.int8
        )

        command = best_span(foreground - np.float32(_EDGE_FOREGROUND))
        length = command.stop - command.start
        crowded = len(rows) - length >= _CROWDED_ROWS and length >= _FEWEST_ROWS
        if not crowded:
            command = slice(None)
        start = max(0, times[command][0] - _MARGIN_SECONDS)
        end = times[command][-1] + ROW_SECONDS + _MARGIN_SECONDS
        sound = Sound(
            compact[command].copy(),
            (times[command] - start).astype(np.float32),
            foreground[command].copy(),
            fluent_start(rows[command]),
            (compact, foreground) if crowded else None,
        )
        span = slice(round(start * SAMPLE_RATE), round(end * SAMPLE_RATE))
        return Projected(sound, span, is_voice=bool(least_noisy <= _NOISE_CHANCE))
