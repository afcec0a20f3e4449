"""Where the dialogue with one person at one satellite stands."""

from dataclasses import dataclass, field

from ..engine.frame import Frame
from ..home.change import Change
from .aftermath import Aftermath
from .lesson import Origin
from .question import Purpose, Question
from .settings import Settings
from .steps import Attempt, Refute, Say, Step, Undo
from .window import Window

_MOST_TRIES = 6
_RECALL_SECONDS = 300
"""How long "undo" and "again" still refer to the latest deed."""


@dataclass(slots=True)
class Standing:
    """At any time there is at most one phase, and at most one open question."""

    settings: Settings
    phase: Window | Aftermath | None = None
    question: Question | None = None
    last: Aftermath | None = None
    """The latest deed that has not been undone."""

    pending: list[Change] = field(default_factory=list)
    """Manual changes that have not come to rest yet."""

    @property
    def window(self) -> Window | None:
        """Return the phase, if a switch would now teach."""
        return self.phase if isinstance(self.phase, Window) else None

    def recent_deed(self, now: float) -> Aftermath | None:
        """Return the deed that "undo" and "again" refer to."""
        last = self.last
        is_recent = last and now <= max(last.opens + _RECALL_SECONDS, last.closes)
        return last if is_recent else None

    def may_correct(self, time: float) -> bool:
        """Return whether an objection at some time is to the latest deed."""
        return self.last is not None and time <= self.last.closes

    def interrupt(self) -> None:
        """Drop whatever is open: the next switch belongs to something else."""
        self.phase = self.question = None
        self.pending = []

    def add_try(self, attempt: Attempt, now: float) -> Window:
        """Add a try to the open window, or open one."""
        window = self.window
        if window is None or window.is_spent:
            self.phase = window = Window([], attempt.started, now)
        window.tries = [*window.tries, attempt][-_MOST_TRIES:]
        window.closes = now + self.settings.teach_seconds
        return window

    def reopen(self, last: Aftermath, origin: Origin, now: float) -> Window:
        """Open a window for speech that we acted on."""
        self.question = self.last = None
        self.phase = window = Window(
            [last.attempt],
            last.opens,
            now + self.settings.teach_seconds,
            origin,
            disputed=last.meant if last.is_well_confirmed else None,
        )
        return window

    def ask(
        self, purpose: Purpose, attempt: Attempt, offers: list[Frame], now: float
    ) -> Say:
        """Open a question."""
        closes = now + self.settings.teach_seconds
        self.question = Question(purpose, attempt, offers, closes)
        if self.window:
            self.window.closes = max(self.window.closes, closes)
        return self.question.say()

    def ask_again(self, now: float) -> list[Step]:
        """Repeat the question once: more, and a television could keep it going."""
        question = self.question
        if question is None or question.repeated:
            return []
        question.repeated = True
        question.closes = now + self.settings.teach_seconds
        return [question.say()]

    def take_back(self, time: float) -> list[Step]:
        """Undo the latest deed. Soon after it, that also means it was wrong."""
        last, is_correction = self.recent_deed(time), self.may_correct(time)
        self.interrupt()
        self.last = None
        if last is None:
            return [Say("nothing_to_undo", failed=True)]
        if not is_correction:
            return [Undo(last.deed)]
        self.reopen(last, Origin.CORRECTION, time)
        return [Undo(last.deed), Refute(last.attempt, last.meant)]
