"""The pipeline that set-up makes, and what removal leaves behind."""

import pytest
from homeassistant.components import assist_pipeline, persistent_notification
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from pytest_homeassistant_custom_component.common import MockModule, mock_integration

from scripts.devtools.demo.demo_house.devices import SilentVoice
from tests.harness.door import Door
from tests.harness.speech import clip


def current(door):
    return assist_pipeline.async_get_pipeline(door.hass, door.pipeline.id)


def pipeline_names(hass):
    return [pipeline.name for pipeline in assist_pipeline.async_get_pipelines(hass)]


def notification(hass):
    (shown,) = persistent_notification._async_get_or_create_notifications(hass).values()  # noqa: SLF001
    return shown["message"]


@pytest.fixture
async def cloud_is_preferred(house, hass):
    manifest = {"iot_class": "cloud_push"}
    mock_integration(hass, MockModule("far_away", partial_manifest=manifest))
    engine = er.async_get(hass).async_get_or_create("stt", "far_away", "one")
    await assist_pipeline.async_update_pipeline(
        hass,
        assist_pipeline.async_get_pipeline(hass),
        stt_engine=engine.entity_id,
        stt_language="en",
    )


async def test_it_runs_on_our_entities_whatever_is_preferred(
    cloud_is_preferred, person, hass
):
    await person.restart()

    pipeline = current(person)
    assert pipeline_names(hass) == ["Home Assistant", "Own Words (Tester)"]
    assert pipeline.stt_engine == "stt.own_words_tester"
    assert pipeline.conversation_engine == "conversation.own_words_tester"
    assert not pipeline.prefer_local_intents


async def test_a_local_voice_is_chosen_over_a_cloud_one(house, model_folder):
    await house.voice.async_remove(force_remove=True)
    await house.add(SilentVoice("Cloud voice"), iot_class="cloud_push")
    local = await house.add(SilentVoice("Local voice"))

    person = await Door(house, "entities").set_up(model_folder)

    assert current(person).tts_engine == local


async def test_with_no_voice_a_repair_stands_until_one_is_added(
    house, hass, model_folder
):
    await house.voice.async_remove(force_remove=True)
    person = await Door(house, "entities").set_up(model_folder)
    issue_id = f"no_voice_{person.entry.entry_id}"
    assert ir.async_get(hass).async_get_issue("own_words", issue_id)

    voice = await house.add(SilentVoice("New voice"))
    await house.settle()

    assert current(person).tts_engine == voice
    assert not ir.async_get(hass).async_get_issue("own_words", issue_id)


async def test_it_follows_a_rename_of_our_entities(person, house, hass):
    for domain in ("stt", "conversation"):
        er.async_get(hass).async_update_entity(
            f"{domain}.own_words_tester", new_entity_id=f"{domain}.renamed"
        )
        await house.settle()

    assert current(person).stt_engine == "stt.renamed"
    assert current(person).conversation_engine == "conversation.renamed"
    assert (await person.say(clip("let_me_see", 1))).reply


async def test_removal_deletes_it_and_names_its_satellites(person, house, hass):
    await house.kitchen.select.async_select_option(person.pipeline.name)

    await hass.config_entries.async_remove(person.entry.entry_id)

    assert pipeline_names(hass) == ["Home Assistant"]
    assert "Kitchen satellite" in notification(hass)
    assert "Office satellite" not in notification(hass)


async def test_removal_deletes_it_even_when_preferred(person, hass):
    data = await assist_pipeline.async_setup_pipeline_store(hass)
    data.pipeline_store.async_set_preferred_item(person.pipeline.id)

    await hass.config_entries.async_remove(person.entry.entry_id)

    assert pipeline_names(hass) == ["Home Assistant"]
    assert "Kitchen satellite, Office satellite" in notification(hass)


@pytest.mark.parametrize("chosen_as", ["its own", "preferred"])
async def test_removal_never_hands_a_satellite_to_a_cloud(
    cloud_is_preferred, person, house, hass, chosen_as
):
    if chosen_as == "preferred":
        data = await assist_pipeline.async_setup_pipeline_store(hass)
        data.pipeline_store.async_set_preferred_item(person.pipeline.id)
    else:
        await house.office.select.async_select_option(person.pipeline.name)

    await hass.config_entries.async_remove(person.entry.entry_id)
    await house.settle()

    in_use = house.office._resolve_pipeline()  # noqa: SLF001
    assert assist_pipeline.async_get_pipeline(hass, in_use).stt_engine is None
    assert "Office satellite" in notification(hass)
