import pytest
from homeassistant.components.assist_satellite import AssistSatelliteEntityFeature

from custom_components.own_words.home.frames import UNDO
from tests.harness.speech import clip, silence

LAMP = "light.desk_lamp"
READING_LIGHT = "light.reading_light"


@pytest.fixture
async def listener(person):
    await person.teach(clip("time_to_read", 1), LAMP)
    await person.set_options(keep_listening=True)
    return person


async def test_it_is_off_by_default(person):
    await person.teach(clip("time_to_read", 1), LAMP)

    assert not (await person.say(clip("time_to_read", 1))).expects_answer


async def test_a_second_command_needs_no_wake(listener, house):
    listener.profile.teach_next(UNDO)
    assert not (await listener.say(clip("let_me_see", 1))).expects_answer

    assert (await listener.say(clip("time_to_read", 1))).expects_answer
    assert house.state(LAMP) == "on"
    await listener.say(clip("let_me_see", 1))
    assert house.state(LAMP) == "off"


@pytest.mark.parametrize("stray", [silence(1), clip("unrelated", 1)], ids=len)
async def test_silence_or_other_talk_ends_it_quietly_and_teaches_nothing(
    listener, house, stray
):
    await listener.say(clip("time_to_read", 1))

    turn = await listener.say(stray)
    await house.wait(25)
    await house.wall(READING_LIGHT, "turn_on")
    await house.wait(60)

    assert (turn.reply, turn.expects_answer, turn.failed) == ("", False, False)
    assert listener.profile.library.lesson_count == 1
    assert (await listener.say(stray)).reply


async def test_a_satellite_that_cannot_reopen_loses_no_lesson(listener, house):
    house.office._attr_supported_features = AssistSatelliteEntityFeature.ANNOUNCE  # noqa: SLF001
    assert not (await listener.say(clip("time_to_read", 1))).expects_answer

    await listener.teach(clip("unrelated", 1), READING_LIGHT)

    assert listener.profile.library.lesson_count == 2
