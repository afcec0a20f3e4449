"""Say it, flip the switch, and from then on those words do it."""

import asyncio
from datetime import timedelta
from unittest.mock import patch

import numpy as np
from homeassistant.components.demo.media_player import DemoTVShowPlayer
from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.teaching import ears
from tests.teaching.words import (
    CEILING,
    FAN,
    KETTLE,
    LAMP,
    READING,
    given,
    teach_answers,
    word,
)


async def test_a_switch_teaches_and_the_lesson_survives_a_restart_and_a_rename(door):
    house = door.house
    turn = await door.say(word("lamp"))
    assert (turn.transcript, turn.reply) == (
        "(not understood)",
        "I don't know that yet. Show me.",
    )
    await house.wall(LAMP, "turn_on")
    await house.switch_off_later(LAMP)
    assert house.office.announcements == ["Learned: turn on Desk lamp."]

    await door.say(word("other"))
    assert house.state(LAMP) == "off"
    context = Context(user_id=house.user.id)
    turn = await door.say(word("lamp", 2), context=context)
    assert (turn.transcript, turn.reply) == ("Turn on Desk lamp", "Done.")
    assert house.state(LAMP) == "on"
    if door.name == "entities":
        assert door.hass.states.get(LAMP).context is context

    await house.switch_off_later(LAMP)
    er.async_get(door.hass).async_update_entity(LAMP, new_entity_id="light.renamed")
    await house.settle()
    await door.restart()
    await door.say(word("lamp", 3))
    assert house.state("light.renamed") == "on"


async def test_off_then_on_teaches_the_final_state_to_every_like_try(door):
    house = door.house
    await house.wall(LAMP, "turn_on")
    for name, number in (("lamp", 1), ("other", 1), ("lamp", 2)):
        await door.say(word(name, number))
    await house.wall(LAMP, "turn_off")
    await house.wait(1)
    await house.wall(LAMP, "turn_on")
    await house.wait(4)
    assert given(door) == ["turn on Desk lamp"] * 2


async def test_a_switch_during_the_utterance_is_for_that_utterance(door, clock):
    house = door.house
    await house.wall(LAMP, "turn_on")
    await door.say(word("other"))

    listening, listen = asyncio.Event(), ears.async_listen

    async def listen_and_tell(*arguments):
        listening.set()
        return await listen(*arguments)

    async def speech():
        yield word("lamp").tobytes()
        await listening.wait()
        await house.entity(LAMP).async_turn_off()
        await house.entity(LAMP).async_turn_on()
        clock.move_to(dt_util.utcnow() + timedelta(seconds=4))
        yield bytes(200_000)

    with patch.object(ears, "async_listen", listen_and_tell):
        await door.say(speech())
    await house.switch_off_later(LAMP)
    assert given(door) == ["turn on Desk lamp"]
    await door.say(word("lamp", 2))
    assert house.state(LAMP) == "on"


async def test_a_switch_after_the_window_teaches_nothing(door):
    await door.say(word("lamp"))
    await door.house.wait(46)
    await door.house.wall(LAMP, "turn_on")
    await door.house.wait(5)
    assert not door.profile.library.lessons
    assert not door.profile.library.store.damaged_folder.parent.exists()


async def test_a_dragged_slider_is_one_lesson(door):
    house = door.house
    await door.say(word("lamp"))
    await house.dashboard(LAMP, "turn_on")
    await house.wait(5)
    for percent in (80, 55, 30):
        await house.dashboard(LAMP, "turn_on", brightness_pct=percent)
        await house.wait(1)
    await house.wait(3)
    assert given(door) == ["set Desk lamp to 30%"]


async def test_two_satellites_at_once_keep_their_own_lessons(door):
    house = door.house
    if door.name == "entities":
        await asyncio.gather(
            door.say(word("lamp")), door.say(word("fan"), at=house.kitchen)
        )
    else:
        await door.say(word("lamp"))
        await door.say(word("fan"), at=house.kitchen)
    await house.wall(CEILING, "turn_on")
    await house.wall(LAMP, "turn_on")
    await house.switch_off_later(CEILING, LAMP)
    await door.say(word("lamp", 2))
    assert (house.state(LAMP), house.state(CEILING)) == ("on", "off")
    assert given(door) == ["turn on Ceiling light", "turn on Desk lamp"]


async def test_a_switch_that_could_be_for_either_satellite_teaches_neither(door):
    house = door.house
    await door.say(word("lamp"))
    await door.say(word("fan"), at=house.kitchen)
    await house.dashboard("input_boolean.guest_mode", "turn_on")
    await house.wait(4)
    assert not door.profile.library.lessons
    assert house.kitchen.announcements == ["Did you mean turn on Guest mode?"]


async def test_unrelated_changes_in_one_window_are_asked_about(door):
    house = door.house
    await teach_answers(door)
    await door.say(word("lamp"))
    await house.wall(FAN, "turn_on")
    await house.wait(10)
    await house.wall(READING, "turn_on")
    await house.wait(4)
    assert given(door) == ["no", "no", "yes", "yes"]
    assert house.office.announcements[-1] == "Did you mean turn on Fan?"
    assert (
        await door.say(word("no", 3))
    ).reply == "Did you mean turn on Reading light?"
    assert (await door.say(word("yes", 3))).reply == "Learned: turn on Reading light."
    assert given(door, Trust.PROVISIONAL) == []


async def test_a_device_in_another_room_asks_at_its_first_use(door):
    house = door.house
    await door.teach(word("lamp"), KETTLE)
    assert given(door, Trust.PROVISIONAL) == ["turn on Kettle"]
    turn = await door.say(word("lamp", 2))
    assert (turn.transcript, turn.reply) == (
        "(to be confirmed)",
        "Did you mean turn on Kettle?",
    )
    assert house.state(KETTLE) == "off"
    await house.wall(KETTLE, "turn_on")
    await house.switch_off_later(KETTLE)
    await door.say(word("lamp", 3))
    assert house.state(KETTLE) == "on"


async def test_words_over_a_television_take_three_showings(door):
    television = await door.house.add(DemoTVShowPlayer(), area="Office")
    assert door.house.state(television) == "playing"
    for number, taught in ((1, 0), (2, 0), (3, 3)):
        await door.teach(word("lamp", number), LAMP)
        assert len(given(door)) == taught


async def test_silence_opens_no_window(door):
    turn = await door.say(np.zeros(1600, np.int16))
    assert turn.reply == "I didn't hear anything."
    await door.house.wall(LAMP, "turn_on")
    await door.house.wait(4)
    assert not door.profile.library.lessons


async def test_our_own_voice_from_another_satellite_in_the_room_is_not_speech(door):
    house, hass = door.house, door.hass
    registry = er.async_get(hass)
    registry.async_update_entity(house.kitchen.entity_id, area_id="office")
    hass.states.async_set(house.kitchen.entity_id, "responding")
    assert (await door.say(word("lamp"))).reply == "I didn't hear anything."
    await house.wall(LAMP, "turn_on")
    await house.wait(4)
    assert not door.profile.library.lessons


async def test_nothing_is_kept_while_learning_is_paused(door):
    await door.teach(word("lamp"), LAMP)
    door.profile.set_learning(False)
    await door.say(word("lamp", 2))
    assert door.house.state(LAMP) == "on"
    await door.house.wait(30)
    await door.teach(word("fan"), FAN)
    assert len(door.profile.library.lessons) == 1


async def test_a_demonstration_just_before_a_restart_is_kept(door):
    await door.say(word("lamp"))
    await door.house.wall(LAMP, "turn_on")
    await door.restart()
    assert given(door) == ["turn on Desk lamp"]
