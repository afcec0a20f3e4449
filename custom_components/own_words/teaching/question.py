"""A question that is waiting for its answer."""

from dataclasses import dataclass
from enum import Enum, auto

from ..engine.frame import Frame
from ..home.change import Change
from ..home.frames import ACTION, TARGET, TOGGLE, VALUE, direction
from ..home.targets import keys_in
from .steps import Attempt, Say


class Purpose(Enum):
    """Why a question was asked."""

    GUESS = auto()
    """The gate was unsure."""
    CONFIRM = auto()
    """The gate was sure, but the thing is risky."""
    ROOM = auto()
    """The words mean one device in each of several rooms, and this is none of them."""
    SUGGESTION = auto()
    """Nothing was understood, several times."""
    WHICH = auto()
    """Several things were done by hand, or one may have been for somebody else."""
    FOLLOWER = auto()
    """The same manual change has followed a command twice."""
    TOGGLE = auto()
    """The same words now mean both on and off."""


_PHRASES = {Purpose.CONFIRM: "confirm", Purpose.TOGGLE: "offer_toggle"}


@dataclass(slots=True)
class Question:
    """It is about the first offer; a no moves on to the next."""

    purpose: Purpose
    attempt: Attempt
    offers: list[Frame]
    closes: float
    repeated: bool = False

    def say(self) -> Say:
        """Return the step that asks it."""
        phrase = _PHRASES.get(self.purpose, "did_you_mean")
        return Say(phrase, self.offers[0], asks=True)

    def offer_shown_by(self, change: Change) -> Frame | None:
        """Return the offer that a manual change carries out."""
        if self.purpose not in {Purpose.GUESS, Purpose.CONFIRM, Purpose.WHICH}:
            return None
        return next((offer for offer in self.offers if _shows(change, offer)), None)


def _shows(change: Change, offer: Frame) -> bool:
    done = change.frame
    target = offer.get(TARGET, "")
    if done[TARGET] != target and done[TARGET] not in keys_in(target):
        return False
    if offer[ACTION] == TOGGLE:
        return VALUE not in done
    done = Frame(done, target=target)
    step = direction(change.before, done.get(VALUE))
    return offer == done or (step is not None and offer == Frame(done, value=step))
