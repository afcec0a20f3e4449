import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.audio import to_floats, to_samples
from custom_components.own_words.engine.endpointer import endpointed
from custom_components.own_words.engine.example import Example, Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.wake.detector import (
    ENCODED_PER_SECOND,
    Detector,
    finished,
)
from custom_components.own_words.engine.wake.name import Name
from scripts.devtools.simulation import at_speed
from tests.harness.speech import clip, silence, spoken, takes
from tests.recordings import take

NAME = spoken(clip("time_to_read", 4))
COMMAND = spoken(clip("fan_on", 4))


def taught(model, recordings):
    return [Example("", Frame(), model.sound_of(samples)) for samples in recordings]


@pytest.fixture(scope="module")
def names(model):
    return {"reader": Name(taught(model, takes("time_to_read")))}


def detect(model, names, *parts, size=2048):
    """Return the first detection, and all the audio that a command would get."""
    stream, detector = np.concatenate([silence(0.5), *parts]), Detector(model)
    for start in range(0, len(stream), size):
        if found := finished(detector.feed(stream[start : start + size], names)):
            return found, np.concatenate([found.rest, stream[start + size :]])
    return None, None


@settings(max_examples=6, deadline=None, derandomize=True)
@given(size=st.integers(100, 60_000), pause=st.sampled_from([0, 0.1, 0.5, 3]))
def test_the_command_is_handed_on_whole_however_it_is_cut(model, names, size, pause):
    after = np.concatenate([silence(pause), COMMAND, silence(1)])

    _found, rest = detect(model, names, NAME, after, size=size)

    assert rest.tobytes().endswith(after[len(silence(pause)) :].tobytes())
    assert len(rest) < len(after) + 3200


def test_no_scrap_of_the_name_is_left_to_pass_for_a_command(model, names):
    _found, rest = detect(model, names, NAME, silence(2))

    assert not endpointed(rest).has_speech


def test_it_is_found_amid_talk_and_after_the_oldest_audio_is_forgotten(model, names):
    talk = spoken(clip("unrelated", 1))

    found, rest = detect(model, names, silence(25), talk, NAME, COMMAND, silence(1))

    assert len(found.samples) < len(NAME) + 6400
    assert COMMAND.tobytes() in rest.tobytes()


def test_a_slow_try_wakes_it(model, names):
    slow = to_samples(at_speed(to_floats(NAME), 0.6))

    assert detect(model, names, slow, silence(1))[0]


def test_a_real_two_word_name_needs_both_words_and_may_have_a_pause(model):
    def words(number, *said, pause=0.1):
        parts = [(spoken(take(1, word, number)), silence(pause)) for word in said]
        return np.concatenate([*sum(parts, ()), silence(0.5)])

    name = ("backward", "enter")
    names = {0: Name(taught(model, [words(number, *name) for number in (1, 2, 3)]))}

    assert detect(model, names, words(4, *name))[0]
    assert detect(model, names, words(5, *name, pause=1))[0]
    assert not detect(model, names, words(4, "backward"))[0]
    assert not detect(model, names, words(4, "enter", "backward", "digit"))[0]


def test_it_tells_whose_name_it_was(model, names):
    both = names | {"traveller": Name(taught(model, takes("unrelated")))}

    assert detect(model, both, NAME, silence(1))[0].key == "reader"
    assert detect(model, both, clip("unrelated", 4), silence(1))[0].key == "traveller"
    assert not detect(model, both, COMMAND, clip("lamp_off", 1), silence(1))[0]


def test_a_mark_against_stops_that_sound_and_not_the_name(model):
    examples = taught(model, takes("turn_on_the_desk_lamp")[:2])
    echo = to_samples(at_speed(to_floats(clip("turn_on_the_desk_lamp", 3)), 1.4))
    found, _rest = detect(model, {0: Name(examples)}, echo, silence(1))

    names = {0: Name([*examples, Example("", Frame(), found.sound, Trust.AGAINST)])}

    assert not detect(model, names, echo, silence(1))[0]
    assert detect(model, names, clip("turn_on_the_desk_lamp", 1), silence(1))[0]


def test_silence_is_never_encoded_and_takes_no_more_memory_as_it_goes_on(model, names):
    detector, sizes = Detector(model), []
    tracemalloc.start()
    with patch.object(model.encoder, "encode") as encode:
        for _ in range(3):
            finished(detector.feed(silence(30), names))
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()

    encode.assert_not_called()
    assert sizes[2] - sizes[1] < 100_000


def test_choppy_talk_cannot_raise_the_work_past_its_bound(model):
    long_name = np.concatenate([clip("unrelated", 1), clip("unrelated", 2)])
    names = {0: Name(taught(model, [long_name]))}
    word = np.concatenate([spoken(clip("no", 1)), silence(0.45)])
    stream, encoded = np.tile(word, 24), []

    def encode(wave, real=model.encoder.encode):
        encoded.append(len(wave))
        return real(wave)

    with patch.object(model.encoder, "encode", encode):
        finished(Detector(model).feed(stream, names))

    saved_and_last_look = len(silence(30)) + max(encoded)
    assert sum(encoded) <= ENCODED_PER_SECOND * len(stream) + saved_and_last_look
