"""Where an utterance begins and ends."""

from dataclasses import dataclass

import numpy as np

from .audio import SAMPLE_RATE, Samples, to_floats
from .voice import STEP, VoiceDetector, levels_db, steps

# Lower than Silero's usual half: it doubts slurred and distant speech.
_ONSET_CHANCE = 0.35
_SUSTAIN_CHANCE = 0.2
_SHORTEST_STEPS = 2


@dataclass(frozen=True, slots=True)
class Patience:
    """How long to listen to one person."""

    wait_seconds: float = 10
    """For speech to begin."""

    pause_seconds: float = 2
    """For speech to resume. Pauses do not add up."""

    speech_seconds: float = 30
    """From the first word."""

    ends_early: bool = True
    """Whether a well-known command may end the utterance before the pause is up."""


class Endpointer:
    """Collects a stream until its utterance is over. Time is counted in samples."""

    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._detector = VoiceDetector()
        self._audio: list[Samples] = []
        self._run = 0
        self._first_speech: int | None = None
        self._last_speech = 0
        self.loudest_step: int | None = None
        self.chances: list[float] = []
        self.levels: list[float] = []
        self.speech: list[bool] = []

    @property
    def samples(self) -> Samples:
        """Return all the audio so far."""
        return np.concatenate([np.empty(0, np.int16), *self._audio])

    @property
    def has_speech(self) -> bool:
        """Tell whether speech has begun."""
        return self._first_speech is not None

    @property
    def quiet_steps(self) -> int:
        """Return the length of the pause that is running; 0 before any speech."""
        return 0 if self._first_speech is None else len(self.speech) - self._last_speech

    @property
    def ended(self) -> bool:
        """Tell whether any allowance has run out."""
        if self._first_speech is None:
            return not self._run and len(self.speech) >= steps(
                self._patience.wait_seconds
            )
        spoken = len(self.speech) - self._first_speech
        return self.quiet_steps > steps(
            self._patience.pause_seconds
        ) or spoken >= steps(self._patience.speech_seconds)

    def push(self, step: Samples) -> None:
        """Take the next STEP samples."""
        chance = self._detector.chance(step)
        self._audio.append(step)
        self.chances.append(chance)
        self.levels.append(float(levels_db(to_floats(step))[0]))
        self.speech.append(False)
        threshold = _SUSTAIN_CHANCE if self._run else _ONSET_CHANCE
        self._run = self._run + 1 if chance >= threshold else 0
        if self._run >= _SHORTEST_STEPS:
            self.speech[-_SHORTEST_STEPS:] = [True] * _SHORTEST_STEPS
            self._last_speech = len(self.speech)
            if self._first_speech is None:
                self._first_speech = len(self.speech) - self._run
            if (
                self.loudest_step is None
                or self.levels[-1] > self.levels[self.loudest_step]
            ):
                self.loudest_step = len(self.speech) - 1

    def dismiss(self) -> None:
        """Go back to waiting: what was heard so far was not a voice."""
        self._first_speech = self.loudest_step = None
        self.speech = [False] * len(self.speech)
        self.chances = [0.0] * len(self.chances)


def whole_steps(samples: Samples) -> Samples:
    """Return a clip as rows of STEP samples, padded with silence."""
    return np.pad(samples, (0, -len(samples) % STEP)).reshape(-1, STEP)


def endpointed(samples: Samples) -> Endpointer:
    """Stream a clip that is known to be one utterance, whatever its pauses."""
    whole = len(samples) / SAMPLE_RATE + 1
    stream = Endpointer(Patience(whole, whole, whole))
    for step in whole_steps(samples):
        stream.push(step)
    return stream
