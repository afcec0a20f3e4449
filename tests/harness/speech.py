"""Synthesised speech, and silence to put between it."""

import numpy as np

from scripts.devtools.demo.speech import RATE, clip

__all__ = ["clip", "silence", "spoken", "takes"]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.int16)


def spoken(samples):
    """Cut the silence from both ends."""
    loud = np.flatnonzero(np.abs(samples.astype(int)) > np.abs(samples).max() / 20)
    return samples[loud[0] : loud[-1]]


def takes(phrase):
    """The three takes to teach with, which leave the fourth to be heard."""
    return [clip(phrase, number) for number in (1, 2, 3)]
