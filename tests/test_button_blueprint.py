from pathlib import Path

import pytest
from homeassistant.setup import async_setup_component

PATH = "own_words/listen_on_button.yaml"
BUTTON = "event.big_button"


@pytest.fixture
async def press(person, house, hass):
    await house.office.select.async_select_option(person.pipeline.name)
    hass.states.async_set(BUTTON, "unknown")
    inputs = {
        "press": [{"trigger": "state", "entity_id": BUTTON}],
        "satellite": house.office.entity_id,
    }
    automation = {"use_blueprint": {"path": PATH, "input": inputs}}
    assert await async_setup_component(hass, "automation", {"automation": automation})

    async def press(state):
        hass.states.async_set(BUTTON, state)
        await house.settle()

    return press


async def test_a_press_starts_listening(press, house):
    await press("pressed")

    assert house.office.announcements == ["Yes?"]


async def test_a_button_that_goes_offline_and_returns_does_not(press, house):
    await press("unavailable")
    await press("pressed")

    assert house.office.announcements == []


async def test_a_second_press_cuts_nobody_off_but_frees_a_stuck_satellite(press, house):
    house.hass.states.async_set(
        house.office.entity_id, "listening", {"supported_features": 3}
    )
    await press("once")
    assert house.office.announcements == []

    await house.wait(130)
    await press("twice")
    assert house.office.announcements == ["Yes?"]


async def test_an_edited_blueprint_is_left_alone(person, hass):
    installed = Path(hass.config.path("blueprints/automation", PATH))
    await hass.async_add_executor_job(installed.write_text, "edited")

    await person.restart()

    assert await hass.async_add_executor_job(installed.read_text) == "edited"
