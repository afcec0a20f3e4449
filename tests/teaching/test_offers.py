"""The dialogue with the generic model's guesses, which must not become a nuisance."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.decision import (
    Decision,
    Guess,
    Reason,
    Source,
    Verdict,
)
from custom_components.own_words.engine.example import Trust
from custom_components.own_words.home.actor import Deed
from custom_components.own_words.home.frames import NO, YES, sentence
from custom_components.own_words.teaching.offers import worth_asking
from custom_components.own_words.teaching.steps import Attempt, Learn, Perform, Say
from tests.teaching.test_dialogue import (
    DIM,
    FAN_ON,
    GAS,
    LAMP_OFF,
    LAMP_ON,
    UNLOCK,
    Run,
)

HELLO = sentence("hello")


def named(*pairs, verdict=Verdict.ASK, reason=Reason.DOUBTFUL):
    guesses = tuple(Guess(frame, chance, Source.NAMES) for frame, chance in pairs)
    return Decision(verdict, reason, guesses)


def hear(run, decision):
    run.now += 1
    attempt = Attempt(decision, run.now, speech=object())
    return attempt, run.dialogue.heard(attempt, run.now)


def lessons_from_a_switch(run):
    run.switch(DIM)
    steps = run.dialogue.tick(run.now + 4)
    return [(s.attempt, s.frame, s.trust) for s in steps if isinstance(s, Learn)]


@pytest.mark.parametrize(
    ("decision", "offered"),
    [
        (named((LAMP_ON, 0.4), (FAN_ON, 0.05)), []),
        (named((LAMP_ON, 0.8), (FAN_ON, 0.01)), [LAMP_ON]),
        (named((LAMP_ON, 0.45), (LAMP_OFF, 0.4)), [LAMP_ON, LAMP_OFF]),
        (named((LAMP_ON, 0.8), reason=Reason.CORRECTED), []),
        (named((FAN_ON, 0.001), (LAMP_ON, 0.8)), []),
        (named((FAN_ON, 0.001), (LAMP_ON, 0.99)), [LAMP_ON]),
        (named((LAMP_ON, 0.99), reason=Reason.CORRECTED), [LAMP_ON]),
    ],
)
def test_only_likely_names_are_asked_about(decision, offered):
    assert [guess.frame for guess in worth_asking(decision)] == offered


@settings(derandomize=True)
@given(
    st.sampled_from([LAMP_ON, UNLOCK, GAS, HELLO, YES, NO]),
    st.floats(0, 0.89),
    st.sampled_from([Verdict.ASK, Verdict.REJECT]),
)
def test_a_switch_teaches_whatever_the_names_guessed(frame, chance, verdict):
    run = Run()
    attempt, _ = hear(run, named((frame, chance), verdict=verdict))
    assert lessons_from_a_switch(run) == [(attempt, DIM, Trust.TAUGHT)]


def test_a_mumbled_plain_no_does_not_take_the_place_of_the_command():
    run = Run()
    attempt, _ = hear(run, named((LAMP_ON, 0.6)))
    hear(run, named((NO, 0.2), verdict=Verdict.REJECT))
    assert lessons_from_a_switch(run) == [(attempt, DIM, Trust.TAUGHT)]


@pytest.mark.parametrize(("chance", "count"), [(0.92, 1), (0.99, 0)])
def test_words_half_taken_for_small_talk_can_still_be_taught(chance, count):
    run = Run()
    _, (step,) = hear(run, named((HELLO, chance), verdict=Verdict.ACT))
    run.dialogue.acted(step, Deed(HELLO, frozenset()), run.now)
    assert len(lessons_from_a_switch(run)) == count


@pytest.mark.parametrize(("frame", "acts"), [(LAMP_ON, True), (UNLOCK, False)])
def test_a_plain_yes_confirms_nothing_risky(frame, acts):
    run = Run()
    hear(run, named((frame, 0.8)))
    _, steps = hear(run, named((YES, 0.99), verdict=Verdict.ACT))
    assert any(isinstance(step, Perform) for step in steps) is acts
    assert (Say("needs_own_yes", failed=True) in steps) is not acts
