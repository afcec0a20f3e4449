"""The time after speech that was not carried out, in which a switch teaches it."""

from dataclasses import dataclass, field, replace

from ..engine.example import Trust
from ..engine.frame import Frame
from ..home.change import Change
from ..home.frames import TARGET, VALUE
from ..home.safety import Clearance
from .lesson import Origin
from .question import Question
from .steps import Attempt, Knowledge, Learn, Say, Step

_MOST_CANDIDATES = 3
_ADJUSTING_SECONDS = 10
"""Switching a lamp on and then finding its slider is still one demonstration."""


@dataclass(slots=True)
class Window:
    """It stays open after a lesson, since a second change puts the first in doubt."""

    tries: list[Attempt]
    opens: float
    closes: float
    origin: Origin = Origin.DEMONSTRATION
    disputed: Frame | None = None
    """A well-confirmed command that one correction must not rebind."""

    shown: list[Change] = field(default_factory=list)
    is_answered: bool = False
    has_suggested: bool = False

    @property
    def attempt(self) -> Attempt:
        """Return the latest try, which is the one that a switch explains."""
        return self.tries[-1]

    @property
    def is_spent(self) -> bool:
        """Return whether it has had its demonstration or its answer."""
        return bool(self.shown) or self.is_answered

    def concerns(self, change: Change) -> bool:
        """Return whether a change is likely to be meant for this window."""
        return not self.is_spent or self._is_shown(change)

    def learn(self, attempt: Attempt, frame: Frame, origin: Origin) -> Learn:
        """Return the lesson for a meaning that the person has vouched for."""
        self.is_answered = True
        return Learn(attempt, frame, Trust.TAUGHT, origin, tuple(self.tries))

    def settle(
        self, changes: list[Change], question: Question | None, knowledge: Knowledge
    ) -> tuple[list[Step], list[Frame]]:
        """Return what some manual changes teach, and any frames to choose between."""
        if self.is_answered:
            return [], []
        allowed = [
            change
            for change in changes
            if knowledge.clearance(change.frame) is not Clearance.FORBIDDEN
        ]
        if not allowed:
            wanted = [change for change in changes if not change.maybe_itself]
            unheard = wanted and not self.is_spent
            return [Say("not_allowed", wanted[0].frame)] if unheard else [], []
        if question and (answer := self._answer(allowed, question)):
            return [answer], []
        if adjusted := self._adjustment(allowed, knowledge):
            return [adjusted], []
        return self._demonstration(
            [change for change in allowed if not self._is_shown(change)], knowledge
        )

    def _answer(self, changes: list[Change], question: Question) -> Learn | None:
        answers = [
            (change, offer)
            for change in changes
            if not change.contested and (offer := question.offer_shown_by(change))
        ]
        if len(answers) != 1:
            return None
        change, offer = answers[0]
        self.shown = [change]
        lesson = self.learn(question.attempt, offer, Origin.ANSWER)
        # A device or a television may have asked and answered with nobody there.
        is_doubtful = change.maybe_itself or question.attempt.over_television
        trust = Trust.PROVISIONAL if is_doubtful else Trust.TAUGHT
        return replace(lesson, trust=trust, before=change.before)

    def _adjustment(self, changes: list[Change], knowledge: Knowledge) -> Learn | None:
        match self.shown, changes:
            case [first], [last] if (
                first.frame[TARGET] == last.frame[TARGET]
                and VALUE in last.frame
                and not (first.contested or last.contested)
                and last.maybe_itself <= first.maybe_itself
                and last.time - first.time <= _ADJUSTING_SECONDS
            ):
                self.shown = [last]
                trust = self._trust(last, knowledge)
                return self._lesson(last, trust, replaces=first.frame)
        return None

    def _demonstration(
        self, fresh: list[Change], knowledge: Knowledge
    ) -> tuple[list[Step], list[Frame]]:
        def is_firm(change: Change) -> bool:
            return self._trust(change, knowledge) is Trust.TAUGHT

        if any(map(is_firm, self.shown)):
            # A lesson that has been announced outweighs a mere coincidence.
            fresh = list(filter(is_firm, fresh))
        if not fresh:
            return [], []
        self.shown += fresh
        candidates = sorted(self.shown, key=is_firm, reverse=True)[:_MOST_CANDIDATES]
        if len(candidates) == 1 and not candidates[0].contested:
            return [self._lesson(fresh[0], self._trust(fresh[0], knowledge))], []
        return [
            self._lesson(change, Trust.PROVISIONAL, aloud=False)
            for change in candidates
            if not change.contested
        ], [change.frame for change in candidates]

    def _trust(self, change: Change, knowledge: Knowledge) -> Trust:
        rooms = {change.area_id, knowledge.area_id}
        may_be_coincidence = (
            change.maybe_itself
            or change.contested
            or (None not in rooms and len(rooms) > 1)
            or all(attempt.over_television for attempt in self.tries)
            or self.disputed not in {None, change.frame}
        )
        return Trust.PROVISIONAL if may_be_coincidence else Trust.TAUGHT

    def _lesson(
        self,
        change: Change,
        trust: Trust,
        *,
        replaces: Frame | None = None,
        aloud: bool = True,
    ) -> Learn:
        return Learn(
            self.attempt,
            change.frame,
            trust,
            self.origin,
            tuple(self.tries),
            change.before,
            replaces,
            aloud,
        )

    def _is_shown(self, change: Change) -> bool:
        return any(change.entity_ids & shown.entity_ids for shown in self.shown)
