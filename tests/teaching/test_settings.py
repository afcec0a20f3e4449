import pytest

from custom_components.own_words.engine.situation import Caution
from custom_components.own_words.teaching.settings import Settings


def test_options_are_read_and_other_keys_ignored():
    options = {"caution": "careful", "allowed": ["lock.door"], "language": "en"}
    settings = Settings.from_options(options)
    assert settings == Settings(caution=Caution.CAREFUL, allowed=("lock.door",))
    assert settings.caution is Caution.CAREFUL


def test_a_time_out_of_range_is_refused():
    with pytest.raises(ValueError, match="teach_seconds must be from 10 to 300"):
        Settings.from_options({"teach_seconds": 301})
