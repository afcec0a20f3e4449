"""Leaves each lesson out in turn, to see whether the others would recognise it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..engine.decision import Verdict
from ..engine.example import Trust
from ..engine.frame import Frame
from ..engine.gate import decide
from ..engine.recogniser import Recogniser
from ..engine.situation import Situation
from .lesson import Lesson
from .person import Person
from .worker import Priority

_LESSONS_BETWEEN_REPORTS = 250


@dataclass(frozen=True, slots=True)
class Trial:
    """What one lesson is taken for without itself."""

    frame: Frame
    """What it meant when it was tried."""
    taken_for: Frame | None
    is_suspect: bool


class Reliability:
    """Measures between commands, and only while somebody wants to know."""

    def __init__(self, person: Person, on_change: Callable[[], None]) -> None:
        self._person = person
        self._on_change = on_change
        self._trials: dict[str, Trial] = {}
        self._measured: list[Lesson] = []
        self._task: asyncio.Task[None] | None = None

    @property
    def is_measuring(self) -> bool:
        """Return whether better figures are on their way."""
        return self._task is not None

    def trial_of(self, lesson: Lesson) -> Trial | None:
        """Return a lesson's latest result, which stands until there is a newer one."""
        trial = self._trials.get(lesson.id)
        return trial if trial and trial.frame == lesson.frame else None

    def refresh(self) -> None:
        """Begin to measure, if the lessons have changed."""
        library, recogniser = self._person.library, self._person.library.recogniser
        lessons = list(library.lessons.values())
        if self._task or library.waiting or not recogniser or lessons == self._measured:
            return
        self._task = self._person.hass.async_create_background_task(
            self._async_measure(recogniser, lessons),
            "own_words reliability",
            eager_start=False,
        )

    async def async_close(self) -> None:
        """Stop measuring."""
        if task := self._task:
            task.cancel()
            await asyncio.wait([task])

    async def _async_measure(
        self, recogniser: Recogniser, lessons: list[Lesson]
    ) -> None:
        run = self._person.household.worker.run
        wanted = [one for one in lessons if one.trust is not Trust.AGAINST]
        wanted.sort(key=lambda one: self.trial_of(one) is not None)
        self._trials = {one.id: t for one in wanted if (t := self.trial_of(one))}
        self._measured = lessons
        try:
            for count, lesson in enumerate(wanted, 1):
                if trial := await run(Priority.UPKEEP, _try, recogniser, lesson.id):
                    self._trials[lesson.id] = trial
                if not count % _LESSONS_BETWEEN_REPORTS:
                    self._on_change()
        finally:
            self._task = None
        self._on_change()


def _try(recogniser: Recogniser, lesson_id: str) -> Trial | None:
    if (example := recogniser.examples.get(lesson_id)) is None:
        return None
    evidence = recogniser.evidence(example.sound, Situation(), without=lesson_id)
    # The found words may have been cut from this very lesson.
    decision = decide(replace(evidence, sentences=[]), Situation(), None)
    best = decision.best if decision.verdict is not Verdict.REJECT else None
    taken_for = best.frame if best else None
    is_suspect = taken_for != example.frame and recogniser.is_suspect(example)
    return Trial(example.frame, taken_for, is_suspect)
