import io
import zipfile
from pathlib import Path

import pytest

from tests.harness.speech import clip
from tests.panel.client import RefusedError

LAMP = "light.desk_lamp"


async def test_an_export_comes_back_whole_and_only_once(person, panel):
    await person.teach(clip("let_me_see", 1), LAMP)
    library = person.profile.library
    (lesson,) = library.lessons.values()
    samples, archive = library.store.samples(lesson.id), await panel.export()

    await panel.ask("erase")
    assert not list(Path(person.hass.config.path("own_words")).rglob("*.wav"))  # noqa: ASYNC240
    assert (await panel.ask("heard"))["entries"] == []

    assert await panel.import_(archive) == {"added": 1}
    assert await panel.import_(archive) == {"added": 0}
    assert (library.store.samples(lesson.id) == samples).all()
    await person.say(clip("let_me_see", 2))
    assert person.house.state(LAMP) == "on"


async def test_a_device_left_unmatched_keeps_its_lessons_and_works_nothing(
    person, panel
):
    await person.teach(clip("let_me_see", 1), LAMP)
    archive = await panel.export()
    await panel.ask("erase")

    await panel.ask("import", token=(await panel.upload(archive))["token"], devices={})
    await person.say(clip("let_me_see", 2))

    assert len(person.profile.library.lessons) == 1
    assert person.house.state(LAMP) == "off"


async def test_one_damaged_recording_imports_nothing(person, panel):
    await person.teach(clip("let_me_see", 1), LAMP)
    await person.teach(clip("time_to_read", 1), "fan.fan")
    source, damaged = zipfile.ZipFile(io.BytesIO(await panel.export())), io.BytesIO()
    with zipfile.ZipFile(damaged, "w") as target:
        for name in source.namelist():
            target.writestr(name, b"RIFF" if "fan" in name else source.read(name))
    await panel.ask("erase")

    with pytest.raises(RefusedError, match="bad_recording"):
        await panel.import_(damaged.getvalue())

    await person.restart()
    assert not person.profile.library.lessons
