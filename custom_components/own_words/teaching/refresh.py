"""Which uses of a command are kept, so that it follows a changing voice."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..engine.decision import Decision, Verdict
from ..engine.example import Trust
from .lesson import Lesson, Origin


@dataclass(frozen=True, slots=True)
class RefreshRule:
    """Its methods take one command's lessons, oldest first."""

    least_confidence: float = 0.9
    most_uses: int = 5
    """Kept for each command: so many confirmed uses, and so many unconfirmed."""

    spacing_seconds: float = 60
    """A burst of uses is one moment of the voice, and often a sign of a mistake."""

    def admits(
        self, decision: Decision, lessons: Sequence[Lesson], time: float
    ) -> bool:
        """Return whether to keep a use that nobody corrected."""
        vouched = [lesson.time for lesson in lessons if lesson.trust is Trust.TAUGHT]
        refuted = [lesson.time for lesson in lessons if lesson.trust is Trust.AGAINST]
        used = [lesson.time for lesson in lessons if lesson.origin is Origin.USE]
        return (
            decision.verdict is Verdict.ACT
            and decision.guesses[0].confidence >= self.least_confidence
            and bool(vouched)
            # A command in dispute waits for a person's word.
            and max(refuted, default=0) <= max(vouched)
            and (not used or time - max(used) >= self.spacing_seconds)
        )

    def surplus(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """Return the uses to drop. What a person taught is never among them."""
        return [
            lesson
            for trust in (Trust.TAUGHT, Trust.UNCONFIRMED)
            for lesson in [
                use
                for use in lessons
                if use.origin is Origin.USE and use.trust is trust
            ][: -self.most_uses]
        ]
