"""Bad audio through both doors: it ends, does nothing wrong and leaves no trace."""

import asyncio
import itertools

import numpy as np
import pytest

from tests.harness.speech import clip, silence

LAMP = "light.desk_lamp"
RATE = 16_000


def devices_on(door):
    states = door.hass.states.async_all(("light", "fan"))
    return {state.entity_id for state in states if state.state == "on"}


@pytest.fixture
async def taught(door):
    for take in (1, 2):
        door.profile.teach_next(door.profile.frame_for("on", LAMP))
        await door.say(clip("let_me_see", take))
    assert door.profile.library.lesson_count == 2
    return door


async def chunks(audio, sizes):
    for size in itertools.cycle(sizes):
        if not audio:
            return
        yield audio[:size]
        audio = audio[size:]
        await asyncio.sleep(0)


async def test_what_is_not_speech_neither_acts_nor_teaches(taught):
    click = silence(1)
    click[8000:8040] = 32767
    sounds = {
        "a hundredth of a second": silence(0.01),
        "silence": silence(12),
        "click": click,
        "stuck at full scale": np.full(32_000, -32768, np.int16),
        "clipped hum": np.tile(np.repeat(np.int16([32767, -32768]), 160), 100),
        "clipped hiss": np.random.default_rng(0).choice(
            np.int16([32767, -32768]), 32_000
        ),
    }
    for name, samples in sounds.items():
        turn = await taught.say(chunks(samples.tobytes(), [2048]))
        assert not turn.expects_answer, name
        assert not devices_on(taught), name
        await taught.house.wall("fan.fan", "turn_on")
        await taught.house.wait(4)
        assert len(taught.profile.library.lessons) == 2, name
        await taught.house.wall("fan.fan", "turn_off")


async def test_a_command_survives_clipping_and_any_size_of_chunk(taught):
    speech = np.concatenate([silence(0.3), clip("let_me_see", 3), silence(3)])
    clipped = (speech * 6.0).clip(-32768, 32767).astype(np.int16)
    assert np.count_nonzero(clipped == 32767) > 300
    for samples, sizes in ((clipped, [2048]), (speech, [333, 1, 0, 4097])):
        await taught.say(chunks(samples.tobytes(), sizes))
        assert devices_on(taught) == {LAMP}
        await taught.house.switch_off_later(LAMP)


async def test_speech_that_never_ends_is_cut_off(taught):
    await taught.set_options(speech_seconds=5)
    heard = []
    taught.profile.subscribe(heard.append)

    async def endless():
        talk = clip("unrelated", 1).tobytes()
        while True:
            yield talk
            await asyncio.sleep(0)

    await taught.say(endless())
    assert 3 < len(heard[0].utterance.samples) / RATE < 6
    assert not devices_on(taught)


async def test_a_satellite_that_drops_out_acts_on_nothing_and_blocks_nothing(taught):
    house, spoken = taught.house, asyncio.Event()

    async def cut_off():
        yield clip("let_me_see", 3)[:5000].tobytes()
        spoken.set()
        await asyncio.Event().wait()

    run = asyncio.create_task(taught.say(cut_off()))
    await spoken.wait()
    run.cancel()
    await asyncio.wait([run])
    await house.wait(20)
    assert not devices_on(taught)

    await taught.teach(clip("time_to_read", 1), "fan.fan", at=house.kitchen)
    assert taught.profile.library.lesson_count == 3
    await taught.say(clip("let_me_see", 3))
    assert devices_on(taught) == {LAMP}
