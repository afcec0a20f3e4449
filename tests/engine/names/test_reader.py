"""The real model, on synthesised and recorded speech."""

import pytest

from scripts.devtools.voices import espeak
from tests.recordings import recording, take

ACTS = 0.9


@pytest.fixture
def read(reader, encode):
    def read(speech, area=None):
        samples = espeak(speech) if isinstance(speech, str) else speech
        readings = reader.read(encode(samples), area)
        confidences = [reading.confidence for reading in readings]
        assert sum(confidences) <= 1
        assert confidences == sorted(confidences, reverse=True)
        return readings

    return read


@pytest.mark.parametrize(
    ("said", "frame"),
    [
        ("Turn on the coffee machine.", {"action": "on", "target": "coffee"}),
        ("Turn off the coffee machine.", {"action": "off", "target": "coffee"}),
        ("Turn off the bedroom fan.", {"action": "off", "target": "bedroom fan"}),
        ("What time is it?", {"action": "sentence", "text": "what time is it"}),
        ("It is time to read.", {"action": "sentence", "text": "it is time to read"}),
    ],
)
def test_a_clear_command_is_sure(read, said, frame):
    best = read(said)[0]
    assert best.frame == frame
    assert best.confidence >= ACTS


@pytest.mark.parametrize(
    ("word", "number"), [("two", 2), ("twelve", 12), ("twenty", 20)]
)
def test_numbers_are_exact(read, word, number):
    best = read(f"Set a timer for {word} minutes.")[0]
    assert best.text.endswith(f"timer for {number} minutes")


def test_a_number_is_as_sure_as_its_best_spelling(read):
    best = read("Set the kitchen ceiling light to twenty percent.")[0]
    assert best.text.endswith("light to 20 %")
    assert best.confidence >= ACTS


def test_a_duplicate_is_sure_only_from_its_own_room(read):
    near = read("Please turn on the fan.", "Bedroom")[0]
    first, second, *_ = read("Please turn on the fan.", "Kitchen")
    assert near.frame["target"] == "bedroom fan"
    assert first.confidence == pytest.approx(second.confidence)
    assert first.confidence < ACTS
    assert first.confidence < near.confidence


@pytest.mark.parametrize(
    "said",
    [
        "Turn on the washing machine.",
        "Turn on the desk fan.",
        "Turn on spot seven.",
        "Do not turn on the coffee machine.",
        "Turn on the coffee machine when my sister comes home.",
        "Where did I leave my keys?",
    ],
)
def test_anything_else_gets_a_guess_but_no_trust(read, said):
    assert read(said)[0].confidence < 0.5


def test_real_speech_that_is_no_command_is_not_trusted(read):
    for samples in (take(1, "backward", 1), recording("grid/bbaf2n.flac")):
        assert read(samples)[0].confidence < 0.25


@pytest.mark.parametrize(
    ("clip", "text"), [("27", "set a timer for 5 minutes"), ("34", "what time is it")]
)
def test_a_real_voice_is_understood(read, clip, text):
    best = read(recording(f"home_phrases/en/{clip}.flac"))[0]
    assert best.text == text
    assert best.confidence >= ACTS
