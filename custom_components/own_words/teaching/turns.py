"""The dialogue's turn after the person has spoken."""

from dataclasses import dataclass, replace

from ..engine.decision import Guess, Reason, Source, Verdict
from ..engine.example import Trust
from ..engine.frame import Frame
from ..home.frames import AGAIN, CARER, NO, STOP, UNDO, WAKE, YES
from ..home.safety import Clearance
from .lesson import Origin
from .offers import worth_asking
from .question import Purpose, Question
from .standing import Standing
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
from .window import Window

_REFUSALS_BEFORE_SUGGESTING = 3
_MOST_SUGGESTIONS = 3
_ANSWERS = (YES, NO)
_MAY_BE_AN_ANSWER = 0.05


@dataclass(frozen=True, slots=True)
class Turn:
    """Decides what one utterance leads to, and moves the standing on."""

    standing: Standing
    knowledge: Knowledge
    now: float

    def take(self, attempt: Attempt) -> list[Step]:
        """Return the steps that follow from an utterance."""
        decision, question = attempt.decision, self.standing.question
        if decision.reason is Reason.NO_SPEECH:
            if question and question.purpose is Purpose.CONFIRM:
                self.standing.question = None
            return [Say("no_speech", failed=True)]
        if not (guesses := worth_asking(decision)):
            is_answer = question is not None and _may_be_plain_answer(decision.best)
            return self._half_answered(attempt) if is_answer else self._refused(attempt)
        frame, is_sure = guesses[0].frame, decision.verdict is Verdict.ACT
        if frame == WAKE:
            return [Say("listening", asks=True)] if is_sure else self._refused(attempt)
        if frame in _ANSWERS:
            return self._answered(attempt) if is_sure else self._half_answered(attempt)
        # Stopping is safe, and must not wait for a question.
        if is_sure or frame == STOP:
            return self._understood(attempt, frame)
        return self._unsure(attempt, guesses)

    def _refused(self, attempt: Attempt) -> list[Step]:
        standing = self.standing
        if standing.window is None or standing.window.is_spent:
            # It is more likely a new command than an answer to an announcement.
            standing.question = None
        window = standing.add_try(attempt, self.now)
        if again := standing.ask_again(self.now):
            return again
        standing.question = None
        if attempt.speech is None:
            return [Say("unknown_paused", failed=True)]
        if (
            len(window.tries) >= _REFUSALS_BEFORE_SUGGESTING
            and not window.has_suggested
            and (offers := self.knowledge.suggestions()[:_MOST_SUGGESTIONS])
        ):
            window.has_suggested = True
            return [standing.ask(Purpose.SUGGESTION, attempt, offers, self.now)]
        return [Say("unknown", failed=True)]

    def _unsure(self, attempt: Attempt, guesses: list[Guess]) -> list[Step]:
        best, *rest = (guess.frame for guess in guesses)
        clearance = self.knowledge.clearance
        # A risky thing is offered only if it was the best guess.
        offers = [best] if clearance(best) is not Clearance.FORBIDDEN else []
        offers += [
            frame
            for frame in rest
            if frame not in {*_ANSWERS, WAKE}
            and clearance(frame) is Clearance.FREE
            and not self.knowledge.is_risky(frame)
        ]
        self.standing.question = None
        if not offers:
            return self._refused(attempt)
        self.standing.add_try(attempt, self.now)
        return [self.standing.ask(Purpose.GUESS, attempt, offers, self.now)]

    def _understood(
        self, attempt: Attempt, frame: Frame, *, confirmed: bool = False
    ) -> list[Step]:
        if frame == UNDO:
            return self.standing.take_back(attempt.started)
        self.standing.interrupt()
        if frame == STOP:
            return [Halt()]
        if frame == CARER:
            return [CallCarer()]
        if frame != AGAIN:
            return self._command(attempt, frame, confirmed=confirmed)
        if last := self.standing.recent_deed(attempt.started):
            # The word "again" must never become a lesson for the command itself.
            return self._command(replace(attempt, speech=None), last.meant)
        return [Say("nothing_to_repeat", failed=True)]

    def _command(
        self, attempt: Attempt, meant: Frame, *, confirmed: bool = False
    ) -> list[Step]:
        choices = self.knowledge.meanings_here(meant)
        if len(choices) > 1:
            if attempt.decision.guesses[0].source is Source.NAMES:
                self.standing.add_try(attempt, self.now)
            return [self.standing.ask(Purpose.ROOM, attempt, choices, self.now)]
        frame = choices[0]
        clearance = self.knowledge.clearance(frame)
        if clearance is Clearance.FORBIDDEN:
            return [Say("not_allowed", frame, failed=True)]
        if clearance is Clearance.NEEDS_YES and not confirmed:
            self.standing.add_try(attempt, self.now)
            return [self.standing.ask(Purpose.CONFIRM, attempt, [meant], self.now)]
        return [Perform(frame, meant, attempt, confirmed)]

    def _half_answered(self, attempt: Attempt) -> list[Step]:
        standing = self.standing
        best = attempt.decision.guesses[0]
        may_object = best.frame == NO or best.source is not Source.NAMES
        if standing.question or (may_object and standing.may_correct(attempt.started)):
            # It must not become the lesson of whatever switch is pressed next.
            return standing.ask_again(self.now) or [Say("not_caught", failed=True)]
        return self._refused(attempt)

    def _answered(self, answer: Attempt) -> list[Step]:
        standing, guess = self.standing, answer.decision.guesses[0]
        question = standing.question
        if question is None:
            if guess.frame == NO and standing.may_correct(answer.started):
                return standing.take_back(answer.started)
            # Words of the person's own may sound like a plain yes or no.
            is_plain = guess.source is Source.NAMES
            return self._refused(answer) if is_plain else [Say("no_question")]
        is_risky = self.knowledge.is_risky(question.offers[0])
        if guess.frame == YES and guess.source is Source.NAMES and is_risky:
            return [Say("needs_own_yes", failed=True)]
        standing.question = None
        react = self._accepted if guess.frame == YES else self._declined
        return [*react(question), Refresh(answer, guess.frame)]

    def _accepted(self, question: Question) -> list[Step]:
        standing, attempt, frame = self.standing, question.attempt, question.offers[0]
        tries = tuple(standing.window.tries) if standing.window else ()
        lesson = Learn(attempt, frame, Trust.TAUGHT, Origin.ANSWER, tries)
        match question.purpose:
            case Purpose.TOGGLE:
                return [MakeToggle(attempt, frame)]
            case Purpose.ROOM:
                attempt = replace(attempt, speech=None)
                return self._understood(attempt, frame, confirmed=True)
            case Purpose.WHICH:
                standing.interrupt()
                return [lesson]
            case Purpose.FOLLOWER:
                last, standing.last = standing.last, None
                standing.interrupt()
                if last is None:
                    return [lesson]
                return [Undo(last.deed), Refute(attempt, last.meant), lesson]
            case Purpose.CONFIRM if not self.knowledge.is_new(frame):
                lesson = replace(lesson, origin=Origin.USE)
        steps = self._understood(attempt, frame, confirmed=True)
        return [*steps, replace(lesson, aloud=False)]

    def _declined(self, question: Question) -> list[Step]:
        standing, attempt, purpose = self.standing, question.attempt, question.purpose
        frame, *rest = question.offers
        was_a_reading = purpose in {Purpose.GUESS, Purpose.WHICH}
        steps: list[Step] = [Refute(attempt, frame)] if was_a_reading else []
        if rest:
            return [*steps, standing.ask(purpose, attempt, rest, self.now)]
        if purpose is Purpose.CONFIRM:
            standing.interrupt()
        if not attempt.speech or not (was_a_reading or purpose is Purpose.SUGGESTION):
            return [*steps, Say("all_right")]
        tries = standing.window.tries if standing.window else []
        standing.phase = Window(
            [*(one for one in tries if one.started < attempt.started), attempt],
            attempt.started,
            self.now + standing.settings.teach_seconds,
            has_suggested=purpose is Purpose.SUGGESTION,
        )
        return [*steps, Say("show_me")]


def _may_be_plain_answer(guess: Guess | None) -> bool:
    return (
        guess is not None
        and guess.source is Source.NAMES
        and guess.frame in _ANSWERS
        and guess.confidence >= _MAY_BE_AN_ANSWER
    )
