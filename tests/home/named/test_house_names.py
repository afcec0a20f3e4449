from functools import partial

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.setup import async_setup_component

from custom_components.own_words.engine.listening import hear
from custom_components.own_words.engine.names.reader import NameReader
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation
from custom_components.own_words.home.named import house_names
from custom_components.own_words.home.named.house_names import HouseNames
from custom_components.own_words.home.named.survey import async_describe_house
from custom_components.own_words.home.targets import key_of
from scripts.devtools.voices import espeak

KETTLE = "switch.kettle"


@pytest.fixture
def builds(monkeypatch):
    built = []

    def counted(*arguments):
        built.append(arguments[1])
        return NameReader(*arguments)

    monkeypatch.setattr(house_names, "NameReader", counted)
    return built


@pytest.fixture
async def names(house, model_folder, builds):
    names = HouseNames(house.hass, "en", model_folder)
    names.start()
    await house.wait(1)
    yield names
    names.stop()


@pytest.fixture
def believed(house, names, model):
    def read(reader, text):
        encoding = hear(Recogniser(model), espeak(text), Situation()).encoding
        return [one.frame for one in reader(encoding) if one.confidence > 0.5]

    return lambda text, area_id=None: house.hass.async_add_executor_job(
        partial(read, names.reader_for(area_id), text)
    )


async def test_a_rename_and_a_withdrawal_are_followed_within_a_second(house, believed):
    hass, said = house.hass, "Turn on the coffee machine."
    assert await believed(said) == []

    er.async_get(hass).async_update_entity(KETTLE, name="Coffee machine")
    await house.wait(1)
    assert await believed(said) == [{"action": "on", "target": key_of(hass, KETTLE)}]

    async_expose_entity(hass, "conversation", KETTLE, should_expose=False)
    await house.wait(1)
    assert await believed(said) == []


async def test_new_devices_come_out_as_a_switch_would_teach_them(
    house, believed, front_door
):
    await house.wait(1)
    unlock = {"action": "unlock", "target": key_of(house.hass, front_door)}
    assert await believed("Please unlock the front door.") == [unlock]


async def test_a_new_sentence_trigger_is_followed(house, believed):
    trigger = {"trigger": "conversation", "command": "it is time to read"}
    config = {"automation": {"triggers": trigger, "actions": []}}
    assert await async_setup_component(house.hass, "automation", config)
    await house.wait(1)
    sentence = {"action": "sentence", "text": "it is time to read"}
    assert await believed("It is time to read.") == [sentence]


async def test_nothing_is_rebuilt_unless_a_name_changed(house, names, builds):
    await house.wall(KETTLE, "turn_on")
    er.async_get(house.hass).async_update_entity(KETTLE, icon="mdi:kettle")
    await house.wait(1)
    assert len(builds) == 1


async def test_a_missing_model_leaves_no_readings(house, tmp_path, caplog):
    names = HouseNames(house.hass, "en", tmp_path)
    names.start()
    await house.wait(1)
    assert names.reader_for(None)(None) == ()
    assert "Commands by name are not available" in caplog.text
    names.stop()


async def test_the_description_has_aliases_areas_and_floors(house):
    hass = house.hass
    floor = fr.async_get(hass).async_create("Downstairs")
    ar.async_get(hass).async_update(
        "kitchen", floor_id=floor.floor_id, aliases={"Galley"}
    )
    er.async_get(hass).async_update_entity(KETTLE, aliases=[er.COMPUTED_NAME, "Urn"])
    described = await async_describe_house(hass, "en")
    (kettle,) = (one for one in described.entities if one.id == key_of(hass, KETTLE))
    assert kettle.names == ("Kettle", "Urn")
    assert (kettle.area, kettle.floor) == ("Kitchen", "Downstairs")
    assert {area.name: area.aliases for area in described.areas}["Kitchen"] == (
        "Galley",
    )
