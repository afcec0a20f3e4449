"""The arithmetic of a transformer, in place where NumPy allows."""

from dataclasses import dataclass

import numpy as np

from .audio import Floats

WIDTH = 512
HEADS = 8
HEAD_WIDTH = WIDTH // HEADS


@dataclass(frozen=True, slots=True)
class Linear:
    """Weights of shape [inputs, outputs] and their bias."""

    weight: Floats
    bias: Floats

    def __call__(self, rows: Floats) -> Floats:
        """Map each row."""
        mapped = rows @ self.weight
        mapped += self.bias
        return mapped

    def after_norm(self, gain: Floats, shift: Floats) -> Linear:
        """Fold in the gain and shift of the layer norm that feeds this map."""
        return Linear(self.weight * gain[:, None], self.bias + shift @ self.weight)


def standardise(rows: Floats) -> Floats:
    """Apply a layer norm without its gain and shift."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    variance = np.vecdot(centred, centred)[..., None] / rows.shape[-1]
    centred *= 1 / np.sqrt(variance + 1e-5)
    return np.asarray(centred, np.float32)


def gelu(values: Floats) -> Floats:
    """Apply GELU in its tanh form, which NumPy vectorises; erf it does not."""
    gate = values * values
    gate *= 0.035677408
    gate += 0.797884561
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate


def attend(queries: Floats, keys: Floats, values: Floats) -> Floats:
    """Mix values by scaled queries; each is [..., heads, rows, HEAD_WIDTH]."""
    weights = queries @ keys.swapaxes(-1, -2)
    weights -= weights.max(axis=-1, keepdims=True)
    # Weights below this would be subnormal floats, which are very slow to multiply.
    np.maximum(weights, -60, out=weights)
    np.exp(weights, out=weights)
    mixed = weights @ values
    mixed /= weights.sum(axis=-1, keepdims=True)
    return mixed
