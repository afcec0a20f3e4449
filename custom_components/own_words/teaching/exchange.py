"""What passes between a profile and its doors."""

import uuid
from dataclasses import dataclass, field
from enum import StrEnum

from homeassistant.core import Context

from ..engine.audio import Samples
from ..engine.decision import Decision
from ..engine.frame import Frame
from ..engine.sound import Sound


@dataclass(frozen=True, slots=True, eq=False)
class Utterance:
    """One stretch of listening. It lives in memory only."""

    transcript: str
    """Readable, never empty, and never a guess that has still to be confirmed."""

    frame: Frame | None
    """The meaning, only if it may be carried out with no question."""

    decision: Decision
    samples: Samples
    sound: Sound | None
    """None when nobody spoke."""

    started: float
    """When listening began, in seconds since the epoch."""

    overheard: frozenset[str] = frozenset()
    """Satellites that were speaking meanwhile and may be in the recording."""

    ready: bool = True
    """False when the model was not there to listen."""

    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __repr__(self) -> str:
        # Keeps speech out of any log line or traceback.
        return f"Utterance({self.decision.verdict})"


@dataclass(frozen=True, slots=True)
class Caller:
    """Who Home Assistant says is asking."""

    context: Context
    satellite_id: str | None = None
    device_id: str | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """What to say back."""

    text: str
    expects_answer: bool = False
    failed: bool = False
    """Whether the speech was not understood, or its command not carried out."""


class Kind(StrEnum):
    """The kinds of thing that happen to a profile."""

    HEARD = "heard"
    ACTED = "acted"
    ASKED = "asked"
    CORRECTED = "corrected"
    LEARNED = "learned"


@dataclass(frozen=True, slots=True)
class Happening:
    """One thing that happened."""

    kind: Kind
    text: str
    """The command in words; for HEARD, the transcript."""

    frame: Frame | None
    satellite_id: str | None
    context: Context | None
    utterance: Utterance | None = None
    """The speech behind it. Never put this on the event bus."""


class Problem(StrEnum):
    """Something that an administrator has to repair."""

    MODEL_UNUSABLE = "model_unusable"
    LESSONS_DAMAGED = "lessons_damaged"
    CANNOT_SAVE = "cannot_save"
    DEVICE_GONE = "device_gone"
