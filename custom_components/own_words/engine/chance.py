"""From the measures of a guess to the chance that it is right."""

import json
from functools import cache
from pathlib import Path
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit

from .decision import Source


class Fitted(TypedDict):
    """Logistic checks that must all pass, such as "near enough" and "no odd word"."""

    weights: dict[str, list[float]]
    """By measure, one for each check."""
    biases: list[float]
    shift: float
    """In log odds. It sets how often untaught speech would act."""


@cache
def fitted() -> dict[str, Fitted]:
    """Return what scripts/fit made, for phrases and for found words."""
    return dict(json.loads(Path(__file__).with_name("gate.json").read_text("utf-8")))


def all_pass(checks: NDArray[np.float64]) -> NDArray[np.float64]:
    """Join the log odds of independent checks, along the last axis."""
    passes = np.minimum(log_expit(checks).sum(axis=-1), -1e-12)
    return np.asarray(passes - np.log(-np.expm1(passes)))


def chance(source: Source, measures: dict[str, float]) -> float:
    """Return a confidence from 0 to 1."""
    model = fitted()[source]
    weights = np.array([model["weights"][name] for name in measures])
    checks = np.fromiter(measures.values(), float) @ weights + model["biases"]
    return float(expit(all_pass(checks) + model["shift"]))
