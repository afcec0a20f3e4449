"""Fits engine/projection.npz."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats
from custom_components.own_words.engine.projection import Kind

from .material import Encoded
from .scenes import NOBODY, TELEVISION
from .sources import Take

_WIDTH = 192
_HIDDEN = 64
_EPOCHS = 6
_SHRINKAGE = 0.07
_SAME_SOUND_SECONDS = 0.03
_PAIRS = 100_000


def _projection(inputs: Floats, sounds: np.ndarray, rng: np.random.Generator) -> Floats:
    """Keep the directions that differ most between sounds and least between copies."""
    spoken = rng.permutation(np.flatnonzero(sounds >= 0))
    order = spoken[np.argsort(sounds[spoken], kind="stable")]
    # Neighbouring rows of one scene are no second copy.
    usable = (np.diff(sounds[order]) == 0) & (np.abs(np.diff(order)) > 2)  # noqa: PLR2004
    chosen = rng.permutation(np.flatnonzero(usable))[:_PAIRS]
    one = inputs[order[chosen]]
    difference = inputs[order[chosen + 1]] - one
    within = difference.T @ difference / (2 * len(one)) + _SHRINKAGE * np.eye(
        one.shape[1]
    )
    return np.asarray(eigh(one.T @ one / len(one), within)[1][:, -_WIDTH:], np.float32)


def fit_projection(
    scenes: Sequence[Encoded], takes: Sequence[Take]
) -> dict[str, np.ndarray]:
    """Fit the linear map to rows, and the classifier of what a row holds."""
    inputs = np.concatenate([scene.inputs for scene in scenes], dtype=np.float32)
    origin = np.concatenate([scene.origin for scene in scenes])
    progress = np.concatenate([scene.progress for scene in scenes])
    mean, spread = inputs[::10].mean(axis=0), inputs[::10].std(axis=0)
    inputs -= mean
    inputs /= spread

    seconds = (
        progress * np.array([len(take.wave) / SAMPLE_RATE for take in takes])[origin]
    )
    sounds = origin * 10_000 + (seconds / _SAME_SOUND_SECONDS).astype(int) * (
        origin >= 0
    )
    projection = _projection(inputs, sounds, np.random.default_rng(0))

    kinds = np.select(
        [origin == NOBODY, origin == TELEVISION],
        [Kind.NOISE, Kind.BACKGROUND_TALK],
        Kind.PERSON,
    )
    classifier = MLPClassifier(
        (_HIDDEN,), alpha=0.03, batch_size=512, max_iter=_EPOCHS, random_state=0
    )
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        classifier.fit(inputs, kinds)
    return {
        "mean": mean,
        "spread": spread,
        "projection": projection.astype(np.float16),
        "hidden": classifier.coefs_[0].astype(np.float16),
        "hidden_bias": classifier.intercepts_[0],
        "kinds": classifier.coefs_[1],
        "kinds_bias": classifier.intercepts_[1],
    }
