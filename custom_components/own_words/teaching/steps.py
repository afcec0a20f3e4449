"""What the dialogue is told, what it may ask about, and what it wants done."""

import uuid
from dataclasses import dataclass, field
from typing import Protocol

from ..engine.audio import Samples
from ..engine.decision import Decision
from ..engine.example import Trust
from ..engine.frame import Frame
from ..home.actor import Deed
from ..home.change import Change
from ..home.safety import Clearance
from .exchange import Utterance
from .lesson import Origin


@dataclass(frozen=True, slots=True)
class Attempt:
    """One thing that the person said."""

    decision: Decision
    started: float
    speech: Utterance | None
    """None if it must not become a lesson."""

    over_television: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Knowledge(Protocol):
    """What the dialogue needs to know about the person and the house."""

    @property
    def area_id(self) -> str | None:
        """Return where the person is speaking."""

    def clearance(self, frame: Frame) -> Clearance:
        """Return what must happen before a frame may be carried out."""

    def is_risky(self, frame: Frame) -> bool:
        """Return whether a frame would work a risky entity."""

    def meanings_here(self, frame: Frame) -> list[Frame]:
        """Return a frame with its room settled, or several if it cannot be."""

    def is_well_confirmed(self, frame: Frame) -> bool:
        """Return whether a person has vouched for a command time and again."""

    def is_new(self, frame: Frame) -> bool:
        """Return whether a command has hardly been taught or used."""

    def is_reversed(self, deed: Deed) -> bool:
        """Return whether everything is back as it was before a deed."""

    def is_neighbour(self, deed: Deed, change: Change) -> bool:
        """Return whether a change is to the same kind of device in the same room."""

    def suggestions(self) -> list[Frame]:
        """Return likely commands; none if the person has no way to say yes."""


@dataclass(frozen=True, slots=True)
class Say:
    """Say a reply, which may be about a frame."""

    key: str
    frame: Frame | None = None
    asks: bool = False
    failed: bool = False
    text: str = ""
    """Assist's own words, which take the place of ours."""


@dataclass(frozen=True, slots=True)
class Perform:
    """Carry out a frame, and tell the dialogue what came of it."""

    frame: Frame
    meant: Frame
    """The frame as the lessons have it, before its room was settled."""
    attempt: Attempt
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Undo:
    """Take a deed back."""

    deed: Deed


@dataclass(frozen=True, slots=True)
class Halt:
    """Stop whatever we set moving."""


@dataclass(frozen=True, slots=True)
class CallCarer:
    """Run the household's action."""


@dataclass(frozen=True, slots=True)
class Refer:
    """Hand speech that we do not understand to the household's usual assistant."""

    samples: Samples = field(repr=False)
    otherwise: Say


@dataclass(frozen=True, slots=True)
class Learn:
    """Make a lesson of an attempt, and of other tries that sound like it."""

    attempt: Attempt
    frame: Frame
    trust: Trust
    origin: Origin
    tries: tuple[Attempt, ...] = ()
    before: str | None = None
    replaces: Frame | None = None
    """What this attempt was taken to mean a moment ago."""
    aloud: bool = True


@dataclass(frozen=True, slots=True)
class Refute:
    """Record that an attempt did not mean a frame."""

    attempt: Attempt
    frame: Frame


@dataclass(frozen=True, slots=True)
class Refresh:
    """Keep a use that nobody corrected, if the rule admits it."""

    attempt: Attempt
    frame: Frame


@dataclass(frozen=True, slots=True)
class MakeToggle:
    """Let the words of an attempt switch their device both ways."""

    attempt: Attempt
    frame: Frame


type LessonStep = Learn | Refute | Refresh | MakeToggle
type Step = Say | Perform | Undo | Halt | CallCarer | Refer | LessonStep
