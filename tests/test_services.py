import pytest
from homeassistant.core import Context
from homeassistant.exceptions import (
    HomeAssistantError,
    ServiceValidationError,
    Unauthorized,
)

from tests.harness.speech import clip

LAMP = "light.desk_lamp"


async def call(person, action, context=None, **data):
    data["config_entry_id"] = person.entry.entry_id
    await person.hass.services.async_call(
        "own_words", action, data, blocking=True, context=context
    )
    await person.house.settle()


async def test_teach_then_use_then_undo(door, house):
    await call(door, "teach", command="on", entity_id=LAMP)
    await door.say(clip("let_me_see", 1))
    assert house.state(LAMP) == "off"

    await door.say(clip("let_me_see", 2))
    assert house.state(LAMP) == "on"

    await call(door, "undo")
    assert house.state(LAMP) == "off"


async def test_teach_what_was_just_not_understood(door, house):
    await door.say(clip("let_me_see", 1))
    await call(door, "teach", command="on", entity_id=LAMP, speech="last")
    assert house.state(LAMP) == "off"

    await door.say(clip("let_me_see", 2))
    assert house.state(LAMP) == "on"


@pytest.mark.parametrize(
    "which", [{}, {"entity_id": LAMP}, {"entity_id": LAMP, "command": "on"}]
)
async def test_forget(person, house, which):
    await person.teach(clip("let_me_see", 1), LAMP)

    await call(person, "forget", **which)
    await person.say(clip("let_me_see", 1))

    assert house.state(LAMP) == "off"


async def test_forgetting_another_device_keeps_the_lesson(person):
    await person.teach(clip("let_me_see", 1), LAMP)

    with pytest.raises(ServiceValidationError, match="no such lesson"):
        await call(person, "forget", entity_id="fan.fan")

    assert person.profile.library.lesson_count == 1


async def test_what_cannot_be_done_is_an_error(person):
    with pytest.raises(ServiceValidationError):
        await call(person, "teach", command="unlock", entity_id=LAMP)
    with pytest.raises(HomeAssistantError, match="nothing to undo"):
        await call(person, "undo")


@pytest.mark.parametrize("action", ["teach", "forget"])
async def test_only_administrators_change_lessons(person, hass_read_only_user, action):
    guest = Context(user_id=hass_read_only_user.id)

    with pytest.raises(Unauthorized):
        await call(person, action, guest, command="yes")


async def test_a_sentence_is_taught_and_forgotten(person):
    await call(person, "teach", sentence="what time is it")
    await person.say(clip("let_me_see", 1))
    assert (await person.say(clip("let_me_see", 2))).transcript == "What time is it"

    await call(person, "forget", sentence="What time is it?")
    assert not person.profile.library.lessons
    with pytest.raises(ServiceValidationError, match="does not understand"):
        await call(person, "teach", sentence="purple monday")
