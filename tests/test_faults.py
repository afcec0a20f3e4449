"""Whatever breaks on the disk, the rest keeps working and a repair says what to do."""

import asyncio
import errno
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import issue_registry as ir

from custom_components.own_words import model_files
from custom_components.own_words.teaching.library import UNDO_SECONDS
from tests.harness.speech import clip, silence

LAMP = "light.desk_lamp"
FAN = "fan.fan"
STORED = Path(__file__).parent / "stored_profile"


@pytest.fixture
async def taught(person):
    for phrase, entity_id in (("let_me_see", LAMP), ("time_to_read", FAN)):
        person.profile.teach_next(person.profile.frame_for("on", entity_id))
        await person.say(clip(phrase, 1))
    assert person.profile.library.lesson_count == 2
    return person


def folder_of(door):
    return Path(door.hass.config.path("own_words", door.entry.entry_id))


def cache_of(door):
    return Path(door.hass.config.cache_path("own_words"))


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def repairs(door):
    issues = ir.async_get(door.hass).issues.values()
    return {issue.translation_key for issue in issues if issue.domain == "own_words"}


def full_disk():
    return patch.object(os, "fsync", side_effect=OSError(errno.ENOSPC, "No space left"))


def exported(library):
    return [(one, library.store.samples(one.id)) for one in library.lessons.values()]


async def switches_on(door, phrase, entity_id, take=2):
    assert door.house.state(entity_id) == "off"
    await door.say(clip(phrase, take))
    return door.house.state(entity_id) == "on"


async def choose_model(door, folder):
    data = {**door.entry.data, "model_folder": str(folder)}
    door.hass.config_entries.async_update_entry(door.entry, data=data)
    await door.hass.config_entries.async_reload(door.entry.entry_id)


async def test_a_full_disk_refuses_changes_and_commands_still_work(taught):
    library = taught.profile.library
    before = contents(folder_of(taught))
    copies = [(replace(one, id=f"x{one.id}"), wav) for one, wav in exported(library)]
    with full_disk():
        taught.profile.teach_next(taught.profile.frame_for("off", FAN))
        assert (await taught.say(clip("fan_off", 1))).failed
        assert repairs(taught) == {"cannot_save"}
        with pytest.raises(OSError, match="No space"):
            await library.async_import(copies)
        with pytest.raises(OSError, match="No space"):
            await library.async_update(replace(exported(library)[0][0], label="new"))
        assert contents(folder_of(taught)) == before
        assert await switches_on(taught, "let_me_see", LAMP)
        assert await taught.profile.async_forget(entity_id=FAN) == 1


@pytest.mark.parametrize("suffix", ["json", "wav"])
async def test_a_damaged_lesson_is_set_aside_with_a_repair(taught, suffix):
    lamp = next(iter(taught.profile.library.lessons))
    path = folder_of(taught) / f"lessons/{lamp}.{suffix}"
    path.write_bytes(damaged := path.read_bytes()[:100])
    shutil.rmtree(cache_of(taught))
    await taught.restart()

    assert repairs(taught) == {"lessons_damaged"}
    aside = contents(folder_of(taught) / "damaged").values()
    assert len(aside) == 2
    assert damaged in aside
    assert await switches_on(taught, "time_to_read", FAN)

    shutil.rmtree(folder_of(taught) / "damaged")
    await taught.restart()
    assert not repairs(taught)


async def test_a_damaged_format_file_and_cache_cost_no_lesson(taught):
    (folder_of(taught) / "format.json").write_bytes(b"\0\0")
    for path in filter(Path.is_file, cache_of(taught).rglob("*")):
        path.write_bytes(path.read_bytes()[:-1] + b"?")
    await taught.restart()

    assert repairs(taught) == {"lessons_damaged"}
    assert await switches_on(taught, "let_me_see", LAMP)
    assert await switches_on(taught, "time_to_read", FAN)


async def test_damaged_habits_cost_no_lesson(taught, hass, hass_storage):
    await hass.config_entries.async_unload(taught.entry.entry_id)
    hass_storage["own_words.habits"] = {"version": 1, "data": ["junk"]}
    await taught.restart()
    assert await switches_on(taught, "let_me_see", LAMP)


async def test_a_model_with_wrong_bytes_is_never_used(taught, model_folder, tmp_path):
    before = contents(folder_of(taught))
    damaged = shutil.copytree(model_folder, tmp_path / "damaged_model")
    with (damaged / "model.safetensors").open("r+b") as weights:
        weights.seek(-1_000_000, os.SEEK_END)
        weights.write(bytes(4096))
    await choose_model(taught, damaged)
    assert not await taught.profile.async_wait_ready()
    shutil.rmtree(damaged)

    assert repairs(taught) == {"model_unusable"}
    assert (await taught.say(clip("let_me_see", 2))).failed
    assert contents(folder_of(taught)) == before

    await choose_model(taught, model_folder)
    assert await switches_on(taught, "let_me_see", LAMP)
    assert not repairs(taught)


async def test_a_newer_store_is_refused_untouched_with_a_repair(taught, hass):
    (folder_of(taught) / "format.json").write_text('{"format": 2}')
    before = contents(folder_of(taught))
    await hass.config_entries.async_reload(taught.entry.entry_id)

    assert taught.entry.state is ConfigEntryState.SETUP_ERROR
    assert taught.entry.error_reason_translation_key == "newer_store"
    assert repairs(taught) == {"newer_store"}
    assert contents(folder_of(taught)) == before

    (folder_of(taught) / "format.json").write_text('{"format": 1}')
    await taught.restart()
    assert not repairs(taught)


async def test_a_backup_restored_with_no_model_comes_back_whole(
    taught, hass, model_folder
):
    lessons = dict(taught.profile.library.lessons)
    await hass.config_entries.async_unload(taught.entry.entry_id)
    shutil.rmtree(cache_of(taught))
    offline = model_files.ModelError(model_files.Fault.DOWNLOAD_FAILED, "offline")
    with patch.object(model_files, "download", side_effect=offline):
        await choose_model(taught, "")
        await hass.async_block_till_done(wait_background_tasks=True)
    assert repairs(taught) == {"model_absent"}

    def download(folder, _on_progress):
        folder.mkdir(parents=True)
        for file in model_files.FILES:
            (folder / file.name).symlink_to(model_folder / file.name)

    loaded = asyncio.Event()
    with patch.object(model_files, "download", download):
        await hass.config_entries.async_reload(taught.entry.entry_id)
        taught.entry.async_on_state_change(
            lambda: taught.entry.state is ConfigEntryState.LOADED and loaded.set()
        )
        await asyncio.wait_for(loaded.wait(), 60)
    assert await taught.profile.async_wait_ready()
    assert taught.profile.library.lessons == lessons
    assert await switches_on(taught, "let_me_see", LAMP)
    assert not repairs(taught)

    await hass.config_entries.async_remove(taught.entry.entry_id)
    assert not any(map(Path.is_file, cache_of(taught).rglob("*")))
    assert not folder_of(taught).exists()


async def test_a_profile_stored_by_the_first_release_opens_and_works(person, hass):
    """Never change the stored files: a later format must learn to read them."""
    await hass.config_entries.async_unload(person.entry.entry_id)
    shutil.copytree(STORED, folder_of(person))
    await person.restart()

    assert not repairs(person)
    lessons = person.profile.library.lessons
    records = {path.stem: path.read_text() for path in STORED.glob("lessons/*.json")}
    assert len(lessons) == len(records) == 4
    for lesson_id, record in records.items():
        assert lessons[lesson_id].to_record().items() >= json.loads(record).items()
    assert await switches_on(person, "let_me_see", LAMP, take=3)


async def test_a_delete_can_be_undone_until_its_recording_is_erased(taught, house):
    library = taught.profile.library
    lessons = dict(library.lessons)
    lamp = next(iter(lessons.values()))

    token = await library.async_discard([lamp])
    assert lamp.frame not in library.commands
    assert lamp.id not in library.recogniser.examples
    assert [await library.async_restore(token) for _ in range(2)] == [1, 0]
    await house.settle()
    assert list(library.lessons.items()) == list(lessons.items())
    assert await switches_on(taught, "let_me_see", LAMP)

    token = await library.async_discard(library.lessons.values())
    await house.wait(UNDO_SECONDS + 1)
    assert await library.async_restore(token) == 0
    assert not list(folder_of(taught).rglob("*.wav"))
    assert not contents(cache_of(taught))


async def test_erasing_leaves_no_recording_of_any_kind(taught):
    library = taught.profile.library
    lamp, fan = library.lessons.values()
    await library.async_import([(replace(lamp, id="damaged"), silence(1))])
    token = await library.async_discard([fan])
    await taught.house.settle()
    assert len(list(folder_of(taught).rglob("*.wav"))) == 3

    await library.async_erase()
    assert await library.async_restore(token) == 0
    assert list(contents(folder_of(taught))) == [Path("format.json")]
    assert not contents(cache_of(taught))
    assert not repairs(taught)
    assert not await switches_on(taught, "let_me_see", LAMP)


async def test_an_import_is_all_or_nothing_and_sets_silence_aside(taught, house):
    library = taught.profile.library
    recorded = exported(library)
    await library.async_remove(library.lessons.values())

    def cut_short():
        yield recorded[0]
        raise ValueError("cut short")

    with pytest.raises(ValueError, match="cut short"):
        await library.async_import(cut_short())
    assert not library.lessons
    assert not list(folder_of(taught).rglob("*.wav"))

    silent = [(replace(recorded[0][0], id=f"silent{n}"), silence(n)) for n in (0, 1)]
    assert await library.async_import(recorded * 2 + silent) == 4
    await house.settle()
    assert (library.waiting, library.lesson_count) == (0, 2)
    assert repairs(taught) == {"lessons_damaged"}
    assert await switches_on(taught, "let_me_see", LAMP)
