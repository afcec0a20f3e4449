"""One person's examples, and what they say about a new sound."""

import numpy as np

from .decision import Decision, Guess, Reason, Source, Verdict
from .example import Example, Trust
from .frame import Frame
from .model import SpeechModel
from .situation import Situation
from .sound import Sound

_ACT, _ASK = 0.43, 0.52


def _distance(one: Sound, other: Sound) -> float:
    costs = 1 - one.unit_rows() @ other.unit_rows().T
    best = np.cumsum(costs[0]) + costs[0, 0]
    for row in costs[1:]:
        entered = best + row
        entered[1:] = np.minimum(entered[1:], best[:-1] + 2 * row[1:])
        along = np.cumsum(row)
        best = along + np.minimum.accumulate(entered - along)
    return float(best[-1] / sum(costs.shape))


class Recogniser:
    """Matches against stored examples, so learning and forgetting are immediate."""

    def __init__(self, model: SpeechModel) -> None:
        self.model = model
        self._examples: dict[str, Example] = {}

    def learn(self, example: Example) -> None:
        """Add an example, or replace the one with its id."""
        self._examples[example.id] = example

    def forget(self, example_id: str) -> None:
        """Remove an example, if it is there."""
        self._examples.pop(example_id, None)

    def alike(self, sound: Sound, other: Sound) -> bool:
        """Tell whether two sounds are tries at the same words."""
        return _distance(sound, other) < _ACT

    def suspects(self) -> set[str]:
        """Return the examples that sound like another command's."""
        return {
            one.id
            for one in self._examples.values()
            for other in self._examples.values()
            if one.frame != other.frame and self.alike(one.sound, other.sound)
        }

    def recognise(self, sound: Sound, situation: Situation) -> Decision:
        """Decide what a sound means."""
        del situation
        nearest: dict[Frame, dict[Trust, float]] = {}
        for example in self._examples.values():
            found = nearest.setdefault(example.frame, {})
            distance = _distance(sound, example.sound)
            found[example.trust] = min(distance, found.get(example.trust, 1))
        against = {
            frame: found.pop(Trust.AGAINST, 1) for frame, found in nearest.items()
        }
        ranked = sorted(
            ((min(found.values()), frame) for frame, found in nearest.items() if found),
            key=lambda pair: pair[0],
        )
        if not ranked:
            return Decision(Verdict.REJECT, Reason.NOTHING_TAUGHT)
        guesses = tuple(
            Guess(frame, 1 - cost, Source.PHRASE) for cost, frame in ranked[:3]
        )
        cost, frame = ranked[0]
        checks = (
            (cost > _ASK, Verdict.REJECT, Reason.UNKNOWN),
            (against[frame] < _ACT, Verdict.ASK, Reason.CORRECTED),
            (cost > _ACT, Verdict.ASK, Reason.DOUBTFUL),
            (
                len(ranked) > 1 and cost > 0.8 * ranked[1][0],
                Verdict.ASK,
                Reason.NEAR_TIE,
            ),
            (
                set(nearest[frame]) == {Trust.PROVISIONAL},
                Verdict.ASK,
                Reason.PROVISIONAL,
            ),
        )
        for failed, verdict, reason in checks:
            if failed:
                return Decision(verdict, reason, guesses)
        return Decision(Verdict.ACT, Reason.SURE, guesses)
