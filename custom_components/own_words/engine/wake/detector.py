"""Listens to one stream for some names.

Silence costs only voice activity detection. During speech, the latest few seconds
are encoded at intervals and at each pause. A stretch that may be a name is then
encoded alone, as the takes were, and judged whole.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..audio import SAMPLE_RATE, Samples
from ..endpointer import endpointed
from ..model import SpeechModel
from ..projection import DEPTH, Projected
from ..sound import ROW_SECONDS, Sound
from ..speech import Speech, find_speech
from ..voice import STEP, steps
from ..words.finding import Work
from .name import Name, Sighting
from .recent import Recent

_PAUSE_STEPS = steps(0.25)
_SHORTEST_HOP_STEPS = steps(0.6)
_HOPS_PER_NAME = 3
_LONGEST_WINDOW_STEPS = steps(12)
_STEPS_AT_ONCE = 16
_TAIL_ROWS = 4
_NEXT_WORD_GAP_SECONDS = 0.2
_LEAD_SECONDS = 0.2
_ALLOWANCE_BY_CLARITY = ((22, 34), (0.055, -0.02))

ENCODED_PER_SECOND = 7
"""The most seconds of audio that are encoded for each second of the stream."""

_SAVED_SAMPLES = 30 * SAMPLE_RATE


@dataclass(frozen=True, slots=True, eq=False)
class Detection[K]:
    """A name was said."""

    key: K
    samples: Samples = field(repr=False)
    """The name alone."""
    sound: Sound = field(repr=False)
    rest: Samples = field(repr=False)
    """All that was fed after the name."""


class Detector[K: Hashable]:
    """Its memory is bounded, and so is its work for each second of audio.

    That work yields after each encoder layer, so that a command can run between.
    """

    def __init__(self, model: SpeechModel) -> None:
        self._model = model
        self._recent = Recent()
        self._pending: Samples = np.empty(0, np.int16)
        self._unseen_steps = 0
        self._credit = _SAVED_SAMPLES

    def feed(
        self, samples: Samples, names: Mapping[K, Name]
    ) -> Work[Detection[K] | None]:
        """Take more audio. With no names, it is only kept for a later look."""
        recent = self._recent
        self._pending = np.concatenate([self._pending, samples])
        while len(self._pending) >= STEP:
            recent.make_room()
            recent.push(self._pending[:STEP])
            self._pending = self._pending[STEP:]
            self._unseen_steps += recent.speech[-1]
            self._credit = min(self._credit + ENCODED_PER_SECOND * STEP, _SAVED_SAMPLES)
            if names and self._is_due(names):
                detection = yield from self._look(names)
                if detection:
                    return detection
            elif len(self._pending) // STEP % _STEPS_AT_ONCE == _STEPS_AT_ONCE - 1:
                yield
        return None

    def _is_due(self, names: Mapping[K, Name]) -> bool:
        if not self._unseen_steps or self._credit <= 0:
            return False
        hop = max(_SHORTEST_HOP_STEPS, _longest_steps(names) // _HOPS_PER_NAME)
        return self._unseen_steps >= hop or self._recent.quiet_steps >= _PAUSE_STEPS

    def _look(self, names: Mapping[K, Name]) -> Work[Detection[K] | None]:
        is_paused = self._recent.quiet_steps >= _PAUSE_STEPS
        speech = self._recent.latest(
            min(_longest_steps(names) + self._unseen_steps, _LONGEST_WINDOW_STEPS),
            steps(max(name.pause_seconds for name in names.values())),
        )
        self._unseen_steps = 0
        if speech is None:
            return None
        window = yield from self._project(speech)
        # Noise moves the name and its near misses away alike.
        clarity_db = self._recent.clarity_db(speech)
        allowance = float(np.interp(clarity_db, *_ALLOWANCE_BY_CLARITY))
        best, best_margin = None, 0.0
        for key, name in names.items():
            if (sighting := name.sight(window.sound, allowance)) is None:
                continue
            if not is_paused and _reaches_end(window.sound, sighting):
                # The name may not be over, and its end is no part of the command.
                self._unseen_steps = 1
                return None
            start, end = self._bounds(window, sighting)
            samples = self._recent.samples[start:end].copy()
            if (alone := find_speech(endpointed(samples))) is None:
                continue
            sound = (yield from self._project(alone)).sound
            if (margin := name.margin(sound, allowance)) > best_margin:
                best, best_margin = (key, samples, sound, end), margin
        if best is None:
            return None
        key, samples, sound, end = best
        rest = np.concatenate([self._recent.after(end), self._pending])
        self._recent.forget(-(-end // STEP))
        return Detection(key, samples, sound, rest)

    def _project(self, speech: Speech) -> Work[Projected]:
        self._credit -= len(speech.wave)
        encoding = self._model.encoder.encode(speech.wave)
        for depth in range(DEPTH + 1):
            yield
            encoding.layer(depth)
        yield
        return self._model.project(speech, encoding)

    def _bounds(self, window: Projected, sighting: Sighting) -> tuple[int, int]:
        """Return the samples at which a name begins and the command may begin."""
        times = window.sound.times + window.span.start / SAMPLE_RATE
        first, last = sighting.first_row, sighting.last_row
        start = times[first] - _LEAD_SECONDS
        if first:
            start = max(start, times[first - 1] + ROW_SECONDS / 2)
        # A scrap of the name, handed on, would start the clock on the command.
        following = np.append(times[last:], np.inf)[: _TAIL_ROWS + 2]
        pauses = np.flatnonzero(np.diff(following) > _NEXT_WORD_GAP_SECONDS)
        if pauses.size:
            ends, resumes = following[pauses[0] : pauses[0] + 2]
            end = min(ends + ROW_SECONDS + _LEAD_SECONDS, (ends + resumes) / 2)
        else:
            end = times[last] + ROW_SECONDS / 2
        held = len(self._recent.speech) * STEP
        return max(0, round(start * SAMPLE_RATE)), min(held, round(end * SAMPLE_RATE))


def _longest_steps[K](names: Mapping[K, Name]) -> int:
    return steps(max(name.longest_seconds for name in names.values()))


def _reaches_end(window: Sound, sighting: Sighting) -> bool:
    return sighting.last_row + _TAIL_ROWS + 1 >= len(window.rows)


def finished[T](work: Work[T]) -> T:
    """Do work to its end, where nothing else is waiting."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result
