"""Synthesised speech, and silence to put between it."""

import numpy as np

from scripts.devtools.demo.speech import RATE, clip

__all__ = ["clip", "silence"]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.int16)
