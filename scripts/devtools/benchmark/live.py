"""A real Home Assistant, whose profiles are given lessons made from real takes."""

import itertools
import json
import shutil
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from custom_components.own_words.engine.audio import Samples, to_samples
from custom_components.own_words.engine.example import Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.listening import Heard
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.teaching.lesson import Lesson, Origin
from custom_components.own_words.teaching.sound_cache import SoundCache
from custom_components.own_words.teaching.store import to_wav

from ..demo.client import Json
from ..demo.demo import PERSON, Demo, running_demo
from ..demo.instance import Instance
from ..model import model_folder
from .arabic import Arabic
from .bench import Bench, listen

DEVICES = (
    "light.desk_lamp",
    "light.reading_light",
    "light.ceiling_light",
    "fan.fan",
    "switch.kettle",
)
_LESSON_TAKES = (1, 2, 3)

type Taught = list[tuple[Heard, Frame]]


class Speech:
    """One word for each device, and the takes of other words to fill a profile."""

    def __init__(self, bench: Bench) -> None:
        self._arabic = Arabic(bench)
        self._untaught = Recogniser(bench.model)
        self.speakers = self._arabic.speakers
        words = self._arabic.unseen_words
        self._words = dict(zip(DEVICES, words, strict=False))
        self._others = [
            self._heard(self.speakers[-1], word, number)
            for word in words[len(DEVICES) :]
            for number in _LESSON_TAKES
        ]

    def take(self, speaker: str, device: str, number: int) -> Samples:
        """Return a take of the word for a device."""
        return to_samples(self._arabic.take(speaker, self._words[device], number))

    def lessons(self, speaker: str, frames: dict[str, Frame]) -> Taught:
        """Teach each device's word three times."""
        return [
            (self._heard(speaker, self._words[device], number), frame)
            for device, frame in frames.items()
            for number in _LESSON_TAKES
        ]

    def filler(self, frames: Sequence[Frame], count: int) -> Taught:
        """Return lessons for some other commands, which repeat a few recordings."""
        thrice = (frame for frame in itertools.cycle(frames) for _ in _LESSON_TAKES)
        pairs = zip(itertools.cycle(self._others), thrice, strict=False)
        return list(itertools.islice(pairs, count))

    def _heard(self, speaker: str, word: str, number: int) -> Heard:
        return listen(self._untaught, self._arabic.take(speaker, word, number))


class Live:
    """The demo, with the probe in it."""

    def __init__(self, demo: Demo) -> None:
        self.demo = demo
        self.client = demo.client

    async def probe(self, job: str, **arguments: Json) -> Json:
        """Run one of the probe's jobs inside Home Assistant."""
        return await self.client.command("probe/run", job=job, arguments=arguments)

    async def commands(self, action: str) -> dict[str, Frame]:
        """Return a command for each device."""
        keys = await self.client.command(
            "config/entity_registry/get_entries", entity_ids=DEVICES
        )
        return {one: Frame(action=action, target=keys[one]["id"]) for one in DEVICES}

    async def entry_ids(self) -> dict[str, str]:
        """Return each person's entry."""
        entries = await self.client.command("config_entries/get", domain="own_words")
        return {entry["title"]: entry["entry_id"] for entry in entries}

    async def store(self, lessons: Taught, person: str = PERSON) -> None:
        """Replace a person's files. They are read at the next reload."""
        entry_id, config = (await self.entry_ids())[person], self.demo.instance.folder
        cache = SoundCache(config / ".cache/own_words/sounds" / entry_id)
        _write_lessons(config / "own_words" / entry_id / "lessons", cache, lessons)


@asynccontextmanager
async def live_instance() -> AsyncIterator[Live]:
    """Run a new instance for the length of a measurement."""
    with TemporaryDirectory(prefix="own-words-benchmark-") as folder:
        instance = Instance(Path(folder))
        instance.helpers.append(Path(__file__).with_name("probe"))
        try:
            async with running_demo(instance, model_folder()) as demo:
                yield Live(demo)
        except Exception as error:
            error.add_note(instance.log_tail())
            raise


def _write_lessons(
    folder: Path, cache: SoundCache, lessons: Iterable[tuple[Heard, Frame]]
) -> None:
    """Go round the store, which would wait for the disk after every file."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    recordings: dict[int, Path] = {}
    for number, (heard, frame) in enumerate(lessons):
        if heard.sound is None:
            continue
        name = f"lesson{number}"
        lesson = Lesson(name, frame, Trust.TAUGHT, Origin.REQUEST, number, name)
        (folder / f"{name}.json").write_text(json.dumps(lesson.to_record()))
        path = folder / f"{name}.wav"
        if recordings.setdefault(id(heard), path) == path:
            path.write_bytes(to_wav(heard.samples))
        else:
            path.hardlink_to(recordings[id(heard)])
        cache.put(name, heard.sound)
