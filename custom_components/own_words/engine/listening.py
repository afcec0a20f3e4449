"""The streaming path: audio in, one decision out."""

from dataclasses import dataclass

import numpy as np

from .audio import Samples
from .decision import Decision, Reason, Verdict
from .encoder import Encoding
from .endpointer import Endpointer, Patience
from .recogniser import Recogniser
from .situation import Situation
from .sound import Sound
from .speech import find_speech
from .voice import STEP


@dataclass(frozen=True, slots=True)
class Heard:
    """One utterance and what was made of it."""

    samples: Samples
    """The command alone: what a lesson stores."""

    sound: Sound | None
    """None when nobody spoke."""

    decision: Decision
    encoding: Encoding | None = None


class Listening:
    """One utterance in progress."""

    def __init__(
        self, recogniser: Recogniser, situation: Situation, patience: Patience
    ) -> None:
        self._recogniser = recogniser
        self._situation = situation
        self._stream = Endpointer(patience)
        self._pending: Samples = np.empty(0, np.int16)

    def feed(self, samples: Samples) -> bool:
        """Take more audio, and tell whether the utterance has ended."""
        pending = np.concatenate([self._pending, samples])
        while len(pending) >= STEP and not self._stream.ended:
            self._stream.push(pending[:STEP])
            pending = pending[STEP:]
        self._pending = pending[:STEP]
        return self._stream.ended

    def finish(self) -> Heard:
        """Decide on what has been heard."""
        speech = find_speech(self._stream)
        if speech is None:
            nothing = Decision(Verdict.REJECT, Reason.NO_SPEECH)
            return Heard(np.empty(0, np.int16), None, nothing)
        sound, encoding = self._recogniser.model.analyse(speech)
        decision = self._recogniser.recognise(sound, self._situation)
        return Heard(speech.samples, sound, decision, encoding)


def hear(recogniser: Recogniser, samples: Samples, situation: Situation) -> Heard:
    """Stream a whole clip, at default patience."""
    listening = Listening(recogniser, situation, Patience())
    listening.feed(samples)
    return listening.finish()
