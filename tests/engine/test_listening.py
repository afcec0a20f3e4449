"""The streaming path, on real takes joined with silence."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.audio import SAMPLE_RATE, to_floats, to_samples
from custom_components.own_words.engine.decision import Reason, Verdict
from custom_components.own_words.engine.endpointer import Patience, whole_steps
from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.listening import Listening, hear
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation
from custom_components.own_words.engine.voice import STEP_SECONDS
from scripts.devtools.simulation import at_level, chime, silence, spliced, trimmed
from tests.recordings import take

WORDS = ("backward", "cancel", "direction")


def saying(*words, number=4, pause=0.0):
    return spliced([trimmed(to_floats(take(1, word, number))) for word in words], pause)


def streamed(recogniser, *parts, patience=None):
    """Return what was heard, and when listening ended."""
    listening = Listening(recogniser, Situation(), patience or Patience())
    stream = whole_steps(to_samples(np.concatenate([*parts, silence(45)])))
    fed = next(n for n, step in enumerate(stream, 1) if listening.feed(step))
    return listening.finish(), fed * STEP_SECONDS


def seconds(*waves):
    return sum(map(len, waves)) / SAMPLE_RATE


def teach(recogniser, name, wave):
    sound = recogniser.model.sound_of(to_samples(wave))
    recogniser.learn(Example(str(len(recogniser.examples)), Frame(word=name), sound))


def test_silence_is_waited_out_for_ten_seconds(model):
    heard, ended = streamed(Recogniser(model))
    assert ended == pytest.approx(10, abs=0.1)
    assert heard.decision.reason is Reason.NO_SPEECH


def test_a_late_start_is_heard(taught):
    heard, _ = streamed(taught(WORDS), silence(9), saying("cancel"))
    assert heard.decision.best.frame == Frame(word="cancel")


def test_a_command_with_two_long_pauses_is_heard_whole(model):
    command = saying(*WORDS, pause=1.5)
    heard, ended = streamed(Recogniser(model), command)
    assert ended > seconds(command) + 1.5
    assert seconds(heard.samples) > seconds(command) - 0.7


def test_endless_speech_is_cut_at_its_limit(model):
    talk = saying(*WORDS * 6, pause=0.1)
    _, ended = streamed(Recogniser(model), talk, patience=Patience(speech_seconds=5))
    assert ended == pytest.approx(5.3, abs=0.3)


@pytest.mark.parametrize("seed", range(12))
def test_a_wake_chime_is_not_the_command(taught, seed):
    rung = at_level(chime(np.random.default_rng(seed)), 0.05)
    heard, _ = streamed(taught(WORDS), rung, silence(4), saying("cancel"))
    assert heard.decision.best.frame == Frame(word="cancel")
    assert seconds(heard.samples) < 2


def test_a_well_known_command_ends_early(taught):
    command = saying("cancel")
    heard, ended = streamed(taught(WORDS, (1, 2, 3)), command)
    assert heard.decision.verdict is Verdict.ACT
    assert ended < seconds(command) + 0.3


def test_a_command_that_another_continues_does_not(taught):
    recogniser = taught(WORDS, (1, 2, 3))
    teach(recogniser, "longer", saying("cancel", "enable", number=1))
    assert streamed(recogniser, saying("cancel"))[1] > 2


def test_somebody_who_pauses_is_not_cut_off(taught):
    recogniser = taught(WORDS, (1, 2, 3))
    teach(recogniser, "slow", saying("enable", "close", number=1, pause=1.5))
    heard, _ = streamed(recogniser, saying("cancel", "digit", pause=1.5))
    assert heard.decision.verdict is not Verdict.ACT


def test_the_size_of_chunks_changes_nothing(taught):
    recogniser = taught(WORDS)
    stream = to_samples(np.concatenate([saying("cancel"), silence(0.8)]))
    whole = hear(recogniser, stream, Situation())

    @settings(max_examples=6, derandomize=True, deadline=None)
    @given(st.lists(st.integers(0, len(stream)), max_size=30))
    def check(cuts):
        listening = Listening(recogniser, Situation(), Patience())
        for chunk in np.split(stream, sorted(cuts)):
            listening.feed(chunk)
        heard = listening.finish()
        assert heard.decision == whole.decision
        assert np.array_equal(heard.samples, whole.samples)

    check()


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0, np.int16),
        np.ones(1, np.int16),
        np.full(SAMPLE_RATE, 32767, np.int16),
        np.pad(np.int16([32767, -32768]), 8000),
        np.random.default_rng(0).integers(-32768, 32767, 32_000, np.int16),
    ],
    ids=["empty", "one sample", "offset", "click", "roar"],
)
def test_what_is_not_speech_is_refused(taught, samples):
    assert hear(taught(WORDS), samples, Situation()).decision.verdict is Verdict.REJECT


@pytest.mark.parametrize("gain", [0.03, 20], ids=["faint", "clipped"])
def test_the_level_does_not_matter(taught, gain):
    heard = hear(taught(WORDS), to_samples(saying("cancel") * gain), Situation())
    assert heard.decision.best.frame == Frame(word="cancel")
