"""A switch after we acted."""

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.teaching.exchange import Kind
from tests.teaching.words import (
    CEILING,
    FAN,
    KETTLE,
    LAMP,
    READING,
    given,
    teach,
    teach_answers,
    word,
)


async def test_a_reversal_means_wrong_and_the_next_change_is_what_was_meant(door):
    house = door.house
    await teach(door, "lamp", "on", LAMP)
    kinds = []
    door.profile.subscribe(lambda happening: kinds.append(happening.kind))
    await door.say(word("lamp", 2))
    await house.wall(LAMP, "turn_off")
    await house.wait(10)
    await house.wall(FAN, "turn_on")
    await house.switch_off_later(FAN)
    assert kinds == [Kind.HEARD, Kind.ACTED, Kind.CORRECTED, Kind.LEARNED]
    assert given(door) == ["turn on Desk lamp", "turn on Fan"]
    assert given(door, Trust.AGAINST) == ["turn on Desk lamp"]
    for number in (2, 3):
        turn = await door.say(word("lamp", number))
        assert house.state(LAMP) == "off"
        assert "Fan" in turn.reply + turn.transcript


async def test_a_well_confirmed_command_asks_after_one_reversal(door):
    house = door.house
    await teach(door, "lamp", "on", LAMP, takes=(1, 2, 3))
    await door.say(word("lamp", 4))
    await house.wall(LAMP, "turn_off")
    await house.wall(FAN, "turn_on")
    await house.switch_off_later(FAN)
    assert given(door, Trust.PROVISIONAL) == ["turn on Fan"]
    assert (await door.say(word("lamp", 4))).reply.startswith("Did you mean")
    await house.wall(LAMP, "turn_on")
    await house.switch_off_later(LAMP)
    await door.say(word("lamp", 4))
    assert (house.state(LAMP), house.state(FAN)) == ("on", "off")


async def test_another_value_corrects_the_value(door):
    await teach(door, "lamp", "brightness", LAMP, "60")
    await door.say(word("lamp", 2))
    await door.house.wall(LAMP, "turn_on", brightness=51)
    await door.house.wait(4)
    assert door.house.office.announcements == ["Learned: set Desk lamp to 20%."]
    assert given(door, Trust.AGAINST) == ["set Desk lamp to 60%"]


async def test_a_neighbouring_device_corrects_a_new_command(door):
    house = door.house
    await teach(door, "lamp", "on", LAMP)
    await door.say(word("lamp", 2))
    await house.wall(READING, "turn_on")
    await house.wait(4)
    assert house.state(LAMP) == "off"
    assert house.office.announcements == ["Undone. Learned: turn on Reading light."]


async def test_a_housemates_kettle_changes_nothing_until_it_follows_again(door):
    house = door.house
    await teach(door, "lamp", "on", LAMP)
    for announced in ([], ["Did you mean turn on Kettle?"]):
        await door.say(word("lamp", 2))
        await house.wall(KETTLE, "turn_on")
        await house.wait(4)
        assert house.state(LAMP) == "on"
        assert house.office.announcements == announced
        await house.switch_off_later(LAMP, KETTLE)
    assert given(door) == ["turn on Desk lamp"]


async def test_a_taught_no_undoes_the_brightness_too(door):
    house = door.house
    await teach_answers(door)
    await teach(door, "lamp", "brightness", LAMP, "20")
    await house.wall(LAMP, "turn_on", brightness=204)
    await door.say(word("lamp", 2))
    assert door.hass.states.get(LAMP).attributes["brightness"] == 51
    assert (await door.say(word("no", 3))).reply == "Undone."
    assert door.hass.states.get(LAMP).attributes["brightness"] == 204
    assert given(door, Trust.AGAINST) == ["set Desk lamp to 20%"]


async def test_the_same_words_for_on_and_off_are_offered_as_a_toggle(door):
    house = door.house
    await teach_answers(door)
    await teach(door, "lamp", "on", LAMP)
    await house.wall(LAMP, "turn_on")
    assert (await door.say(word("lamp", 2))).reply == "It already is."
    await house.wall(LAMP, "turn_off")
    await house.wait(4)
    assert given(door, Trust.AGAINST) == []
    assert "switch Desk lamp both ways?" in house.office.announcements[-1]
    assert "turn off Desk lamp" in given(door)
    assert (await door.say(word("yes", 3))).reply == "Learned: toggle Desk lamp."
    for expected in ("on", "off"):
        await door.say(word("lamp", 3))
        assert house.state(LAMP) == expected


async def test_steps_in_one_direction_become_brighter(door):
    house = door.house
    await house.wall(LAMP, "turn_on", brightness=51)
    for number, percent in ((1, 40), (2, 60)):
        await door.say(word("lamp", number))
        await house.dashboard(LAMP, "turn_on", brightness_pct=percent)
        await house.wait(4)
    assert given(door) == ["make Desk lamp brighter"] * 2
    await door.say(word("lamp", 3))
    assert door.hass.states.get(LAMP).attributes["brightness"] == 204


async def test_the_same_words_in_two_rooms_mean_the_lamp_that_is_here(door):
    house = door.house
    await door.teach(word("lamp"), LAMP)
    await door.say(word("lamp", 2), at=house.kitchen)
    await house.wall(CEILING, "turn_on")
    await house.switch_off_later(CEILING)
    await door.say(word("lamp", 3), at=house.kitchen)
    assert (house.state(LAMP), house.state(CEILING)) == ("off", "on")
    await house.switch_off_later(CEILING)
    await door.say(word("lamp", 3))
    assert (house.state(LAMP), house.state(CEILING)) == ("on", "off")


async def test_uses_refresh_a_command_but_never_confirm_it(door):
    await teach(door, "lamp", "on", LAMP, takes=(1, 2))
    library = door.profile.library
    [frame] = library.commands
    for _ in range(7):
        await door.say(word("lamp", 2))
        await door.house.wait(61)
    assert len(library.lessons_for(frame, Trust.UNCONFIRMED)) == 5
    assert len(library.lessons_for(frame, Trust.TAUGHT)) == 2
    assert not library.is_well_confirmed(frame)
    assert await door.profile.async_forget(frame) == 7
    assert not list(library.store.damaged_folder.parent.glob("lessons/*"))
