"""Written sentences, with no sound."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.names.house import Entity, House
from custom_components.own_words.engine.names.reader import NameReader


@pytest.mark.parametrize(
    ("said", "action", "target"),
    [
        ("Turn on the desk lamp.", "on", "desk"),
        ("work light off, please", "off", "desk"),
        ("could you switch on the fan in the study", "on", "office fan"),
        ("turn on the bedroom fan", "on", "bedroom fan"),
        ("turn on the ceiling light in the kitchen", "on", "ceiling"),
        ("turn off the kitchen lights", "off", "ceiling"),
        ("turn on spot two", "on", "spot 2"),
        ("turn on spot twelve", "on", "spot 12"),
        ("turn on spot 12", "on", "spot 12"),
        ("turn on the coffee machine", "on", "coffee"),
        ("turn on Zoes crepe maker", "on", "crepes"),
        ("turn off the TV", "off", "television"),
        ("turn on Tom and Jerry", "on", "cartoon"),
    ],
)
def test_switching_one_entity_has_a_plain_frame(reader, said, action, target):
    (meaning,) = reader.understand(said)
    assert meaning.frame == {"action": action, "target": target}
    assert meaning.share == 1


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("set a timer for twelve minutes", "set a timer for 12 minutes"),
        ("set the temperature to 21.5", None),
        ("what is the PM two point five", "what is the PM2.5"),
        ("what is the pm 2.5", "what is the PM2.5"),
        ("what is the pm 25", None),
        ("please unlock the front door", "unlock the Front door"),
        ("it is time to read", "it is time to read"),
        ("remember the milk", None),
        ("add milk to my shopping list", None),
        ("turn on spot 1 2", None),
        ("turn on spot 3", None),
        ("unlock the desk lamp", None),
        ("turn on the desk lamp in the kitchen", None),
        ("turn on the bedroom lights", None),
        ("turn on the lights", None),
        ("start the vacuum", None),
    ],
)
def test_other_sentences_are_written_as_the_house_writes_them(reader, said, text):
    texts = [meaning.frame["text"] for meaning in reader.understand(said)]
    assert texts == ([text] if text else [])


def test_yes_and_no_have_frames_of_their_own(reader):
    assert reader.understand("Yes!")[0].frame == {"action": "yes"}
    assert reader.understand("No.")[0].frame == {"action": "no"}


def test_the_satellites_area_settles_a_duplicate(reader):
    (meaning,) = reader.understand("turn on the fan", "Bedroom")
    assert (meaning.frame["target"], meaning.share) == ("bedroom fan", 1)


def test_duplicates_elsewhere_share_the_confidence(reader):
    meanings = reader.understand("is the fan on", "Kitchen")
    shares = {meaning.frame["target"]: meaning.share for meaning in meanings}
    assert shares == {"office fan": 0.5, "bedroom fan": 0.5}


def test_a_name_without_its_area_is_sure_only_in_that_area(reader):
    (near,) = reader.understand("turn on the ceiling light", "Kitchen")
    (far,) = reader.understand("turn on the ceiling light", "Office")
    assert near.frame == far.frame == {"action": "on", "target": "ceiling"}
    assert far.share < 0.9 < near.share


def test_wordings_of_one_meaning_share_a_key(reader):
    def key(said):
        return reader.understand(said)[0].key

    assert key("set a timer for 5 minutes") == key("start a five minute timer")
    assert key("set a timer for 5 minutes") != key("set a timer for 5 seconds")
    assert key("set a timer for 2 minutes") != key("set a timer for 12 minutes")
    assert key("lock the front door") != key("unlock the front door")


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text(max_size=120) | st.text("{}[]()<>|;\\#&.9²½ 🐟"))
def test_no_name_breaks_the_rest(names_model, name):
    odd = Entity("odd", "light", (name,), area=name, floor=name)
    house = House(
        "en", (odd, Entity("desk", "light", ("Desk lamp",))), sentences=(name,)
    )
    (meaning,) = NameReader(names_model, house).understand("turn on the desk lamp")
    assert meaning.frame["target"] == "desk"
