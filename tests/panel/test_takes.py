import subprocess
from functools import partial

import numpy as np
import pytest

from tests.harness.speech import clip, silence
from tests.panel.client import PanelClient, RefusedError, as_file

LAMP = "light.desk_lamp"


async def test_each_format_is_understood_as_the_wav_was_taught(person, panel, tmp_path):
    frame = person.profile.frame_for("on", LAMP)
    await panel.take(as_file(clip("let_me_see", 1)), frame)
    (source := tmp_path / "take.wav").write_bytes(as_file(clip("let_me_see", 2)))

    for suffix in ("wav", "flac", "mp3", "m4a", "ogg"):
        saved = tmp_path / f"saved.{suffix}"
        convert = ["ffmpeg", "-v", "error", "-i", source, "-ar", "44100", "-ac", "2"]
        subprocess.run([*convert, saved], check=True)  # noqa: ASYNC221
        result = await panel.take(saved.read_bytes())

        assert (result["verdict"], result["guesses"][0]["frame"]) == ("act", frame)
    assert person.house.state(LAMP) == "off"
    assert len(person.profile.library.lessons) == 1


async def test_a_file_that_holds_no_take_is_named_and_stores_nothing(person, panel):
    frame = person.profile.frame_for("on", LAMP)
    playlist = b"#EXTM3U\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n"

    for data in (b"", b"not audio", playlist):
        with pytest.raises(RefusedError, match="not_audio"):
            await panel.take(data, frame)
    with pytest.raises(RefusedError, match="audio_too_long"):
        await panel.take(as_file(silence(61), "FLAC"), frame)
    assert await panel.take(as_file(silence(2)), frame) == {"error": ["no_speech", ""]}
    assert not person.profile.library.lessons


async def test_a_person_who_takes_long_to_begin_is_still_heard(person, panel):
    late = np.concatenate([silence(25), clip("let_me_see", 1)])

    result = await panel.take(as_file(late), person.profile.frame_for("on", LAMP))

    assert result["lesson_id"] in person.profile.library.lessons


async def test_a_take_with_another_commands_words_says_so(person, panel):
    on, off = (person.profile.frame_for(action, LAMP) for action in ("on", "off"))
    await panel.take(as_file(clip("let_me_see", 1)), on)

    same = await panel.take(as_file(clip("let_me_see", 2)), off)
    other = await panel.take(as_file(clip("time_to_read", 1)), off)

    assert (same["like"], other["like"]) == ("turn on Desk lamp", None)


async def test_a_lesson_that_begins_with_a_well_known_command_is_not_cut_short(
    person, panel
):
    on, off = (person.profile.frame_for(action, LAMP) for action in ("on", "off"))
    for number in (1, 2, 3, 4, 1):
        await panel.take(as_file(clip("let_me_see", number)), on)
    longer = np.concatenate([clip("let_me_see", 2), silence(0.5), clip("no", 1)])

    result = await panel.take(as_file(longer), off)

    stored = person.profile.library.store.samples(result["lesson_id"])
    assert len(stored) > len(clip("let_me_see", 2)) + len(silence(0.5))


async def test_a_borrowed_satellite_teaches_once_and_switches_nothing(
    door, hass_ws_client
):
    panel = PanelClient(door, partial(hass_ws_client, door.hass), None)
    frame, house = dict(door.profile.frame_for("on", LAMP)), door.house
    await panel.ask("borrow", frame=frame, satellite_id=house.office.entity_id)

    await door.say(clip("turn_on_the_desk_lamp", 1))
    assert (house.state(LAMP), len(door.profile.library.lessons)) == ("off", 1)

    await door.say(clip("turn_on_the_desk_lamp", 2))
    assert house.state(LAMP) == "on"
