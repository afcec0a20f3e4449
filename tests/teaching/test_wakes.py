from unittest.mock import patch

import numpy as np
import pytest

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.home.frames import WAKE
from custom_components.own_words.teaching.lesson import Lesson, Origin
from custom_components.own_words.teaching.objection import ObjectionError
from custom_components.own_words.teaching.vigil import Vigil
from custom_components.own_words.teaching.wakes import Concern, Review
from tests.harness.speech import clip, silence, takes

LAMP = "light.desk_lamp"


async def test_a_good_name_draws_no_warning(person):
    assert await person.wakes.async_review() == Review(0)
    await person.teach(clip("fan_on", 1), LAMP)

    await person.teach_name(*takes("time_to_read"))

    assert await person.wakes.async_review() == Review(3)


async def test_a_short_name_is_warned_of(person):
    await person.teach_name(*takes("no"))

    assert (await person.wakes.async_review()).concerns == (Concern.TOO_SHORT,)


async def test_a_name_like_a_command_is_warned_of(person):
    command = person.profile.frame_for("on", LAMP)
    person.profile.teach_next(command)
    await person.say(clip("time_to_read", 4))

    await person.teach_name(*takes("time_to_read"))

    assert await person.wakes.async_review() == Review(
        3, (Concern.LIKE_COMMAND,), command
    )


async def test_an_odd_take_is_warned_of(person):
    await person.teach_name(*takes("time_to_read")[:2], clip("unrelated", 1))

    assert Concern.TAKES_DIFFER in (await person.wakes.async_review()).concerns


async def test_a_take_with_no_voice_in_it_is_warned_of(person, model):
    clicks = np.zeros(16000, np.int16)
    clicks[2000::4000] = 20000
    lesson = Lesson("clicks", WAKE, Trust.TAUGHT, Origin.REQUEST, 0, "clicks")
    sound = model.sound_of(clip("time_to_read", 1))

    await person.profile.library.async_add(lesson, clicks, sound)

    assert Concern.NOT_VOICED in (await person.wakes.async_review()).concerns


async def test_a_processor_that_is_behind_looks_only_once_it_has_caught_up(
    person, house
):
    await person.teach_name(*takes("time_to_read"))
    vigil, worker = Vigil(), person.profile.person.household.worker

    async def feed(samples):
        return await vigil.async_feed(samples.tobytes(), [person.wakes])

    async def slowly(*job, run=worker.run):
        await house.wait(5)
        return await run(*job)

    with patch.object(worker, "run", slowly):
        await feed(silence(0.2))

    assert not await feed(np.concatenate([clip("time_to_read", 4), silence(8)]))
    assert await feed(silence(0.5))


async def test_that_was_not_me_holds_after_a_restart_and_spares_the_name(door, house):
    await door.teach_name(*takes("time_to_read"))
    await door.stream(clip("time_to_read", 4))
    (wake,) = door.wakes.recent()

    await door.wakes.async_refute(wake.id)

    assert door.wakes.recent() == []
    assert len(door.profile.library.lessons_for(WAKE, Trust.AGAINST)) == 1
    await door.restart()
    await house.wait(5)
    assert not (await door.stream(clip("time_to_read", 4))).wake_word_id
    assert (await door.stream(clip("time_to_read", 2))).wake_word_id


async def test_a_wake_is_forgotten_after_an_hour(person, house):
    await person.teach_name(clip("time_to_read", 1))
    await person.stream(clip("time_to_read", 1))
    (wake,) = person.wakes.recent()
    assert wake.satellite_id == house.office.entity_id

    await house.wait(3601)

    with pytest.raises(ObjectionError, match="no longer"):
        await person.wakes.async_refute(wake.id)


async def test_a_forgotten_name_wakes_nothing(person):
    await person.teach_name(clip("time_to_read", 1))
    assert await person.wakes.async_name()

    await person.profile.async_forget(WAKE)

    assert not (await person.stream(clip("time_to_read", 1))).wake_word_id
