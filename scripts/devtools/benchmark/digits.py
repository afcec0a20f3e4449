"""Commands spliced from `digits`."""

from collections.abc import Sequence

import numpy as np

from custom_components.own_words.engine.audio import Floats
from scripts.devtools.simulation import spliced

from .bench import Bench

_TAKES_EACH_SIDE = 10


class Digits:
    """Lessons use the first ten takes of each digit, and tries the other ten."""

    def __init__(self, bench: Bench) -> None:
        self._takes = {
            (row["speaker"], int(row["label"]), int(row["take"])): wave
            for row, wave in bench.corpus("digits")
        }
        self.speakers = sorted({speaker for speaker, _, _ in self._takes})

    def take(self, speaker: str, digit: int, number: int) -> Floats:
        """Return one of twenty takes, from 0."""
        return self._takes[speaker, digit, number]

    def say(
        self,
        speaker: str,
        digits: Sequence[int],
        rng: np.random.Generator,
        *,
        lesson: bool,
    ) -> Floats:
        """Join a random take of each digit."""
        takes = rng.integers(_TAKES_EACH_SIDE, size=len(digits)) + (
            0 if lesson else _TAKES_EACH_SIDE
        )
        parts = [
            self._takes[speaker, digit, take]
            for digit, take in zip(digits, takes, strict=True)
        ]
        return spliced(parts, rng.uniform(0.02, 0.15))
