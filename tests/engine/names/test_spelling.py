from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.names.spelling import fold


def test_ways_of_writing_one_sound_fold_alike():
    assert fold("Zoë's Wi-Fi 📶") == fold("zoes wifi")
    assert fold("CO₂") == fold("co 2")
    assert fold("Straße") == fold("STRASSE")


@settings(derandomize=True)
@given(st.integers(0, 999), st.integers(0, 999), st.sampled_from(" .,-#"))
def test_two_numbers_never_fold_into_one(first, second, between):
    assert fold(f"{first}{between}{second}") != fold(f"{first}{second}")
