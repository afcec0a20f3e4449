import json
from dataclasses import fields
from pathlib import Path

import pytest
from homeassistant.helpers import entity_registry as er

from custom_components import own_words
from custom_components.own_words.teaching.settings import Settings
from tests.harness.speech import clip

LAMP = "light.desk_lamp"
PAGES = ["listening", "names", "learning", "safety", "wyoming"]


async def open_page(person, page):
    flows = person.hass.config_entries.options
    menu = await flows.async_init(person.entry.entry_id)
    assert menu["menu_options"] == PAGES
    return await flows.async_configure(menu["flow_id"], {"next_step_id": page})


def shown(form):
    values = {
        str(key): key.description["suggested_value"]
        for key in form["data_schema"].schema
    }
    return json.loads(json.dumps(values))


async def change(person, page, *, empty=(), **answers):
    form = await open_page(person, page)
    answers = {k: v for k, v in (shown(form) | answers).items() if k not in empty}
    result = await person.hass.config_entries.options.async_configure(
        form["flow_id"], answers
    )
    await person.house.settle()
    await person.profile.async_wait_ready()
    return result


async def test_every_setting_has_a_labelled_field_that_saves_its_default(person):
    texts = json.loads(
        Path(own_words.__file__)
        .with_name("translations")
        .joinpath("en.json")
        .read_text()
    )
    offered = set()
    for page in PAGES:
        names = set(shown(await open_page(person, page)))
        assert names == set(texts["options"]["step"][page]["data"])
        assert (await change(person, page))["type"] == "create_entry"
        offered |= names

    assert offered >= {field.name for field in fields(Settings)}
    assert person.profile.settings == Settings()


async def test_one_page_leaves_the_others_alone(person, house):
    await change(person, "listening", pause_seconds=4)
    await change(person, "learning", ignored_users=[house.user.id])

    assert person.profile.settings == Settings(
        pause_seconds=4, ignored_users=(house.user.id,)
    )


async def test_an_essential_device_is_protected_through_a_rename(person, house, hass):
    await person.teach(clip("let_me_see", 1), LAMP)
    await change(person, "safety", essential=[LAMP])
    er.async_get(hass).async_update_entity(LAMP, new_entity_id="light.renamed")
    await house.settle()

    await person.say(clip("let_me_see", 1))
    assert house.state("light.renamed") == "off"
    assert shown(await open_page(person, "safety"))["essential"] == ["light.renamed"]

    await house.wait(60)
    await change(person, "safety", empty=["essential"])
    await person.say(clip("let_me_see", 1))
    assert house.state("light.renamed") == "on"


@pytest.mark.parametrize(
    ("answers", "errors"),
    [
        ({"no_confirmation": [LAMP]}, {"no_confirmation": "not_allowed"}),
        ({"carer_action": [{"nonsense": 1}]}, {"carer_action": "bad_action"}),
    ],
)
async def test_unusable_safety_settings_are_not_saved(person, answers, errors):
    result = await change(person, "safety", **answers)

    assert result["errors"] == errors
    assert person.profile.settings == Settings()
