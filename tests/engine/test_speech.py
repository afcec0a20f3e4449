import numpy as np

from custom_components.own_words.engine.endpointer import Endpointer, Patience
from custom_components.own_words.engine.speech import audible_steps

QUIET, FAINT, SURE = (-60, 0.0), (-20, 0.15), (-22, 0.9)
BANG = (-20, 0.01)


def audible(*stretches):
    """Take runs of steps, each with its level and Silero's opinion."""
    stream = Endpointer(Patience())
    for (level, chance), count in stretches:
        stream.levels += [level] * count
        stream.chances += [chance] * count
        stream.speech += [chance > 0.5] * count
    return np.flatnonzero(audible_steps(stream)).tolist()


def test_a_loud_opening_that_silero_doubts_is_kept():
    # Without it, "turn off lights in the office" reads as "light on the office".
    kept = audible((QUIET, 20), (FAINT, 10), (QUIET, 10), (SURE, 20), (QUIET, 20))

    assert kept == [*range(20, 30), *range(40, 60)]


def test_a_bang_and_a_murmur_long_before_are_left_out():
    kept = audible((FAINT, 10), (QUIET, 70), (BANG, 5), (QUIET, 15), (SURE, 20))

    assert kept == [*range(100, 120)]
