"""Fits engine/gate.json."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logit

from custom_components.own_words.engine.chance import Fitted, all_pass
from custom_components.own_words.engine.decision import Source
from custom_components.own_words.engine.evidence import (
    phrase_measures,
    sentence_measures,
)
from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.gate import ACT_CONFIDENCE
from custom_components.own_words.engine.model import SpeechModel
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Caution, Situation

from .episodes import Episode

_SHRINKAGE = 3e-4
_SINGLE_LESSON_CAUTION = 1.6
_CHECKS = {Source.PHRASE: 2, Source.WORDS: 1}
_UNTAUGHT_ACTS = {Source.PHRASE: 0.0075, Source.WORDS: 0.018}
"""The share of untaught tries that may act on the balanced setting."""


@dataclass(frozen=True, slots=True)
class Trial:
    """The best guess of one kind of evidence at one try."""

    source: Source
    family: str
    is_known: bool
    is_right: bool
    measures: dict[str, float]


def trials(episode: Episode, model: SpeechModel) -> Iterator[Trial]:
    """Teach an episode to the product's recogniser, and let it hear the tries."""
    recogniser = Recogniser(model)
    for number, lesson in enumerate(episode.lessons):
        recogniser.learn(Example(str(number), lesson.frame, lesson.sound))
    recogniser.finish_studying()
    frames = {lesson.frame for lesson in episode.lessons}
    values = {word for frame in frames for word in frame.items()}
    for said in episode.tries:
        evidence = recogniser.evidence(said.sound, Situation())
        best = evidence.phrases.candidates[0]
        known, right = said.frame in frames, best.frame == said.frame
        yield Trial(
            Source.PHRASE, episode.family, known, right, phrase_measures(evidence, best)
        )
        for sentence in evidence.sentences[:1]:
            known, right = said.frame.items() <= values, sentence.frame == said.frame
            measures = sentence_measures(evidence, sentence)
            yield Trial(Source.WORDS, episode.family, known, right, measures)


def _report(chosen: Sequence[Trial], acts: np.ndarray) -> None:
    families = defaultdict(list)
    for trial, acted in zip(chosen, acts, strict=True):
        families[trial.family].append((trial.is_known, trial.is_right, acted))
    for family, rows in sorted(families.items()):
        known, right, acted = np.array(rows).T
        print(
            f"  {family:36} acts rightly {(acted & right).sum():4}/{known.sum():<4}"
            f" wrongly {(acted & known & ~right).sum():2}"
            f"  untaught act {(acted & ~known).sum():3}/{(~known).sum()}"
        )


def _fit_checks(
    measures: np.ndarray, is_right: np.ndarray, weights: np.ndarray, count: int
) -> np.ndarray:
    """Return [measure, check] by maximum likelihood. The last row holds the biases."""
    inputs = np.column_stack([measures, np.ones(len(measures))])

    def loss(flat: np.ndarray) -> float:
        checks = flat.reshape(-1, count)
        odds = all_pass(inputs @ checks)
        fit = weights @ log_expit(np.where(is_right, odds, -odds))
        return float(_SHRINKAGE * np.square(checks[:-1]).sum() - fit)

    start = np.random.default_rng(0).normal(0, 0.3, inputs.shape[1] * count)
    return minimize(loss, start, method="L-BFGS-B").x.reshape(-1, count)


def fit_gate(every: Sequence[Trial], source: Source) -> Fitted:
    """Weigh the measures, then shift them by how often untaught speech would act."""
    chosen = [trial for trial in every if trial.source is source]
    measures = np.array([list(trial.measures.values()) for trial in chosen])
    mean, spread = measures.mean(axis=0), measures.std(axis=0)
    # A large family counts for more than a small one, but not in proportion.
    sizes = Counter(trial.family.split()[0] for trial in chosen)
    weights = np.array([sizes[trial.family.split()[0]] ** -0.5 for trial in chosen])
    is_right = np.array([trial.is_right for trial in chosen])
    # With one lesson, a question is worth more: its answer is the second.
    is_single = np.array([trial.measures.get("lessons") == 0 for trial in chosen])
    weights[is_single & ~is_right] *= _SINGLE_LESSON_CAUTION
    checks = _fit_checks(
        (measures - mean) / spread, is_right, weights / weights.sum(), _CHECKS[source]
    )
    coefficients = checks[:-1] / spread[:, None]
    biases = checks[-1] - mean @ coefficients
    scores = all_pass(measures @ coefficients + biases)
    untaught = scores[[not trial.is_known for trial in chosen]]
    threshold = np.quantile(untaught, 1 - _UNTAUGHT_ACTS[source])
    print(source)
    _report(chosen, scores > threshold)
    rounded = coefficients.round(4).tolist()
    return Fitted(
        weights=dict(zip(chosen[0].measures, rounded, strict=True)),
        biases=biases.round(4).tolist(),
        shift=round(float(logit(ACT_CONFIDENCE[Caution.BALANCED]) - threshold), 4),
    )
