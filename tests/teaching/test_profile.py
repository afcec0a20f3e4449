"""Faults, streams and the rest of a profile's life."""

import asyncio
import errno
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.components.demo.media_player import DemoMusicPlayer
from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er

from custom_components.own_words.engine.model import SpeechModel
from custom_components.own_words.teaching.exchange import Caller, Problem
from custom_components.own_words.teaching.objection import ObjectionError
from tests.harness.door import Door
from tests.harness.satellite import microphone
from tests.teaching.words import FAN, LAMP, given, teach, word


def files(door, pattern):
    return sorted(Path(door.hass.config.config_dir).glob(pattern))


async def test_a_restart_encodes_only_what_the_cache_has_lost(person):
    await teach(person, "lamp", "on", LAMP)
    await teach(person, "fan", "on", FAN)
    with patch.object(
        SpeechModel, "sound_of", autospec=True, side_effect=SpeechModel.sound_of
    ) as encode:
        await person.restart()
        assert encode.call_count == 0
        files(person, ".cache/own_words/sounds/*/*/*")[0].write_bytes(b"junk")
        await person.restart()
        assert encode.call_count == 1
    for name in ("lamp", "fan"):
        assert (await person.say(word(name, 2))).reply == "Done."


async def test_a_damaged_recording_is_set_aside_and_reported(person):
    await teach(person, "lamp", "on", LAMP)
    for pattern in ("own_words/*/lessons/*.wav", ".cache/own_words/sounds/*/*/*"):
        files(person, pattern)[0].write_bytes(b"junk")
    await teach(person, "fan", "on", FAN)
    await person.restart()
    assert given(person) == ["turn on Fan"]
    assert set(person.profile.problems) == {Problem.LESSONS_DAMAGED}


async def test_a_full_disk_is_said_aloud(door):
    await door.say(word("lamp"))
    full = OSError(errno.ENOSPC, "No space left on device")
    with patch("custom_components.own_words.teaching.store._write", side_effect=full):
        await door.house.wall(LAMP, "turn_on")
        await door.house.wait(4)
    assert door.house.office.announcements == [
        "I couldn't save that lesson. The disk may be full."
    ]
    assert set(door.profile.problems) == {Problem.CANNOT_SAVE}
    await teach(door, "lamp", "on", LAMP)
    assert door.profile.problems == {}


async def test_an_unavailable_or_missing_device_is_said_aloud(door):
    await teach(door, "lamp", "on", LAMP)
    door.hass.states.async_set(LAMP, "unavailable", {"friendly_name": "Desk lamp"})
    turn = await door.say(word("lamp", 2))
    assert (turn.reply, turn.failed) == ("Desk lamp is unavailable.", True)
    er.async_get(door.hass).async_remove(LAMP)
    await door.house.settle()
    assert door.profile.problems == {Problem.DEVICE_GONE: "turn on Desk lamp"}
    assert (await door.say(word("lamp", 2))).failed
    assert await door.profile.async_forget_gone() == 1


async def test_a_stalled_stream_of_odd_chunks_ends_with_what_it_held(person):
    await teach(person, "lamp", "on", LAMP)
    stalled = asyncio.Event()

    async def stream():
        audio = word("lamp", 2).tobytes()
        for start in range(0, len(audio), 333):
            yield audio[start : start + 333]
        stalled.set()
        await asyncio.Event().wait()

    hearing = asyncio.create_task(person.profile.async_hear(stream(), None))
    await stalled.wait()
    await person.house.wait(6)
    utterance = await hearing
    assert utterance.transcript == "Turn on Desk lamp"
    assert person.house.state(LAMP) == "off"
    replies = [
        await person.profile.async_respond(utterance, Caller(Context()))
        for _ in range(2)
    ]
    assert [reply.failed for reply in replies] == [False, True]


async def test_a_reload_in_the_middle_of_speech_ends_it_without_acting(person):
    await teach(person, "lamp", "on", LAMP)
    profile = person.profile

    async def stream():
        await person.restart()
        yield word("lamp", 2).tobytes()

    utterance = await profile.async_hear(stream(), None)
    reply = await profile.async_respond(utterance, Caller(Context()))
    assert (reply.text, person.house.state(LAMP)) == ("I can't listen just yet.", "off")


async def test_a_switch_after_unanswered_speech_is_not_for_the_speech_before(person):
    await person.say(word("lamp"))
    await person.profile.async_hear(microphone(word("fan")), None)
    await person.house.wall(FAN, "turn_on")
    await person.house.wait(20)
    assert given(person) == []


async def test_an_announcement_waits_until_the_satellite_is_idle(person):
    house = person.house
    await person.say(word("lamp"))
    person.hass.states.async_set(house.office.entity_id, "responding")
    await house.wall(LAMP, "turn_on")
    await house.wait(6)
    assert house.office.announcements == []
    house.office.async_write_ha_state()
    await house.wait(1)
    assert house.office.announcements == ["Learned: turn on Desk lamp."]


async def test_the_rooms_player_is_lowered_and_restored_without_teaching(person):
    player = await person.house.add(DemoMusicPlayer(), area="Office")
    await person.set_options(lower_media=True)
    volumes = []

    async def speech():
        yield word("lamp").tobytes()
        volumes.append(person.hass.states.get(player).attributes["volume_level"])

    await person.say(speech())
    await person.house.wait(4)
    volumes.append(person.hass.states.get(player).attributes["volume_level"])
    assert volumes == [0.25, 1]
    assert not person.profile.library.lessons


async def test_one_profile_never_learns_from_what_another_did(person, model_folder):
    house = person.house
    other = await Door(house, "entities").set_up(model_folder, "Second tester")
    await teach(other, "fan", "on", FAN)
    await person.say(word("lamp"))
    await other.say(word("fan", 2), at=house.kitchen)
    await house.wait(4)
    assert house.state(FAN) == "on"
    assert not person.profile.library.lessons


async def test_a_chosen_meaning_is_checked(person):
    for meaning, message in (
        (("yes", LAMP), "takes no device"),
        (("on",), "needs a device"),
        (("on", "light.none"), "does not exist"),
        (("brightness", LAMP, "101"), "cannot do"),
        (("brightness", LAMP, "nan"), "cannot do"),
        (("brightness", FAN, "50"), "cannot do"),
    ):
        with pytest.raises(ObjectionError, match=message):
            person.profile.frame_for(*meaning)
