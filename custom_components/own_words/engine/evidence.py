"""What the lessons say about an utterance, and the measures that the gate weighs."""

from dataclasses import dataclass

import numpy as np

from .alignment import worst_stretch
from .example import Trust
from .phrases import ALIKE, Candidate, Phrases
from .words.decoding import Sentence
from .words.lexicon import Lexicon

_STRANGER = 0.8
"""An unrelated command is about this far. It stands in for rivals that are missing."""
_FAR_RIVALS = (0.69, 0.85)
"""The range that was fitted on. Many commands with shared words lie below it."""
_USUAL_SPREAD = 0.3
_LARGEST_MARGIN = 2.5


@dataclass(frozen=True, slots=True)
class Evidence:
    """Everything taught that bears on one utterance."""

    phrases: Phrases
    sentences: list[Sentence]
    spread: float | None
    """The usual distance between this person's takes of one command."""
    lexicon: Lexicon | None

    @property
    def is_familiar(self) -> bool:
        """Tell whether the sound is like some lesson, whatever it means."""
        return any(c.matches[0].distance < ALIKE for c in self.phrases.candidates)


def _outspoken(evidence: Evidence, candidate: Candidate) -> float:
    """Return how clearly the found words, which could say a command, say another."""
    if not (evidence.lexicon and evidence.sentences):
        return 0
    best = evidence.sentences[0]
    if best.frame == candidate.frame or not evidence.lexicon.can_say(candidate.frame):
        return 0
    return float(np.clip(best.margin, 0, 1))


def phrase_measures(evidence: Evidence, candidate: Candidate) -> dict[str, float]:
    """Describe how well a taught command fits."""
    phrases, distance = evidence.phrases, candidate.distance
    rivals = [other for other in phrases.candidates if other is not candidate][:9]
    leads = [phrases.lead(candidate, rival) for rival in rivals[:3]]
    distances = [rival.distance for rival in rivals]
    cohort = sorted(distances[:4] + [_STRANGER] * 4)[1:4]
    far = np.median((distances[3:8] + [_STRANGER] * 5)[:5])
    rows = phrases.query.rows
    usual_rows = np.mean([len(match.template.rows) for match in candidate.backing])
    covered = candidate.matches[0].path.any(axis=1)
    costs = (1 - np.vecdot(candidate.expected_rows, rows))[covered]
    worst = float(worst_stretch(costs))
    length = float(np.log(np.clip(len(costs), 6, 60) / 15))
    stands_out = worst - float(np.median(costs))
    return {
        "distance": distance,
        "lead": min([_STRANGER - distance, *leads]),
        "cohort_lead": float(np.mean(cohort)) - distance,
        "rivals": float(np.log1p(len(rivals))),
        "far_rivals": float(np.clip(far, *_FAR_RIVALS)),
        "worst": worst,
        "left_unsaid": candidate.matches[0].worst - worst,
        "hurry": max(np.log(len(candidate.matches[0].template.rows) / len(costs)), 0.2),
        "drawl": max(np.log(len(costs) / usual_rows), 0.1),
        "smoothness": float(np.vecdot(rows, np.roll(rows, 1, axis=0)).mean()),
        "foreground": float(phrases.query.weights[covered].mean()),
        "stands_out": stands_out,
        "stands_out_by_length": stands_out * length,
        "length": length,
        "spread": (evidence.spread or _USUAL_SPREAD) - _USUAL_SPREAD,
        "lessons": float(np.log(np.clip(len(candidate.nearest(Trust.TAUGHT)), 1, 3))),
        "crowded": float(phrases.query.is_crowded),
        "outspoken": _outspoken(evidence, candidate),
    }


def sentence_measures(evidence: Evidence, sentence: Sentence) -> dict[str, float]:
    """Describe how well a combination of found words fits."""
    usual = evidence.lexicon.usual_distance if evidence.lexicon else None
    return {
        "margin": min(sentence.margin, _LARGEST_MARGIN),
        "narrow_margin": min(sentence.margin, 0.6),
        "weakest_match": sentence.weakest_match,
        "support": float(np.log(min(sentence.weakest_support, 6))),
        "worst_filler": max(sentence.worst_filler, 0.4),
        "extra_rows": min(sentence.extra_rows, 15) / 10,
        "spread": (usual or _USUAL_SPREAD) - _USUAL_SPREAD,
    }
