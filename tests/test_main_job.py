"""Say it, flip the switch, and from then on those words do it."""

import asyncio

import numpy as np

from tests.harness.speech import clip, silence
from tests.recordings import take

LAMP = "light.desk_lamp"
KITCHEN_LIGHT = "light.ceiling_light"


async def test_one_real_take_teaches_and_others_act_even_after_a_restart(door, house):
    await door.teach(take(1, "backward", 1), LAMP)
    assert len(house.office.announcements) == 1
    assert "desk lamp" in house.office.announcements[0].lower()

    turn = await door.say(take(1, "backward", 2))
    assert house.state(LAMP) == "on"
    assert "desk lamp" in turn.transcript.lower()
    await house.switch_off_later(LAMP)

    await door.restart()
    await door.say(take(1, "backward", 3))
    assert house.state(LAMP) == "on"


async def test_untaught_speech_does_nothing_and_names_no_device(door, house):
    await door.teach(take(1, "backward", 1), LAMP)

    turn = await door.say(take(1, "zoom_in", 1))

    assert house.state(LAMP) == "off"
    assert "lamp" not in turn.transcript.lower()


def loud_part(samples):
    loud = np.flatnonzero(np.abs(samples.astype(int)) > np.abs(samples).max() / 10)
    return samples[loud[0] : loud[-1]]


def with_two_pauses(number):
    words = ("backward", "direction", "cancel")
    first, second, third = (loud_part(take(1, word, number)) for word in words)
    return np.concatenate([first, silence(1.5), second, silence(1.5), third])


async def test_a_command_with_two_long_pauses_is_heard_whole(door, house):
    happenings = []
    door.profile.subscribe(happenings.append)
    await door.teach(with_two_pauses(1), LAMP)

    await door.say(with_two_pauses(2))

    assert house.state(LAMP) == "on"
    heard = [one.utterance.samples for one in happenings if one.kind == "heard"]
    for number, samples in zip((1, 2), heard, strict=True):
        # All but 0.1 s at either end must be in what was heard, sample for sample.
        assert with_two_pauses(number)[1600:-1600].tobytes() in samples.tobytes()


async def test_two_satellites_at_once_each_get_their_own_answer(door, house):
    await door.teach(take(1, "backward", 1), LAMP)
    await door.teach(take(1, "options", 1), KITCHEN_LIGHT, at=house.kitchen)

    office, kitchen = await asyncio.gather(
        door.say(take(1, "backward", 2)),
        door.say(take(1, "options", 2), at=house.kitchen),
    )

    assert (house.state(LAMP), house.state(KITCHEN_LIGHT)) == ("on", "on")
    assert "desk lamp" in office.transcript.lower()
    assert "ceiling light" in kitchen.transcript.lower()


async def test_the_synthesised_clips_do_the_main_job_too(door, house):
    await door.teach(clip("let_me_see", 1), LAMP)

    await door.say(clip("let_me_see", 2))

    assert house.state(LAMP) == "on"
