"""The last few seconds of an endless stream."""

import numpy as np

from ..audio import Samples
from ..endpointer import Endpointer, Patience
from ..speech import Speech, audible_steps, find_speech
from ..voice import STEP, steps

KEPT_SECONDS = 20
_SPARE_STEPS = steps(2)
_AROUND_STEPS = steps(0.2)


class Recent(Endpointer):
    """An end-pointer that forgets. Positions count from the oldest step it holds."""

    def __init__(self) -> None:
        super().__init__(Patience())

    def make_room(self) -> None:
        """Forget the oldest audio if there is too much."""
        if len(self.speech) >= steps(KEPT_SECONDS):
            self.forget(_SPARE_STEPS)

    def forget(self, count: int) -> None:
        """Drop the oldest steps."""
        for values in (self._audio, self.chances, self.levels, self.speech):
            del values[:count]
        self._last_speech -= count
        self.loudest_step = None

    def latest(self, length_steps: int, pause_steps: int) -> Speech | None:
        """Return the end of the speech, going back no further than a long pause."""
        audible = np.flatnonzero(audible_steps(self))[-length_steps:]
        if not audible.size:
            return None
        long_pauses = np.flatnonzero(np.diff(audible) > pause_steps)
        return find_speech(self, audible[long_pauses.max(initial=-1) + 1])

    def clarity_db(self, speech: Speech) -> float:
        """Return how far some speech rises above the quiet moments around it."""
        levels = self.levels[max(0, speech.positions[0] // STEP - _AROUND_STEPS) :]
        return float(max(levels) - np.percentile(levels, 10))

    def after(self, position: int) -> Samples:
        """Return the audio from a sample on."""
        return self.samples[position:].copy()
