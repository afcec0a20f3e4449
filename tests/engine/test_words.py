"""Never-taught combinations, spliced from real takes."""

from itertools import product

import pytest

from custom_components.own_words.engine.audio import to_floats, to_samples
from custom_components.own_words.engine.decision import Source, Verdict
from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation
from custom_components.own_words.engine.words import insight
from scripts.devtools.simulation import spliced, trimmed
from tests.recordings import take

LAMP, FAN, KETTLE, ON, OFF = "backward", "cancel", "digit", "enable", "close"


def command(target, action):
    return Frame(target=target, action=action)


@pytest.fixture
def saying(model):
    def sound(*words, number=5):
        parts = [trimmed(to_floats(take(1, word, number))) for word in words]
        return model.sound_of(to_samples(spliced(parts, 0.1)))

    return sound


@pytest.fixture
def profile(model, saying):
    recogniser = Recogniser(model)
    for number, words in enumerate([(LAMP, ON), (LAMP, OFF), (FAN, ON)], 1):
        sound = saying(*words, number=number)
        recogniser.learn(Example(" ".join(words), command(*words), sound))
    recogniser.finish_studying()
    return recogniser


def test_the_fourth_combination_needs_no_lesson(profile, saying):
    decision = profile.recognise(saying(FAN, OFF), Situation())
    assert decision.verdict is Verdict.ACT
    assert (decision.best.frame, decision.best.source) == (
        command(FAN, OFF),
        Source.WORDS,
    )


def test_what_the_house_cannot_do_is_not_offered(profile, saying):
    house = Situation(is_possible=lambda frame: frame != command(FAN, OFF))
    decision = profile.recognise(saying(FAN, OFF), house)
    assert decision.verdict is not Verdict.ACT
    assert command(FAN, OFF) not in [guess.frame for guess in decision.guesses]


@pytest.mark.parametrize("words", [(KETTLE, OFF), (FAN, "nine"), (FAN,), (OFF,)])
def test_an_unknown_or_missing_word_is_not_forced(profile, saying, words):
    assert profile.recognise(saying(*words), Situation()).verdict is not Verdict.ACT


def test_a_word_goes_with_its_last_lesson(profile, saying):
    profile.forget(f"{LAMP} {OFF}")
    decision = profile.recognise(saying(FAN, OFF), Situation())
    assert all(guess.frame["action"] != OFF for guess in decision.guesses)


def test_a_word_taught_in_one_role_works_in_the_other(model, saying):
    recogniser = Recogniser(model)
    words = [LAMP, FAN, KETTLE, ON]
    pairs = [(a, b) for a, b in product(words, words[:3]) if a != b]
    for index, (start, end) in enumerate(pairs):
        sound = saying(start, end, number=1 + index % 4)
        recogniser.learn(Example(str(index), Frame(start=start, end=end), sound))
    recogniser.finish_studying()
    decision = recogniser.recognise(saying(FAN, ON), Situation())
    assert decision.best.frame == Frame(start=FAN, end=ON)


def test_it_says_what_it_has_found_and_what_to_teach_next(profile):
    wanted = [command(*words) for words in product([LAMP, FAN, KETTLE], [ON, OFF])]
    assert {value for _, value in insight.found_words(profile)} == {LAMP, FAN, ON, OFF}
    times = insight.word_times(profile, f"{LAMP} {ON}")
    assert times["target"][1] <= times["action"][0] + 1e-3
    assert insight.untaught_combinations(profile, wanted) == [command(FAN, OFF)]
    suggestion = insight.best_next_lesson(profile, wanted)
    assert (suggestion.frame["target"], suggestion.unlocks) == (KETTLE, 2)
