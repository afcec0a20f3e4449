"""The dialogue with one person at one satellite, as a plain state machine.

It reads no clock and touches nothing: it is told what happened, and returns steps.
"""

from dataclasses import replace
from enum import IntEnum

from ..engine.decision import Reason, Source, Verdict
from ..engine.example import Trust
from ..engine.frame import Frame
from ..home import frames
from ..home.actor import Deed
from ..home.change import Change, net_changes
from ..home.frames import TARGET
from ..home.safety import Clearance
from .aftermath import Aftermath, Finding, Followers
from .lesson import Origin
from .question import Purpose, Question
from .settings import Settings
from .steps import (
    Attempt,
    CallCarer,
    Halt,
    Knowledge,
    Learn,
    MakeToggle,
    Perform,
    Refresh,
    Refute,
    Say,
    Step,
    Undo,
)
from .window import MOST_TRIES, Window

SETTLE_SECONDS = 3
"""How long the switches must rest before their final state counts."""

_TRAVEL_SECONDS = 120
_UNDO_SECONDS = 300
_REFUSALS_BEFORE_SUGGESTING = 3
_MOST_SUGGESTIONS = 3
_MOST_PENDING = 200
_ANSWERS = (frames.YES, frames.NO)


class Interest(IntEnum):
    """How strong a claim a dialogue has on a manual change."""

    NONE = 0
    SLIGHT = 1
    KEEN = 2


class Dialogue:
    """At any time it has at most one phase, and at most one open question."""

    def __init__(
        self, knowledge: Knowledge, settings: Settings, followers: Followers
    ) -> None:
        self._knowledge = knowledge
        self._settings = settings
        self._followers = followers
        self.phase: Window | Aftermath | None = None
        self.question: Question | None = None
        self.last: Aftermath | None = None
        """The latest deed that has not been undone."""
        self._pending: list[Change] = []

    @property
    def deadline(self) -> float | None:
        """Return when tick is next due."""
        if self._pending:
            return self._settles()
        waiting = (self.phase, self.question)
        return min((one.closes for one in waiting if one), default=None)

    def heard(self, attempt: Attempt, now: float) -> list[Step]:
        """Take an utterance."""
        steps = self.settle(now) + self.tick(attempt.started)
        decision = attempt.decision
        if decision.reason is Reason.NO_SPEECH:
            if self.question and self.question.purpose is Purpose.CONFIRM:
                self.question = None
            return [*steps, Say("no_speech", failed=True)]
        frame = decision.guesses[0].frame if decision.guesses else None
        is_sure = decision.verdict is Verdict.ACT
        if frame is None or decision.verdict is Verdict.REJECT:
            return steps + self._refused(attempt, now)
        if frame in _ANSWERS and not is_sure:
            # It must not become the lesson of whatever switch is pressed next.
            return steps + (self._asked_again(now) or [Say("not_caught", failed=True)])
        if frame in _ANSWERS and self.question:
            return steps + self._answered(self.question, attempt, now)
        if is_sure or frame == frames.STOP:
            return steps + self._understood(attempt, frame, now)
        return steps + self._unsure(attempt, now)

    def acted(self, step: Perform, deed: Deed, now: float) -> None:
        """Take the outcome of a Perform step."""
        self._pending = []
        self.phase = self.last = Aftermath(
            step.attempt,
            step.meant,
            deed,
            opens=now,
            closes=now + self._settings.correct_seconds,
            was_confirmed=step.confirmed,
            is_well_confirmed=self._knowledge.is_well_confirmed(step.meant),
        )

    def interest(self, change: Change) -> Interest:
        """Return this dialogue's claim on a manual change."""
        phase = self.phase
        if phase is None or phase.attempt.speech is None:
            return Interest.NONE
        if any(change.frame[TARGET] == other.frame[TARGET] for other in self._pending):
            return Interest.KEEN
        began = change.time if change.began is None else change.began
        is_aftermath = isinstance(phase, Aftermath)
        if not phase.opens <= began <= phase.closes or (
            is_aftermath and change.maybe_itself
        ):
            return Interest.NONE
        return Interest.KEEN if phase.concerns(change) else Interest.SLIGHT

    def changed(self, change: Change) -> None:
        """Take a manual change. It counts once the switches have come to rest."""
        if self.interest(change) is Interest.NONE or (
            change.contested and isinstance(self.phase, Aftermath)
        ):
            return
        if len(self._pending) >= _MOST_PENDING:
            self._pending = net_changes(self._pending)[: _MOST_PENDING // 2]
        self._pending.append(change)

    def tick(self, now: float) -> list[Step]:
        """Let time pass."""
        if self._pending and now < self._settles():
            return []
        steps = self.settle(now)
        if self.question and now >= self.question.closes:
            self.question = None
        phase = self.phase
        if phase and now >= phase.closes:
            self.phase = None
            if isinstance(phase, Aftermath) and not (
                phase.was_confirmed or self.question
            ):
                steps.append(Refresh(phase.attempt, phase.meant))
        if self.last and now >= self.last.closes:
            # Only the deed is needed from here on, for "undo" and "again".
            self.last.attempt = replace(self.last.attempt, speech=None)
        return steps

    def settle(self, now: float) -> list[Step]:
        """Act on the manual changes so far, without waiting for more."""
        changes, self._pending = net_changes(self._pending), []
        if changes and isinstance(self.phase, Window):
            return self._demonstrated(self.phase, changes, now)
        if changes and isinstance(self.phase, Aftermath):
            return self._followed(self.phase, changes, now)
        return []

    def interrupt(self) -> None:
        """Drop whatever is open: the next switch belongs to something else."""
        self.phase = self.question = None
        self._pending = []

    def offer_toggle(self, attempt: Attempt, frame: Frame, now: float) -> Say:
        """Ask whether some words should switch their device both ways."""
        return self._ask(Purpose.TOGGLE, attempt, [frame], now)

    def take_back(self, now: float, *, blame: bool) -> list[Step]:
        """Undo the latest deed. With blame, that also means it was wrong."""
        last, self.last = self.last, None
        self.interrupt()
        if last is None or now > last.opens + max(
            _UNDO_SECONDS, self._settings.correct_seconds
        ):
            return [Say("nothing_to_undo", failed=True)]
        if not blame:
            return [Undo(last.deed)]
        self._reopen(last, now, Origin.CORRECTION)
        return [Undo(last.deed), Refute(last.attempt, last.meant)]

    def _settles(self) -> float:
        # A device that chatters by itself must not put a lesson off for ever.
        net = net_changes(self._pending) or self._pending
        settles = max(
            change.time + (_TRAVEL_SECONDS if change.moving else SETTLE_SECONDS)
            for change in net
        )
        return min(settles, self.phase.closes + _TRAVEL_SECONDS if self.phase else 0)

    def _open(self, attempt: Attempt, now: float) -> Window:
        """Add a try to the open window, or open one."""
        window = self.phase
        if not isinstance(window, Window) or window.is_spent:
            self.phase = window = Window([], attempt.started, now)
        window.tries = [*window.tries, attempt][-MOST_TRIES:]
        window.closes = now + self._settings.teach_seconds
        return window

    def _reopen(self, last: Aftermath, now: float, origin: Origin) -> Window:
        """Open a window for speech that we acted on."""
        self.question = None
        self.phase = window = Window(
            [last.attempt],
            last.opens,
            now + self._settings.teach_seconds,
            origin,
            disputed=last.meant if last.is_well_confirmed else None,
        )
        return window

    def _ask(
        self, purpose: Purpose, attempt: Attempt, offers: list[Frame], now: float
    ) -> Say:
        closes = now + self._settings.teach_seconds
        self.question = Question(purpose, attempt, offers, closes)
        if isinstance(self.phase, Window):
            self.phase.closes = max(self.phase.closes, closes)
        return self.question.say()

    def _asked_again(self, now: float) -> list[Step]:
        """Repeat a question once: more, and a television could keep it going."""
        question = self.question
        if question is None or question.repeated:
            return []
        question.repeated = True
        question.closes = now + self._settings.teach_seconds
        return [question.say()]

    def _refused(self, attempt: Attempt, now: float) -> list[Step]:
        if self.question and self.question.purpose in {
            Purpose.FOLLOWER,
            Purpose.TOGGLE,
        }:
            self.question = None
        if isinstance(self.phase, Window) and self.phase.is_spent:
            self.question = None
        window = self._open(attempt, now)
        if again := self._asked_again(now):
            return again
        self.question = None
        if attempt.speech is None:
            return [Say("unknown_paused", failed=True)]
        if (
            len(window.tries) >= _REFUSALS_BEFORE_SUGGESTING
            and not window.has_suggested
            and (offers := self._knowledge.suggestions()[:_MOST_SUGGESTIONS])
        ):
            window.has_suggested = True
            return [self._ask(Purpose.SUGGESTION, attempt, offers, now)]
        return [Say("unknown", failed=True)]

    def _unsure(self, attempt: Attempt, now: float) -> list[Step]:
        best, *rest = (guess.frame for guess in attempt.decision.guesses)
        clearance = self._knowledge.clearance
        # A risky thing is offered only if it was the best guess.
        offers = [best] if clearance(best) is not Clearance.FORBIDDEN else []
        offers += [
            frame
            for frame in rest[:1]
            if frame not in _ANSWERS and clearance(frame) is Clearance.FREE
        ]
        self.question = None
        if not offers:
            return self._refused(attempt, now)
        self._open(attempt, now)
        return [self._ask(Purpose.GUESS, attempt, offers, now)]

    def _understood(
        self, attempt: Attempt, frame: Frame, now: float, *, confirmed: bool = False
    ) -> list[Step]:
        last = self.last
        if frame == frames.UNDO or (
            frame == frames.NO and last and attempt.started <= last.closes
        ):
            return self.take_back(
                now, blame=bool(last and attempt.started <= last.closes)
            )
        if frame in _ANSWERS:
            return [Say("no_question")]
        self.interrupt()
        if frame == frames.STOP:
            return [Halt()]
        if frame == frames.CARER:
            return [CallCarer()]
        if frame == frames.AGAIN:
            return self._again(attempt, now)
        return self._command(attempt, frame, now, confirmed=confirmed)

    def _again(self, attempt: Attempt, now: float) -> list[Step]:
        if self.last is None or now > self.last.opens + _UNDO_SECONDS:
            return [Say("nothing_to_repeat", failed=True)]
        # The word "again" must never become a lesson for the command itself.
        return self._command(replace(attempt, speech=None), self.last.meant, now)

    def _command(
        self, attempt: Attempt, meant: Frame, now: float, *, confirmed: bool = False
    ) -> list[Step]:
        choices = self._knowledge.meanings_here(meant)
        if len(choices) > 1:
            return [self._ask(Purpose.ROOM, attempt, choices, now)]
        frame = choices[0]
        clearance = self._knowledge.clearance(frame)
        if clearance is Clearance.FORBIDDEN:
            return [Say("not_allowed", frame, failed=True)]
        if clearance is Clearance.NEEDS_YES and not confirmed:
            self._open(attempt, now)
            return [self._ask(Purpose.CONFIRM, attempt, [meant], now)]
        return [Perform(frame, meant, attempt, confirmed)]

    def _answered(self, question: Question, answer: Attempt, now: float) -> list[Step]:
        guess = answer.decision.guesses[0]
        steps: list[Step] = [Refresh(answer, guess.frame)]
        if guess.frame == frames.NO:
            return self._declined(question, now) + steps
        is_risky = self._knowledge.clearance(question.offers[0]) is not Clearance.FREE
        if is_risky and guess.source is Source.NAMES:
            return [Say("needs_own_yes", failed=True)]
        return self._accepted(question, now) + steps

    def _accepted(self, question: Question, now: float) -> list[Step]:
        self.question = None
        attempt, frame = question.attempt, question.offers[0]
        tries = tuple(self.phase.tries) if isinstance(self.phase, Window) else ()
        lesson = Learn(attempt, frame, Trust.TAUGHT, Origin.ANSWER, tries)
        match question.purpose:
            case Purpose.TOGGLE:
                return [MakeToggle(attempt, frame)]
            case Purpose.ROOM:
                attempt = replace(attempt, speech=None)
                return self._understood(attempt, frame, now, confirmed=True)
            case Purpose.WHICH:
                self.interrupt()
                return [lesson]
            case Purpose.FOLLOWER:
                last = self.last
                blame = [Refute(attempt, last.meant)] if last else []
                return [*self.take_back(now, blame=False), *blame, lesson]
            case Purpose.CONFIRM if not self._knowledge.is_new(frame):
                lesson = replace(lesson, origin=Origin.USE)
        steps = self._understood(attempt, frame, now, confirmed=True)
        return [*steps, replace(lesson, aloud=False)]

    def _declined(self, question: Question, now: float) -> list[Step]:
        self.question = None
        frame, *rest = question.offers
        steps: list[Step] = []
        if question.purpose in {Purpose.GUESS, Purpose.WHICH}:
            steps.append(Refute(question.attempt, frame))
        if rest:
            return [*steps, self._ask(question.purpose, question.attempt, rest, now)]
        window = self.phase
        if question.purpose is Purpose.CONFIRM:
            self.interrupt()
        elif question.purpose in {Purpose.GUESS, Purpose.SUGGESTION, Purpose.WHICH}:
            tries = window.tries if isinstance(window, Window) else []
            tries = [
                *(t for t in tries if t.started < question.attempt.started),
                question.attempt,
            ]
            closes = now + self._settings.teach_seconds
            self.phase = Window(
                tries,
                question.attempt.started,
                closes,
                has_suggested=question.purpose is Purpose.SUGGESTION,
            )
            if question.attempt.speech:
                return [*steps, Say("show_me")]
        return [*steps, Say("all_right")]

    def _demonstrated(
        self, window: Window, changes: list[Change], now: float
    ) -> list[Step]:
        steps, choices = window.settle(changes, self.question, self._knowledge)
        if choices:
            return [*steps, self._ask(Purpose.WHICH, window.attempt, choices, now)]
        if any(isinstance(step, Learn) for step in steps):
            self.question = None
        return steps

    def _followed(
        self, last: Aftermath, changes: list[Change], now: float
    ) -> list[Step]:
        finding, meant = last.judge(changes, self._knowledge, self._followers)
        if finding is Finding.NOTHING:
            return []
        if finding is Finding.FOLLOWED_AGAIN:
            return [self._ask(Purpose.FOLLOWER, last.attempt, [meant[0].frame], now)]
        self.last = None
        steps: list[Step] = [Undo(last.deed)] if finding is Finding.OTHER_DEVICE else []
        if finding is Finding.DEMONSTRATED:
            window = self._reopen(last, now, Origin.DEMONSTRATION)
        else:
            window = self._reopen(last, now, Origin.CORRECTION)
            steps.append(Refute(last.attempt, last.meant))
        if meant:
            return steps + self._demonstrated(window, meant, now)
        return [*steps, Say("sorry")]
