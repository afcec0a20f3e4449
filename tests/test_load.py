"""What must hold under load, apart from timings, which the benchmark takes."""

import asyncio
import gc
import threading
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import EVENT_STATE_CHANGED
from pytest_homeassistant_custom_component.common import async_capture_events
from threadpoolctl import threadpool_info

from custom_components.own_words.engine.model import SpeechModel
from custom_components.own_words.teaching.worker import Worker
from scripts.devtools.demo.demo_house.devices import Light
from tests.harness.door import Door
from tests.harness.satellite import Satellite
from tests.harness.speech import clip

LAMP = "light.desk_lamp"
PHRASES = ("let_me_see", "time_to_read")


async def spoken(phrase, take):
    """Stream a clip in a few pieces, so that satellites take turns, and hang up."""
    for piece in np.array_split(clip(phrase, take), 8):
        yield piece.tobytes()
        await asyncio.sleep(0)


async def teach(door, phrase, action, entity_id):
    door.profile.teach_next(door.profile.frame_for(action, entity_id))
    assert (await door.say(spoken(phrase, 1))).reply.startswith("Learned")


def census():
    """Count the living objects of each of the integration's classes."""
    gc.collect()
    kinds = Counter(map(type, gc.get_objects()))
    return Counter(
        {
            kind.__qualname__: count
            for kind, count in kinds.items()
            if str(kind.__module__).startswith("custom_components.own_words")
        }
    )


@pytest.mark.parametrize("way_in", ["entities", "wyoming"])
async def test_four_satellites_and_five_people_never_cross(house, model_folder, way_in):
    """Everybody has the same two phrases, and means other lights by them."""
    satellites = [house.office, house.kitchen, Satellite("Hall"), Satellite("Porch")]
    for satellite in satellites[2:]:
        await house.add_satellite(satellite, area=satellite.name)
    people, lights = [], {}
    for number in range(5):
        people.append(await Door(house, way_in).set_up(model_folder, f"P{number}"))
        for phrase in PHRASES:
            light = Light(f"Light {len(lights)}")
            lights[number, phrase] = await house.add(light)
            await teach(people[number], phrase, "on", light.entity_id)

    for who in ((0, 1, 2, 3), (4, 4, 1, 1), (3, 2, 0, 4)):
        said = list(zip(who, PHRASES * 2, strict=True))
        turns = await asyncio.gather(
            *(
                people[number].say(spoken(phrase, 2), at=satellite)
                for (number, phrase), satellite in zip(said, satellites, strict=True)
            )
        )
        meant = [lights[one] for one in said]
        assert [(turn.transcript, turn.failed) for turn in turns] == [
            (f"Turn on {house.entity(light).name}", False) for light in meant
        ]
        assert {one for one in lights.values() if house.state(one) == "on"} == {*meant}
        await house.switch_off_later(*meant)
    assert [person.profile.library.lesson_count for person in people] == [2] * 5


@patch("custom_components.own_words.home.causes._REMEMBERED_CONTEXTS", 2)
@patch("custom_components.own_words.teaching.journal.MOST_ENTRIES", 2)
async def test_commands_and_reloads_leave_nothing_behind(door, house, hass):
    await teach(door, "let_me_see", "toggle", LAMP)

    async def live_a_while(commands):
        door.profile.set_learning(False)
        for _ in range(commands):
            assert not (await door.say(spoken("let_me_see", 2))).failed
            await door.say(spoken("time_to_read", 1))
            await house.wait(700)
        threads = [one.name for one in threading.enumerate() if one.name == "own_words"]
        return census() + Counter(hass.bus.async_listeners()) + Counter(threads)

    await door.restart()
    before = await live_a_while(2)
    assert before["Profile"] >= before["own_words"] == 1
    assert dict(await live_a_while(3) - before) == {}

    for _ in range(3):
        await door.restart()
    assert dict(await live_a_while(1) - before) == {}


async def test_start_up_does_not_wait_for_the_model(person, house, hass):
    await teach(person, "let_me_see", "on", LAMP)
    may_load, load = threading.Event(), SpeechModel.load

    def slow_load(folder):
        may_load.wait(120)
        return load(folder)

    with patch.object(SpeechModel, "load", slow_load):
        try:
            await hass.config_entries.async_reload(person.entry.entry_id)
            # Start-up waits for exactly these tasks.
            await hass.async_block_till_done()
            assert person.entry.state is ConfigEntryState.LOADED
            assert not person.profile.ready
        finally:
            may_load.set()
        await person.say(spoken("let_me_see", 2))
    assert house.state(LAMP) == "on"


async def test_inference_takes_one_core(person):
    pools = [one for one in threadpool_info() if one["user_api"] == "blas"]
    assert {pool["num_threads"] for pool in pools} == {1}


async def test_changes_that_nobody_spoke_about_start_no_work(person, house, hass):
    await teach(person, "let_me_see", "on", LAMP)
    entity_ids = [f"{domain}.n{n}" for domain in ("sensor", "light") for n in range(20)]
    for entity_id in entity_ids:
        hass.states.async_set(entity_id, "off")
    await house.wait(70)

    changes = async_capture_events(hass, EVENT_STATE_CHANGED)
    with patch.object(Worker, "run") as jobs:
        for state in ("on", "off") * 10:
            for entity_id in entity_ids:
                hass.states.async_set(entity_id, state)
            await house.wait(1)
    assert not jobs.called
    assert {change.data["entity_id"] for change in changes} == set(entity_ids)
