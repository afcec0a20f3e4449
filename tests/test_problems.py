from unittest.mock import patch

from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component

from tests.harness.speech import clip

LAMP = "light.desk_lamp"


def raised(hass):
    issues = ir.async_get(hass).issues.values()
    return {i.translation_key: i for i in issues if i.domain == "own_words"}


async def test_a_gone_device_keeps_its_lessons_until_the_repair_is_confirmed(
    person, house, hass
):
    assert await async_setup_component(hass, "repairs", {})
    await person.teach(clip("let_me_see", 1), LAMP)
    assert not raised(hass)

    er.async_get(hass).async_remove(LAMP)
    await house.wait(60)
    flows = repairs_flow_manager(hass)
    form = await flows.async_init(
        "own_words", context={"issue_id": raised(hass)["device_gone"].issue_id}
    )
    assert "Desk lamp" in form["description_placeholders"]["detail"]
    assert person.profile.library.lesson_count == 1

    await flows.async_configure(form["flow_id"], {})
    assert person.profile.library.lesson_count == 0
    assert not raised(hass)


async def test_the_voice_support_preview_is_a_repair_while_it_is_on(person, hass):
    """The preview itself came after the release that these tests run on."""
    feature = {"domain": "voice_support", "preview_feature": "next_generation_voice"}
    for enabled in (True, False):
        with patch(
            "homeassistant.components.labs.async_is_preview_feature_enabled",
            return_value=enabled,
        ):
            hass.bus.async_fire("labs_updated", {**feature, "enabled": enabled})
            await hass.async_block_till_done()

        assert ("voice_support" in raised(hass)) is enabled


async def test_removing_a_person_clears_their_repairs(person, house, hass):
    await person.teach(clip("let_me_see", 1), LAMP)
    er.async_get(hass).async_remove(LAMP)
    await house.wait(60)
    assert raised(hass)

    await hass.config_entries.async_remove(person.entry.entry_id)

    assert not raised(hass)
