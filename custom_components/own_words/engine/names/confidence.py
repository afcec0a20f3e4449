"""From how sentences fit the sound to the chance that each was meant."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from .meaning import Meaning
from .search import Hypothesis

WEIGHTS = (5.87, 0.32, 1.13, 1.47, 0.32)
"""For each of a finalist's signs. The benchmark's names_tuning module fits them."""

_MISFIT_NATS = 6.0
_STEEPNESS = 1.5


@dataclass(frozen=True, slots=True)
class Finalist:
    """A whole sentence that the search found."""

    sentence: Hypothesis
    meanings: list[Meaning]

    @property
    def score(self) -> float:
        """Return its merit in nats."""
        return self.sentence.score + log_prior(self.meanings)

    @property
    def fit(self) -> float:
        """Return the decoder's own log chance for these words."""
        return sum(step.log_chance for step in self.sentence.steps)

    @property
    def keys(self) -> set[Hashable]:
        """Return what it has in common with other wordings of its meaning."""
        return {each.key for each in self.meanings}

    @property
    def ceiling(self) -> float:
        """Return the most that it can be believed, however well the rest fits.

        A sentence is one word away from its opposite: "don't turn on the heater".
        """
        regret = max(step.regret for step in self.sentence.steps)
        return float(expit(_STEEPNESS * (_MISFIT_NATS - regret)))

    @property
    def signs(self) -> tuple[float, ...]:
        """Return the evidence that these very words were said. More is better."""
        steps = self.sentence.steps
        words = [step for step in steps if step.letters]
        ending = steps[-2:] if not steps[-2].letters else steps[-1:]
        letters = sum(step.letters for step in words)
        return (
            1,
            # One word that does not fit is enough: it may be another device.
            min(step.log_chance for step in words),
            self.fit / math.sqrt(letters),
            # More speech after the sentence may change its sense.
            sum(step.log_chance for step in ending),
            # Any noise is close to some very short sentence.
            math.log(letters),
        )


def log_prior(meanings: Sequence[Meaning]) -> float:
    """Return what a sentence loses for being rare, or for suiting the house badly."""
    return math.log(sum(each.share for each in meanings)) + meanings[0].log_prior


def weigh(
    finalists: Sequence[Finalist], weights: Sequence[float] = WEIGHTS
) -> list[tuple[Meaning, float]]:
    """Pool wordings by meaning, each with its confidence, best first.

    The best meaning decides the chance that any of them was said. They then divide
    that chance by merit, so the order holds however doubtful they all are.
    """
    if not finalists:
        return []
    finalists = sorted(finalists, key=lambda each: -each.score)
    best = finalists[0]
    # Merit favours many letters, but "20%" may fit far better than "twenty percent".
    belief = max(
        float(expit(np.dot(weights, each.signs)) * each.ceiling)
        for each in finalists
        if each is best or (each.keys == best.keys and None not in best.keys)
    )
    chances = belief * softmax(
        [each.sentence.score + each.meanings[0].log_prior for each in finalists]
    )
    pooled: dict[Hashable, tuple[Meaning, float]] = {}
    # A meaning takes the wording that fits best, whatever its length.
    shared_out = zip(finalists, chances.tolist(), strict=True)
    for finalist, chance in sorted(shared_out, key=lambda pair: -pair[0].fit):
        for meaning in finalist.meanings:
            key = meaning.key or meaning.frame
            first, confidence = pooled.get(key, (meaning, 0))
            pooled[key] = first, confidence + chance * meaning.share
    return sorted(pooled.values(), key=lambda pair: -pair[1])
