"""Feeds one endless stream to the wake detector, between commands."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..engine.audio import SAMPLE_RATE, Samples
from ..engine.wake.detector import Detection, Detector
from ..engine.wake.name import Name
from ..engine.words.finding import Work
from .wakes import Wake, Wakes
from .worker import Priority, WorkerStoppedError

_BATCH_BYTES = 4096
_CLOSING_SILENCE = bytes(SAMPLE_RATE)
_MOST_LAG_SECONDS = 4
"""A processor that is further behind than this skips looking until it has caught up."""


@dataclass(frozen=True, slots=True)
class Woken:
    """Whose name was heard."""

    wakes: Wakes
    wake: Wake
    rest: bytes = field(repr=False)
    """All the audio that was fed after the name: the command begins in it."""


class Vigil:
    """Takes 16 kHz mono 16-bit audio, cut anywhere."""

    def __init__(self) -> None:
        self._detector: Detector[Wakes] | None = None
        self._pending = bytearray()
        self._lag_seconds = 0.0

    async def async_feed(self, audio: bytes, people: Iterable[Wakes]) -> Woken | None:
        """Listen to more audio for the names of some people."""
        self._pending += audio
        if len(self._pending) < _BATCH_BYTES:
            return None
        whole = len(self._pending) - len(self._pending) % 2
        samples = np.frombuffer(bytes(self._pending[:whole]), np.int16)
        del self._pending[:whole]
        try:
            names = {one: name for one in people if (name := await one.async_name())}
            detection = await self._async_detect(samples, names)
        except WorkerStoppedError:
            return None
        if detection is None:
            return None
        wake = detection.key.note(detection.samples, detection.sound)
        return Woken(detection.key, wake, detection.rest.tobytes() + self._pending)

    async def async_finish(self, people: Iterable[Wakes]) -> Woken | None:
        """Judge a name that the stream ended on."""
        return await self.async_feed(_CLOSING_SILENCE, people)

    async def _async_detect(
        self, samples: Samples, names: dict[Wakes, Name]
    ) -> Detection[Wakes] | None:
        person = next((wakes.profile.person for wakes in names), None)
        if person is None or (recogniser := person.library.recogniser) is None:
            self._detector = None
            # Audio that is already waiting must not hold the event loop.
            await asyncio.sleep(0)
            return None
        run, clock = person.household.worker.run, asyncio.get_running_loop().time
        began = clock()
        detector: Detector[Wakes] = self._detector or await run(
            Priority.WAKE, Detector[Wakes], recogniser.model
        )
        self._detector = detector
        is_behind = self._lag_seconds > _MOST_LAG_SECONDS
        work = detector.feed(samples, {} if is_behind else names)
        while (outcome := await run(Priority.WAKE, _advance, work)) is None:
            pass
        lag = self._lag_seconds + clock() - began - len(samples) / SAMPLE_RATE
        self._lag_seconds = min(max(0, lag), _MOST_LAG_SECONDS + 1)
        return outcome[0]


def _advance[T](work: Work[T]) -> tuple[T] | None:
    """Do one step of some work, and return its result if that was the last."""
    try:
        next(work)
    except StopIteration as done:
        return (done.value,)
    return None
