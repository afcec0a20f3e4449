"""What the house knows at the moment someone speaks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from .encoder import Encoding
from .frame import Frame


class Caution(StrEnum):
    """How sure the gate must be before it acts."""

    CAREFUL = "careful"
    BALANCED = "balanced"
    EAGER = "eager"


@dataclass(frozen=True, slots=True)
class Reading:
    """A sentence of the house's grammar that the generic model heard."""

    frame: Frame
    text: str
    confidence: float
    """The chance, from 0 to 1, that this frame is what was said.

    The readings of one utterance sum to at most 1; the rest is "something else".
    """


@dataclass(frozen=True, slots=True)
class Situation:
    """The engine calls these on its worker thread, so they read snapshots only."""

    caution: Caution = Caution.BALANCED

    is_possible: Callable[[Frame], bool] = lambda _frame: True
    """Whether the house could carry out a combination that was never taught."""

    log_prior: Callable[[Frame], float] = lambda _frame: 0.0
    """How much likelier than usual a frame is now, in nats. It only reorders ties."""

    is_risky: Callable[[Frame], bool] = lambda _frame: False
    """Whether a frame needs a stricter match."""

    are_opposite: Callable[[Frame, Frame], bool] = lambda _one, _other: False
    """Whether a near tie between two frames must always become a question."""

    read_names: Callable[[Encoding], Sequence[Reading]] | None = None
    """Decodes named commands, best first. Not called for a sure taught command."""
