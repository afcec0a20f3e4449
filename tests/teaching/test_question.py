"""Questions, their answers, and the meanings that are not commands."""

import numpy as np
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.own_words.engine.example import Trust
from tests.teaching.words import (
    FAN,
    KETTLE,
    LAMP,
    given,
    teach,
    teach_answers,
    word,
)


def add_device(hass, entity_id, state, **attributes):
    hass.states.async_set(entity_id, state, attributes)
    async_expose_entity(hass, "conversation", entity_id, should_expose=True)


async def test_only_a_yes_answers_a_question_and_it_becomes_a_lesson(door):
    house = door.house
    await teach_answers(door)
    await door.teach(word("lamp"), KETTLE)
    for _ in range(2):
        turn = await door.say(word("lamp", 2))
        assert turn.reply == "Did you mean turn on Kettle?"
        assert turn.expects_answer == (door.name == "entities")
    await door.say(np.zeros(1600, np.int16))
    assert house.state(KETTLE) == "off"
    assert (await door.say(word("yes", 3))).reply == "Done."
    assert house.state(KETTLE) == "on"
    assert given(door).count("turn on Kettle") == 3
    assert given(door, Trust.PROVISIONAL) == []


async def test_a_no_offers_the_runner_up_and_a_late_yes_does_nothing(door):
    house = door.house
    await teach_answers(door)
    for device in (LAMP, FAN):
        await teach(door, "lamp", "on", device)
    first = await door.say(word("lamp", 2))
    second = await door.say(word("no", 3))
    assert {first.reply, second.reply} == {
        "Did you mean turn on Desk lamp?",
        "Did you mean turn on Fan?",
    }
    await house.wait(46)
    assert (await door.say(word("yes", 3))).reply == "I hadn't asked anything."
    assert (house.state(LAMP), house.state(FAN)) == ("off", "off")


async def test_somebody_who_cannot_reach_a_switch_can_still_teach(door):
    await teach_answers(door)
    for number in (1, 2, 3):
        turn = await door.say(word("lamp", number))
    assert turn.reply == "Did you mean turn on Desk lamp?"
    assert (
        await door.say(word("no", 3))
    ).reply == "Did you mean turn on Reading light?"
    await door.say(word("yes", 3))
    assert door.house.state("light.reading_light") == "on"
    assert given(door).count("turn on Reading light") == 3


async def test_a_lock_needs_permission_and_then_the_persons_yes(door):
    hass = door.hass
    add_device(hass, "lock.door", "locked")
    unlocks = async_mock_service(hass, "lock", "unlock")

    async def demonstrate():
        await door.say(word("lamp"))
        await door.house.dashboard("lock.door", "unlock")
        hass.states.async_set("lock.door", "unlocked")
        await door.house.wait(4)
        hass.states.async_set("lock.door", "locked")
        unlocks.clear()

    await demonstrate()
    assert door.house.office.announcements == [
        "An administrator has to allow door first."
    ]
    assert given(door) == []

    await door.set_options(allowed=["lock.door"])
    await teach_answers(door)
    await demonstrate()
    turn = await door.say(word("lamp"))
    assert (turn.transcript, turn.reply) == (
        "(to be confirmed)",
        "Shall I unlock door?",
    )
    assert not unlocks
    await door.say(word("yes", 3))
    assert len(unlocks) == 1

    await door.set_options(allowed=[])
    assert (await door.say(word("lamp"))).failed
    assert len(unlocks) == 1


async def test_again_stop_and_get_my_carer(door):
    hass = door.hass
    add_device(hass, "cover.blind", "closed", supported_features=11)
    opens, stops, alerts = (
        async_mock_service(hass, *action)
        for action in (
            ("cover", "open_cover"),
            ("cover", "stop_cover"),
            ("test", "alert"),
        )
    )
    await teach(door, "lamp", "open", "cover.blind")
    for name, meaning in (("fan", "again"), ("other", "stop"), ("yes", "carer")):
        await teach(door, name, meaning, takes=(1, 3))

    await door.say(word("lamp", 2))
    await door.say(word("fan", 2))
    assert len(opens) == 2
    assert (await door.say(word("other", 2))).reply == "Stopped."
    assert len(stops) == 1

    assert (
        await door.say(word("yes", 2))
    ).reply == "No way to call your carer is set up."
    await door.set_options(carer_action=[{"action": "test.alert"}])
    assert (await door.say(word("yes", 2))).reply == "Calling your carer."
    assert len(alerts) == 1
    hass.services.async_remove("test", "alert")
    assert (await door.say(word("yes", 2))).reply == "I couldn't call your carer."
