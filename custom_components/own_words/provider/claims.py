"""Ties a transcript, and then a token, back to the utterance behind it.

Home Assistant sends the audio and the transcript on separate connections with no
id in common, so the text and the client's address are all there is to go by.
"""

import secrets
from dataclasses import dataclass

from ..engine.frame import Frame
from ..expiring import Expiring
from ..teaching.exchange import Utterance
from . import limits


@dataclass(slots=True)
class Claim:
    """An utterance whose transcript has gone out."""

    utterance: Utterance
    address: str
    frame: Frame | None
    """What passed the gate, unless a twin of this utterance meant something else."""
    has_twin: bool = False
    """Whether another in flight had the same transcript, so that neither may teach."""


class Claims:
    """The utterances in flight for one group of clients."""

    def __init__(self) -> None:
        bounds = (limits.CLAIM_SECONDS, limits.WAITING_UTTERANCES)
        self._transcribed: Expiring[str, Claim] = Expiring(*bounds)
        self._recognised: Expiring[str, Claim] = Expiring(*bounds)

    def add(self, utterance: Utterance, address: str) -> None:
        """Note that a client is being sent this utterance's transcript."""
        claim = Claim(utterance, address, utterance.frame)
        if twins := list(self._matching(utterance.transcript, address).values()):
            agree = all(twin.frame == claim.frame for twin in twins)
            for twin in (*twins, claim):
                twin.has_twin = True
                twin.frame = twin.frame if agree else None
        self._transcribed.put(secrets.token_urlsafe(), claim)

    def recognise(self, text: str, address: str) -> tuple[str, Claim] | None:
        """Exchange a transcript, once, for a token and what it stands for."""
        # The newest first: one that nobody asks for must be the one left to expire.
        for token, claim in reversed(self._matching(text, address).items()):
            self._transcribed.pop(token)
            self._recognised.put(token, claim)
            return token, claim
        return None

    def redeem(self, token: str) -> Claim | None:
        """Exchange a token, once, for its utterance."""
        return self._recognised.pop(token)

    def clear(self) -> None:
        """Forget every utterance."""
        self._transcribed.clear()
        self._recognised.clear()

    def _matching(self, text: str, address: str) -> dict[str, Claim]:
        return {
            token: claim
            for token, claim in self._transcribed.items()
            if (claim.utterance.transcript, claim.address) == (text, address)
        }
