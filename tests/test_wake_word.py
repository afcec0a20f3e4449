"""A satellite streams, the name wakes it, and the command is carried out."""

import asyncio
import logging
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.components import assist_pipeline, wake_word

from custom_components.own_words.teaching.worker import Priority
from tests.harness.door import Door
from tests.harness.satellite import open_microphone
from tests.harness.speech import clip, silence, spoken, takes

LAMP = "light.desk_lamp"
READING_LIGHT = "light.reading_light"
NAME = spoken(clip("time_to_read", 4))
OTHER_NAME = spoken(clip("unrelated", 4))
COMMAND = spoken(clip("let_me_see", 2))


async def prepare(door, name="time_to_read", target=LAMP):
    await door.teach_name(*takes(name))
    door.profile.teach_next(door.profile.frame_for("on", target))
    await door.say(clip("let_me_see", 2))


@pytest.mark.parametrize("pause", [0, 6])
async def test_the_whole_command_is_heard_after_any_pause(door, house, pause):
    await prepare(door)
    happenings = []
    door.profile.subscribe(happenings.append)

    await door.stream(clip("lamp_off", 1), silence(1), NAME, silence(pause), COMMAND)

    assert house.state(LAMP) == "on"
    (heard,) = (one.utterance.samples for one in happenings if one.kind == "heard")
    assert COMMAND[800:-800].tobytes() in heard.tobytes()
    assert len(heard) < len(COMMAND) + len(NAME)


@pytest.mark.parametrize("has_name", [True, False])
async def test_a_command_without_the_name_does_nothing(door, house, has_name):
    await prepare(door) if has_name else await door.teach(clip("let_me_see", 2), LAMP)

    turn = await door.stream(silence(0.5), COMMAND)

    assert (turn.wake_word_id, house.state(LAMP)) == (None, "off")


async def test_a_run_that_waited_for_an_hour_still_acts(person, house):
    await prepare(person)

    async def late():
        yield silence(1).tobytes()
        await house.wait(3600)
        async for chunk in open_microphone(NAME, COMMAND):
            yield chunk

    await person.stream(late())

    assert house.state(LAMP) == "on"


@pytest.fixture
async def other(person, house, model_folder):
    await prepare(person)
    other = await Door(house, "entities").set_up(model_folder, "Other")
    await prepare(other, "unrelated", READING_LIGHT)
    return other


async def test_two_people_share_a_satellite(person, other, house):
    await person.stream(OTHER_NAME, COMMAND)
    assert (house.state(LAMP), house.state(READING_LIGHT)) == ("off", "on")
    assert (len(person.wakes.recent()), len(other.wakes.recent())) == (0, 1)

    await person.say(clip("let_me_see", 2))
    assert house.state(LAMP) == "on"


async def test_the_answer_goes_to_the_person_who_was_asked(person, other, house):
    asked = await person.stream(OTHER_NAME, silence(1), OTHER_NAME)
    assert asked.expects_answer

    await person.say(clip("let_me_see", 2))

    assert (house.state(LAMP), house.state(READING_LIGHT)) == ("off", "on")


async def test_an_assistant_can_be_kept_to_one_name(person, other, hass):
    entity = person.house.entity(person.pipeline.wake_word_entity)
    offered = {one.name: one.id for one in await entity.get_supported_wake_words()}
    assert list(offered) == ["Anyone's taught name", "Tester", "Other"]
    await assist_pipeline.async_update_pipeline(
        hass, person.pipeline, wake_word_id=offered["Tester"]
    )

    assert (await person.stream(OTHER_NAME)).wake_word_id is None
    assert (await person.stream(NAME)).wake_word_id == person.entry.entry_id


async def test_a_reload_ends_the_run_only_once_the_next_can_start(person, house):
    await prepare(person)
    entries, progress = house.hass.config_entries, []

    async def through_a_reload():
        yield silence(0.5).tobytes()
        await entries.async_unload(person.entry.entry_id)
        yield silence(0.5).tobytes()
        await entries.async_setup(person.entry.entry_id)
        progress.append("outlasted")
        yield silence(0.5).tobytes()
        progress.append("went on with the old entities")

    await person.stream(through_a_reload())
    assert progress == ["outlasted"]

    assert await person.profile.async_wait_ready()
    await person.stream(NAME, COMMAND)
    assert house.state(LAMP) == "on"


class StockEngine(wake_word.WakeWordDetectionEntity):
    _attr_name = "Stock"

    async def get_supported_wake_words(self):
        return []

    async def _async_process_audio_stream(self, stream, wake_word_id):
        return wake_word.DetectionResult("stock", "stock", 0)


async def test_an_assistant_that_names_no_engine_keeps_the_stock_one(person, house):
    await house.add(StockEngine(), expose=False)
    await assist_pipeline.async_update_pipeline(
        house.hass, person.pipeline, wake_word_entity=None, wake_word_id=None
    )

    assert (await person.stream(silence(1))).wake_word_id == "stock"


async def test_wake_audio_reaches_neither_the_disk_nor_the_log(door, hass, caplog):
    await prepare(door)

    def files():
        root = Path(hass.config.config_dir)
        return {path for path in root.rglob("*") if ".storage" not in path.parts}

    before = files()
    with caplog.at_level(logging.DEBUG, "homeassistant.components.assist_pipeline"):
        assert (await door.stream(NAME, silence(0.1), clip("no", 1))).wake_word_id

    assert files() == before
    assert "wake-word-detection result" in caplog.text
    # Home Assistant's own Wyoming client prints one chunk; we can hide only ours.
    assert door.name == "wyoming" or "\\x" not in caplog.text


async def test_all_wake_listening_gives_way_to_commands(person):
    await prepare(person)
    worker = person.profile.person.household.worker

    with patch.object(worker, "run", wraps=worker.run) as run:
        await asyncio.wait_for(person.stream(OTHER_NAME), 60)

    assert min(call.args[0] for call in run.call_args_list) > Priority.LESSON
