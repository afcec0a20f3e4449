"""The dialogue with one person at one satellite, as a plain state machine.

It reads no clock and touches nothing: it is told what happened, and returns steps.
"""

from dataclasses import replace
from enum import IntEnum

from ..home.actor import Deed
from ..home.change import Change, net_changes
from ..home.frames import TARGET
from .aftermath import Aftermath, Finding, Followers
from .lesson import Origin
from .question import Purpose
from .settings import Settings
from .standing import Standing
from .steps import Attempt, Knowledge, Learn, Perform, Refresh, Refute, Say, Step, Undo
from .turns import Turn
from .window import Window

SETTLE_SECONDS = 3
"""How long the switches must rest before their final state counts."""

_TRAVEL_SECONDS = 120
_MOST_PENDING = 200


class Interest(IntEnum):
    """How strong a claim a dialogue has on a manual change."""

    NONE = 0
    SLIGHT = 1
    KEEN = 2


class Dialogue(Standing):
    """Moves on with speech, with our deeds, with manual changes and with time."""

    def __init__(
        self, knowledge: Knowledge, settings: Settings, followers: Followers
    ) -> None:
        super().__init__(settings)
        self._knowledge = knowledge
        self._followers = followers

    @property
    def deadline(self) -> float | None:
        """Return when tick is next due."""
        if self.pending:
            return self._settles()
        correctable = self.last if self.last and self.last.attempt.speech else None
        waiting = (self.phase, self.question, correctable)
        return min((one.closes for one in waiting if one), default=None)

    def heard(self, attempt: Attempt, now: float) -> list[Step]:
        """Take an utterance."""
        overdue = self.settle(now) + self.tick(attempt.started)
        return overdue + Turn(self, self._knowledge, now).take(attempt)

    def acted(self, step: Perform, deed: Deed, now: float) -> None:
        """Take the outcome of a Perform step."""
        self.pending = []
        self.phase = self.last = Aftermath(
            step.attempt,
            step.meant,
            deed,
            opens=now,
            closes=now + self.settings.correct_seconds,
            was_confirmed=step.confirmed,
            is_well_confirmed=self._knowledge.is_well_confirmed(step.meant),
        )

    def interest(self, change: Change) -> Interest:
        """Return this dialogue's claim on a manual change."""
        phase = self.phase
        if phase is None or phase.attempt.speech is None:
            return Interest.NONE
        if any(change.frame[TARGET] == other.frame[TARGET] for other in self.pending):
            return Interest.KEEN
        began = change.time if change.began is None else change.began
        if not phase.opens <= began <= phase.closes or (
            isinstance(phase, Aftermath) and change.maybe_itself
        ):
            return Interest.NONE
        return Interest.KEEN if phase.concerns(change) else Interest.SLIGHT

    def changed(self, change: Change) -> None:
        """Take a manual change. It counts once the switches have come to rest."""
        if self.interest(change) is Interest.NONE or (
            change.contested and isinstance(self.phase, Aftermath)
        ):
            return
        if len(self.pending) >= _MOST_PENDING:
            self.pending = net_changes(self.pending)[: _MOST_PENDING // 2]
        self.pending.append(change)

    def tick(self, now: float) -> list[Step]:
        """Let time pass."""
        if self.pending and now < self._settles():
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
        changes, self.pending = net_changes(self.pending), []
        if changes and isinstance(self.phase, Window):
            return self._demonstrated(self.phase, changes, now)
        if changes and isinstance(self.phase, Aftermath):
            return self._followed(self.phase, changes, now)
        return []

    def _settles(self) -> float:
        # A device that chatters by itself must not put a lesson off for ever.
        settles = max(
            change.time + (_TRAVEL_SECONDS if change.moving else SETTLE_SECONDS)
            for change in net_changes(self.pending) or self.pending
        )
        return min(settles, self.phase.closes + _TRAVEL_SECONDS if self.phase else 0)

    def _demonstrated(
        self, window: Window, changes: list[Change], now: float
    ) -> list[Step]:
        steps, choices = window.settle(changes, self.question, self._knowledge)
        if choices:
            return [*steps, self.ask(Purpose.WHICH, window.attempt, choices, now)]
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
            return [self.ask(Purpose.FOLLOWER, last.attempt, [meant[0].frame], now)]
        steps: list[Step] = [Undo(last.deed)] if finding is Finding.OTHER_DEVICE else []
        if finding is Finding.DEMONSTRATED:
            window = self.reopen(last, Origin.DEMONSTRATION, now)
        else:
            window = self.reopen(last, Origin.CORRECTION, now)
            steps.append(Refute(last.attempt, last.meant))
        if meant:
            return steps + self._demonstrated(window, meant, now)
        return [*steps, Say("sorry")]
