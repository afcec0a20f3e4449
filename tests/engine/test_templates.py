import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.sound import Sound, unit
from custom_components.own_words.engine.templates import Templates


def example(number):
    rows = np.random.default_rng(number).integers(-127, 128, (12, 64), np.int8)
    ones = np.ones(len(rows), np.float32)
    sound = Sound(rows, ones.cumsum(), ones, fluent_start=number % 2 * 4)
    return Example(str(number), Frame(word=str(number)), sound)


def shortlisted(templates, number):
    sound = example(number).sound
    found = templates.shortlist(unit(sound.rows), sound.foreground, None)
    return [template.example.id for template in found]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 9), max_size=40))
def test_exactly_what_was_added_and_not_removed_is_found(toggles):
    templates, present = Templates(), set()
    for number in toggles:
        if number in present:
            templates.remove(str(number))
        else:
            templates.add(example(number))
        present ^= {number}
    assert set(shortlisted(templates, 0)) == set(map(str, present))
    for number in present:
        assert shortlisted(templates, number)[0] == str(number)


def test_the_shortlist_stays_short_and_keeps_the_match():
    templates = Templates()
    for number in range(1000):
        templates.add(example(number))
    found = shortlisted(templates, 500)
    assert found[0] == "500"
    assert len(found) < 40


def test_a_sound_survives_its_cache_and_damage_is_noticed():
    sound = example(1).sound
    data = sound.to_bytes()
    back = Sound.from_bytes(data)
    assert np.array_equal(back.rows, sound.rows)
    assert back.fluent_start == sound.fluent_start
    for damaged in (b"", data[:-1], data[:-1] + bytes([data[-1] ^ 1])):
        with pytest.raises(ValueError, match="damaged"):
            Sound.from_bytes(damaged)
