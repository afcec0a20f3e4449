"""The streaming path: audio in, one decision out."""

from dataclasses import dataclass

import numpy as np

from .audio import SAMPLE_RATE, Samples
from .decision import Decision, Reason, Verdict
from .encoder import Encoding
from .endpointer import Endpointer, Patience
from .example import Trust
from .gate import decide
from .phrases import ALIKE
from .projection import Projected
from .recogniser import Recogniser
from .situation import Situation
from .sound import Sound
from .speech import Speech, find_speech
from .voice import STEP, steps

_SHORTEST_PAUSE_SECONDS = 0.22
_PAUSE_MARGIN = 1.5
_WELL_KNOWN_LESSONS = 2
_CHIME_STEPS = steps(2.5)
_HEAD_START_STEPS = steps(0.6)
_BEFORE_PEAK_STEPS = steps(4)
_TALK_CHECKS = 3


@dataclass(frozen=True, slots=True)
class Heard:
    """One utterance and what was made of it."""

    samples: Samples
    """The command alone: what a lesson stores."""

    sound: Sound | None
    """None when nobody spoke."""

    decision: Decision
    encoding: Encoding | None = None


@dataclass(slots=True)
class _Analysis:
    speech: Speech
    projected: Projected
    encoding: Encoding
    decision: Decision | None = None


class Listening:
    """One utterance in progress."""

    def __init__(
        self, recogniser: Recogniser, situation: Situation, patience: Patience
    ) -> None:
        self._recogniser = recogniser
        self._situation = situation
        self._patience = patience
        self._stream = Endpointer(patience)
        self._pending: Samples = np.empty(0, np.int16)
        self._analysis: _Analysis | None = None
        self._ended_early = False
        own_pause = recogniser.longest_pause_seconds() if patience.ends_early else None
        self._own_pause_steps = (
            None
            if own_pause is None
            else steps(max(_SHORTEST_PAUSE_SECONDS, _PAUSE_MARGIN * own_pause))
        )

    @property
    def _ended(self) -> bool:
        return self._ended_early or self._stream.ended

    def feed(self, samples: Samples) -> bool:
        """Take more audio, and tell whether the utterance has ended."""
        pending = np.concatenate([self._pending, samples])
        while len(pending) >= STEP and not self._ended:
            self._stream.push(pending[:STEP])
            pending = pending[STEP:]
            self._consider(is_live=len(pending) < SAMPLE_RATE // 4)
        self._pending = pending[:STEP]
        return self._ended

    def finish(self) -> Heard:
        """Decide on what has been heard."""
        analysis = self._analysis if self._ended_early else self._analyse()
        if analysis is None or not (
            analysis.projected.is_voice or self._stream.has_speech
        ):
            return Heard(
                np.empty(0, np.int16), None, Decision(Verdict.REJECT, Reason.NO_SPEECH)
            )
        projected = analysis.projected
        samples = self._stream.samples[projected.span].copy()
        return Heard(
            samples, projected.sound, self._decide(analysis), analysis.encoding
        )

    def _consider(self, *, is_live: bool) -> None:
        stream = self._stream
        if stream.quiet_steps == self._own_pause_steps and self._is_complete():
            self._ended_early = True
        elif stream.quiet_steps == steps(self._patience.pause_seconds) and (
            len(stream.speech) - stream.quiet_steps < _CHIME_STEPS
        ):
            if (analysis := self._analyse()) and not analysis.projected.is_voice:
                stream.dismiss()
        elif stream.quiet_steps == _HEAD_START_STEPS and is_live:
            # The pause would be idle time. With audio waiting it is not, so skip this.
            if analysis := self._analyse():
                self._decide(analysis)
        elif stream.quiet_steps < _HEAD_START_STEPS and self._only_background_goes_on():
            self._ended_early = True

    def _analyse(self, since_step: int = 0) -> _Analysis | None:
        if (speech := find_speech(self._stream, since_step)) is None:
            return None
        known = self._analysis
        if known is None or not np.array_equal(
            known.speech.positions, speech.positions
        ):
            self._analysis = _Analysis(speech, *self._recogniser.model.analyse(speech))
        return self._analysis

    def _decide(self, analysis: _Analysis) -> Decision:
        if analysis.decision is None:
            sound, encoding = analysis.projected.sound, analysis.encoding
            analysis.decision = self._recogniser.recognise(
                sound, self._situation, encoding
            )
        return analysis.decision

    def _seconds_since(self, analysis: _Analysis) -> float:
        """Return the time since the end of the command's last row."""
        projected = analysis.projected
        heard = len(self._stream.speech) * STEP - projected.span.start
        return float(heard / SAMPLE_RATE - projected.sound.times[-1])

    def _is_complete(self) -> bool:
        """Tell whether this is a well-known command that nothing could continue."""
        analysis = self._analyse()
        if analysis is None or self._seconds_since(analysis) < _SHORTEST_PAUSE_SECONDS:
            return False
        sound = analysis.projected.sound
        evidence = self._recogniser.evidence(sound, self._situation)
        decision = decide(evidence, self._situation, None)
        if decision.verdict is not Verdict.ACT:
            return False
        analysis.decision, frame = decision, decision.guesses[0].frame
        backing = [
            distance
            for candidate in evidence.phrases.candidates
            if candidate.frame == frame
            for distance in candidate.nearest(Trust.TAUGHT)
            if distance < ALIKE
        ]
        return len(
            backing
        ) >= _WELL_KNOWN_LESSONS and not self._recogniser.is_continued(sound, frame)

    def _only_background_goes_on(self) -> bool:
        """Check, a few times after the loudest moment, for talk that never pauses."""
        if (peak := self._stream.loudest_step) is None:
            return False
        interval = steps(self._patience.pause_seconds + 1)
        checks, rest = divmod(len(self._stream.speech) - peak, interval)
        if rest or not 0 < checks <= _TALK_CHECKS:
            return False
        analysis = self._analyse(max(0, peak - _BEFORE_PEAK_STEPS))
        return (
            analysis is not None
            and analysis.projected.sound.surroundings is not None
            and self._seconds_since(analysis) >= self._patience.pause_seconds
        )


def hear(recogniser: Recogniser, samples: Samples, situation: Situation) -> Heard:
    """Stream a whole clip, at default patience."""
    listening = Listening(recogniser, situation, Patience())
    listening.feed(samples)
    return listening.finish()
