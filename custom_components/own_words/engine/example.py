"""A lesson as the engine sees it."""

from dataclasses import dataclass
from enum import StrEnum

from .frame import Frame
from .sound import Sound


class Trust(StrEnum):
    """How the pairing of a sound and a frame is known."""

    TAUGHT = "taught"
    """A person demonstrated it or said yes to it."""

    PROVISIONAL = "provisional"
    """It may be a coincidence: alone, it leads to a question and never to an action."""

    UNCONFIRMED = "unconfirmed"
    """A sure use that nobody corrected: it follows the voice but loosens nothing."""

    AGAINST = "against"
    """A person said that this sound does not mean this frame."""


@dataclass(frozen=True, slots=True)
class Example:
    """One sound and its meaning."""

    id: str
    frame: Frame
    sound: Sound
    trust: Trust = Trust.TAUGHT
