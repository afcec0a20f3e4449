"""What the gate made of an utterance."""

from dataclasses import dataclass
from enum import StrEnum

from .frame import Frame


class Verdict(StrEnum):
    """What to do about the best guess."""

    ACT = "act"
    ASK = "ask"
    REJECT = "reject"


class Source(StrEnum):
    """The kind of evidence behind a guess."""

    PHRASE = "phrase"
    WORDS = "words"
    NAMES = "names"


class Reason(StrEnum):
    """Why the gate decided as it did."""

    SURE = "sure"
    NO_SPEECH = "no_speech"
    NOTHING_TAUGHT = "nothing_taught"
    UNKNOWN = "unknown"
    DOUBTFUL = "doubtful"
    NEAR_TIE = "near_tie"
    PROVISIONAL = "provisional"
    CORRECTED = "corrected"


@dataclass(frozen=True, slots=True)
class Guess:
    """One reading of an utterance."""

    frame: Frame
    confidence: float
    """From 0 to 1."""
    source: Source
    text: str | None = None
    """The decoded sentence, for a named command."""


@dataclass(frozen=True, slots=True)
class Decision:
    """A verdict on the first of a few guesses, which come best first."""

    verdict: Verdict
    reason: Reason
    guesses: tuple[Guess, ...] = ()

    @property
    def best(self) -> Guess | None:
        """Return the best guess, whatever the verdict."""
        return self.guesses[0] if self.guesses else None
