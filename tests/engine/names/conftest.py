import pytest

from custom_components.own_words.engine.listening import hear
from custom_components.own_words.engine.names.house import Entity, House, Place
from custom_components.own_words.engine.names.reader import NameReader, NamesModel
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation

HOUSE = House(
    "en",
    (
        Entity("desk", "light", ("Desk lamp", "Work light"), "Office", "Upstairs"),
        Entity("office fan", "fan", ("Fan",), "Office", "Upstairs"),
        Entity("bedroom fan", "fan", ("Fan",), "Bedroom", "Upstairs"),
        Entity("ceiling", "light", ("Kitchen ceiling light",), "Kitchen"),
        Entity("spot 2", "light", ("Spot 2",), "Hall"),
        Entity("spot 12", "light", ("Spot 12",), "Hall"),
        Entity("coffee", "switch", ("Coffee machine ☕",), "Kitchen"),
        Entity("crepes", "switch", ("Zoë's crêpe-maker",), "Kitchen"),
        Entity("television", "media_player", ("T.V. (old)",), "Bedroom"),
        Entity("cartoon", "switch", ("Tom & Jerry",)),
        Entity("dust", "sensor", ("PM2.5",), "Bedroom"),
        Entity("door", "lock", ("Front door",), "Hall"),
    ),
    areas=(Place("Office", ("Study",)),),
    sentences=("[it is] time to read", "remember {anything}", "(unclosed"),
)


@pytest.fixture(scope="package")
def names_model(model_folder):
    return NamesModel(model_folder)


@pytest.fixture(scope="package")
def reader(names_model):
    return NameReader(names_model, HOUSE)


@pytest.fixture(scope="package")
def encode(model):
    return lambda samples: hear(Recogniser(model), samples, Situation()).encoding
