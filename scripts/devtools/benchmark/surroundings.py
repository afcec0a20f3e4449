"""The measured rooms and recorded noises, and a television made of other speech."""

import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats
from scripts.devtools.simulation import (
    at_level,
    excerpt,
    in_room,
    speech_level,
    trimmed,
)

from .bench import Bench

_LEVEL = 0.04


class Surroundings:
    """Levels are those of the spoken part of the clean clip."""

    def __init__(self, bench: Bench) -> None:
        self._rooms = [wave for _, wave in bench.corpus("rooms")]
        self._noises = [wave for _, wave in bench.corpus("noise")]
        orders = [
            at_level(trimmed(wave), 1) for _, wave in bench.corpus("coffee_orders")
        ]
        self._talk = np.concatenate(orders)

    @staticmethod
    def _padded(wave: Floats, before: float, after: float) -> Floats:
        around = (round(before * SAMPLE_RATE), round(after * SAMPLE_RATE))
        return np.pad(wave * np.float32(_LEVEL / speech_level(wave)), around)

    def in_noisy_room(
        self, wave: Floats, down_db: float, rng: np.random.Generator
    ) -> Floats:
        """Play a clip in one of the rooms, beside one of the noises."""
        heard = in_room(
            self._padded(wave, 0.4, 0.5), self._rooms[rng.integers(len(self._rooms))]
        )
        noise = excerpt(self._noises[rng.integers(len(self._noises))], len(heard), rng)
        return heard + at_level(noise, _LEVEL, down_db)

    def with_television(
        self,
        wave: Floats,
        down_db: float,
        rng: np.random.Generator,
        seconds_after: float = 1.5,
    ) -> Floats:
        """Add talk that begins 1.5 s before the clip and does not pause."""
        heard = self._padded(wave, 1.5, seconds_after)
        return heard + at_level(excerpt(self._talk, len(heard), rng), _LEVEL, down_db)
