from functools import cache

import pytest

from custom_components.own_words.engine.example import Example, Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.recogniser import Recogniser
from tests.recordings import take


@pytest.fixture(scope="session")
def said(model):
    """The sound of one speaker's take of a word."""
    return cache(lambda word, number: model.sound_of(take(1, word, number)))


@pytest.fixture
def taught(model, said):
    """Makes a profile that knows some words."""

    def profile(words, numbers=(1,), trust=Trust.TAUGHT):
        recogniser = Recogniser(model)
        for word in words:
            for number in numbers:
                frame, sound = Frame(word=word), said(word, number)
                recogniser.learn(Example(f"{word}{number}", frame, sound, trust))
        recogniser.finish_studying()
        return recogniser

    return profile
