"""What the lessons say about an utterance, and the measures that the gate weighs."""

from dataclasses import dataclass

import numpy as np

from .alignment import worst_stretch
from .example import Trust
from .phrases import ALIKE, Candidate, Phrases
from .words.decoding import Sentence

_STRANGER = 0.72
"""The nearest of many unrelated commands is this far: farther rivals add nothing."""
_USUAL_SPREAD = 0.3
_LARGEST_MARGIN = 2.5


@dataclass(frozen=True, slots=True)
class Evidence:
    """Everything taught that bears on one utterance."""

    phrases: Phrases
    sentences: list[Sentence]
    commands: int
    """How many are taught."""
    spread: float | None
    """The usual distance between this person's takes of one command."""
    word_spread: float | None
    """The same for their found words."""

    @property
    def is_familiar(self) -> bool:
        """Tell whether the sound is like some lesson, whatever it means."""
        return any(c.matches[0].distance < ALIKE for c in self.phrases.candidates)


def phrase_measures(evidence: Evidence, candidate: Candidate) -> dict[str, float]:
    """Describe how well a taught command fits."""
    phrases, nearest, distance = (
        evidence.phrases,
        candidate.matches[0],
        candidate.distance,
    )
    rivals = [other for other in phrases.candidates if other is not candidate][:4]
    distances = [min(rival.distance, _STRANGER) for rival in rivals] + [_STRANGER] * 4
    lead = min(
        [
            _STRANGER - distance,
            *(phrases.lead(candidate, rival) for rival in rivals[:3]),
        ]
    )
    covered = nearest.path.any(axis=1)
    costs = (1 - np.vecdot(candidate.expected_rows, phrases.query.rows))[covered]
    worst, length = (
        float(worst_stretch(costs)),
        float(np.log(np.clip(len(costs), 6, 60) / 15)),
    )
    stands_out = worst - float(np.median(costs))
    ends = max(costs[:2].mean(), costs[-2:].mean()) - costs.mean()
    return {
        "distance": distance,
        "distance_to_average": float(costs.mean()),
        "lead": lead,
        "narrow_lead": min(lead, 0.08),
        "rival": distances[0],
        "cohort": float(np.mean(distances[1:4])),
        "worst": worst,
        "worst_either_way": float(
            np.mean([match.worst for match in candidate.backing])
        ),
        "stands_out": stands_out,
        "stands_far_out": max(0, stands_out - 0.3),
        "ends": float(ends),
        "length": length,
        "distance_by_length": distance * length,
        "stands_out_by_length": stands_out * length,
        "chance": nearest.chance,
        "tempo": abs(float(np.log(len(costs) / len(nearest.template.rows)))),
        "lessons": float(np.log(np.clip(len(candidate.nearest(Trust.TAUGHT)), 1, 3))),
        "commands": float(np.log(np.clip(evidence.commands, 1, 20))),
        "spread": (evidence.spread or _USUAL_SPREAD) - _USUAL_SPREAD,
    }


def sentence_measures(evidence: Evidence, sentence: Sentence) -> dict[str, float]:
    """Describe how well a combination of found words fits."""
    return {
        "margin": min(sentence.margin, _LARGEST_MARGIN),
        "narrow_margin": min(sentence.margin, 0.6),
        "weakest_match": sentence.weakest_match,
        "mean_match": sentence.mean_match,
        "weakest_lead": sentence.weakest_lead,
        "support": float(np.log(min(sentence.weakest_support, 6))),
        "worst_filler": max(sentence.worst_filler, 0.4),
        "extra_rows": min(sentence.extra_rows, 15) / 10,
        "spread": (evidence.word_spread or _USUAL_SPREAD) - _USUAL_SPREAD,
    }
