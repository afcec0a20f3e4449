"""The two classical learners that the product is compared with."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.fft import dct
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from custom_components.own_words.engine.alignment import align
from custom_components.own_words.engine.audio import Floats
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.sound import unit
from custom_components.own_words.engine.spectrogram import log_mel
from scripts.devtools.simulation import trimmed

from .bench import Lessons

_CEPSTRA = 13
_GAUSSIANS = 100
_KEPT_POSTERIORS = 3
_LAGS = (2, 5, 10)
_FILLER_SHARE = 0.2
_UPDATES = 40
_TINY = 1e-9


def mfcc(wave: Floats) -> Floats:
    """Return cepstra and their two derivatives every 10 ms, for the spoken part."""
    cepstra = dct(log_mel(np.pad(trimmed(wave), 800)), norm="ortho")[:, :_CEPSTRA]
    slope = np.gradient(cepstra, axis=0)
    joined = np.hstack(
        [cepstra - cepstra.mean(axis=0), slope, np.gradient(slope, axis=0)]
    )
    return np.asarray(joined, np.float32)


class MfccDtw:
    """A command scores the mean of its two nearest lessons."""

    def __init__(self, lessons: Lessons) -> None:
        features = [mfcc(wave)[::2] for wave, _ in lessons]
        self._spread = np.concatenate(features).std(axis=0)
        self._rows = [unit(rows / self._spread) for rows in features]
        self._frames = list(dict.fromkeys(frame for _, frame in lessons))
        self._labels = np.array([self._frames.index(frame) for _, frame in lessons])

    def guess(self, wave: Floats) -> tuple[Frame, float]:
        """Return the best command, and its distance over that of the next three."""
        rows = unit(mfcc(wave)[::2] / self._spread)
        costs = align(rows, np.ones(len(rows), np.float32), self._rows).mean
        scores = np.array(
            [
                np.sort(costs[self._labels == k])[:2].mean()
                for k in range(len(self._frames))
            ]
        )
        best, *others = np.argsort(scores)[:4]
        return self._frames[best], float(
            scores[best] / (scores[others].mean() if others else 1)
        )


class HacNmf:
    """Histograms of acoustic co-occurrence, factorised together with rows of labels."""

    def __init__(self, lessons: Lessons) -> None:
        features = [mfcc(wave) for wave, _ in lessons]
        self._mixture = GaussianMixture(
            _GAUSSIANS, covariance_type="diag", max_iter=20, random_state=0
        )
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            self._mixture.fit(np.concatenate(features).astype(float))
        self._words = sorted({word for _, frame in lessons for word in frame.items()})
        labels = np.array(
            [[word in frame.items() for _, frame in lessons] for word in self._words]
        )
        histograms = np.stack([self._histogram(rows) for rows in features], axis=1)
        self._seen = histograms.max(axis=1) > 1e-3  # noqa: PLR2004
        scale = histograms.sum() / labels.sum()
        data = np.vstack([labels * scale, histograms[self._seen]], dtype=np.float32)

        rng, words = np.random.default_rng(0), len(self._words)
        fillers = round(_FILLER_SHARE * words)
        bases = rng.random((len(data), words + fillers), np.float32) / len(data)
        bases[:words] = np.eye(words, words + fillers) / 2 + 1e-4
        gains = np.vstack(
            [labels + 1e-4, rng.random((fillers, len(lessons)))], dtype=np.float32
        )
        for _ in range(_UPDATES):
            bases *= (
                data / (bases @ gains + _TINY) @ gains.T / (gains.sum(axis=1) + _TINY)
            )
            bases /= bases.sum(axis=0)
            gains *= bases.T @ (data / (bases @ gains + _TINY))
        self._label_bases, self._sound_bases = bases[:words], bases[words:]

    def _histogram(self, rows: Floats) -> Floats:
        posteriors = self._mixture.predict_proba(rows)
        posteriors[posteriors < np.sort(posteriors)[:, [-_KEPT_POSTERIORS]]] = 0
        counts = [posteriors[:-lag].T @ posteriors[lag:] for lag in _LAGS]
        return np.asarray(np.ravel(counts), np.float32)

    def guesses(self, waves: Sequence[Floats]) -> list[Frame]:
        """Return, for each wave, the most active value of each slot."""
        data = np.stack(
            [self._histogram(mfcc(wave))[self._seen] for wave in waves], axis=1
        )
        bases = self._sound_bases
        gains = np.ones((bases.shape[1], len(waves)), np.float32)
        for _ in range(_UPDATES):
            gains *= (
                bases.T
                @ (data / (bases @ gains + _TINY))
                / (bases.sum(axis=0)[:, None] + _TINY)
            )
        activations = (self._label_bases @ gains).T
        return [
            Frame(dict(self._words[k] for k in np.argsort(row))) for row in activations
        ]
