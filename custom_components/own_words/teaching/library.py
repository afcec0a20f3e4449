"""One profile's lessons: the store, the cache and the recogniser, kept in step."""

import asyncio
import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterable, KeysView, Mapping
from pathlib import Path

from homeassistant.core import HomeAssistant

from ..engine.audio import Samples
from ..engine.example import Example, Trust
from ..engine.frame import Frame
from ..engine.model import SpeechModel
from ..engine.recogniser import Recogniser
from ..engine.sound import Sound
from ..home.frames import TARGET
from ..home.targets import keys_in
from .lesson import Lesson, Origin
from .sound_cache import SoundCache
from .store import LessonStore
from .worker import Priority, Worker

_LOGGER = logging.getLogger(__name__)

_LOAD_BATCH = 8
"""Small, so that another profile's command never waits long behind a rebuild."""

_MOST_COMPARED = 20
_WELL_CONFIRMED_OCCASIONS = 3
_ESTABLISHED_OCCASIONS = 3


class Library:
    """A change reaches the disk before it reaches the recogniser."""

    def __init__(
        self,
        hass: HomeAssistant,
        worker: Worker,
        folders: tuple[Path, Path],
        on_change: Callable[[], None],
    ) -> None:
        self._hass = hass
        self._worker = worker
        self._on_change = on_change
        self.store = LessonStore(folders[0])
        self._cache = SoundCache(folders[1])
        self.recogniser: Recogniser | None = None
        """None until every lesson is in it."""
        self.has_damage = False
        self._lessons: dict[str, Lesson] = {}
        self._sounds: dict[str, Sound] = {}
        self._by_frame: dict[Frame, dict[str, Lesson]] = {}
        self._taught_keys: Counter[str] = Counter()
        self._targets: Counter[str] = Counter()
        self._commands: Counter[Frame] = Counter()
        self._provisional: dict[str, Lesson] = {}
        self.lesson_count = 0
        """How many lessons a person gave, leaving out uses and marks against."""
        self._lock = asyncio.Lock()
        self._studying: asyncio.Task[None] | None = None
        self._has_news = False

    @property
    def lessons(self) -> Mapping[str, Lesson]:
        """Return every lesson by its id, oldest first."""
        return self._lessons

    @property
    def commands(self) -> KeysView[Frame]:
        """Return the frames that some words mean."""
        return self._commands.keys()

    @property
    def targets(self) -> KeysView[str]:
        """Return the targets of those frames."""
        return self._targets.keys()

    @property
    def provisional(self) -> Iterable[Lesson]:
        """Return the lessons that wait for a person's word."""
        return self._provisional.values()

    def lessons_for(self, frame: Frame, *trusts: Trust) -> list[Lesson]:
        """Return a frame's lessons, oldest first; with trusts, only those."""
        lessons = self._by_frame.get(frame, {}).values()
        return [lesson for lesson in lessons if not trusts or lesson.trust in trusts]

    def was_taught(self, key: str) -> bool:
        """Return whether a person vouched for any command to an entity or a place."""
        return key in self._taught_keys

    def is_well_confirmed(self, frame: Frame) -> bool:
        """Return whether a person has vouched for a command time and again."""
        return self._occasions(frame, Trust.TAUGHT) >= _WELL_CONFIRMED_OCCASIONS

    def is_new(self, frame: Frame) -> bool:
        """Return whether a command has hardly been taught or used."""
        occasions = self._occasions(frame, Trust.TAUGHT, Trust.UNCONFIRMED)
        return occasions < _ESTABLISHED_OCCASIONS

    async def async_open(self) -> None:
        """Read what the lessons mean. This needs no model."""
        lessons = await self._hass.async_add_executor_job(self.store.open)
        for batch in itertools.batched(lessons, 1000, strict=False):
            for lesson in batch:
                self._index(lesson)
            await asyncio.sleep(0)
        self.has_damage = await self._hass.async_add_executor_job(self.store.has_damage)

    async def async_load(self, model: SpeechModel) -> None:
        """Fill a recogniser from the cache, and from recordings where that fails."""
        async with self._lock:
            run = self._worker.run
            recogniser = await run(Priority.UPKEEP, Recogniser, model)
            await run(Priority.UPKEEP, self._cache.prune, set(self._lessons))
            lessons = list(self._lessons.values())
            for batch in itertools.batched(lessons, _LOAD_BATCH, strict=False):
                for lesson in await run(
                    Priority.UPKEEP, self._load, model, recogniser, batch
                ):
                    self._unindex(lesson)
                    self.has_damage = True
            self.recogniser = recogniser
        self._study(at_start=True)

    async def async_close(self) -> None:
        """Stop recognising and studying."""
        self.recogniser = None
        if self._studying:
            self._studying.cancel()
            await asyncio.wait([self._studying])

    async def async_add(self, lesson: Lesson, samples: Samples, sound: Sound) -> None:
        """Store a lesson, or replace the one with its id. Raises OSError."""
        async with self._lock:
            if lesson.id in self._lessons:
                await self._hass.async_add_executor_job(self.store.update, lesson)
            else:
                await self._hass.async_add_executor_job(self.store.add, lesson, samples)
                await self._hass.async_add_executor_job(
                    self._cache.put, lesson.id, sound
                )
                self._sounds[lesson.id] = sound
            await self._async_adopt(lesson)

    async def async_update(self, lesson: Lesson) -> None:
        """Change a lesson's frame or trust, if it is still there. Raises OSError."""
        async with self._lock:
            if lesson.id in self._lessons:
                await self._hass.async_add_executor_job(self.store.update, lesson)
                await self._async_adopt(lesson)

    async def async_remove(self, lessons: Iterable[Lesson]) -> int:
        """Delete lessons and their recordings, and return how many there were."""
        count = 0
        async with self._lock:
            for lesson_id in [lesson.id for lesson in lessons]:
                if lesson_id not in self._lessons:
                    continue
                await self._hass.async_add_executor_job(self._delete, lesson_id)
                self._unindex(self._lessons[lesson_id])
                self._sounds.pop(lesson_id, None)
                if self.recogniser:
                    forget = self.recogniser.forget
                    await self._worker.run(Priority.LESSON, forget, lesson_id)
                count += 1
        if count:
            self._study()
            self._on_change()
        return count

    async def async_sound_alike(self, sound: Sound, others: list[Sound]) -> list[bool]:
        """Return, for each of some sounds, whether it is a try at the same words."""
        if not (recogniser := self.recogniser) or not others:
            return [False] * len(others)
        return await self._worker.run(
            Priority.LESSON,
            lambda: [recogniser.alike(sound, other) for other in others],
        )

    async def async_alike(self, sound: Sound, lessons: list[Lesson]) -> list[Lesson]:
        """Return those of the latest of some lessons that hold the same words."""
        lessons = [one for one in lessons[-_MOST_COMPARED:] if one.id in self._sounds]
        sounds = [self._sounds[lesson.id] for lesson in lessons]
        flags = await self.async_sound_alike(sound, sounds)
        return list(itertools.compress(lessons, flags))

    async def async_suspects(self) -> set[str]:
        """Return the ids of lessons that look wrong."""
        suspects = set()
        # One job each, so that a command never waits for all of them.
        for lesson in list(self._lessons.values()):
            recogniser, sound = self.recogniser, self._sounds.get(lesson.id)
            if recogniser and sound and lesson.trust is not Trust.AGAINST:
                example = Example(lesson.id, lesson.frame, sound, lesson.trust)
                if await self._worker.run(
                    Priority.UPKEEP, recogniser.is_suspect, example
                ):
                    suspects.add(lesson.id)
        return suspects

    def _study(self, *, at_start: bool = False) -> None:
        """Have the recogniser look for words in the lessons, between commands."""
        self._has_news = True
        if self.recogniser and (self._studying is None or self._studying.done()):
            hass, work = self._hass, self._async_study(self.recogniser)
            # Home Assistant's start-up waits for any task but a background one.
            self._studying = (
                hass.async_create_background_task(work, "own_words study")
                if at_start
                else hass.async_create_task(work, "own_words study")
            )

    async def _async_study(self, recogniser: Recogniser) -> None:
        while self._has_news:
            self._has_news = False
            while await self._worker.run(Priority.UPKEEP, recogniser.study):
                pass

    def _load(
        self, model: SpeechModel, recogniser: Recogniser, lessons: Iterable[Lesson]
    ) -> list[Lesson]:
        """Return the lessons that had to be set aside."""
        damaged = []
        for lesson in lessons:
            if sound := self._cache.get(lesson.id) or self._encode(model, lesson.id):
                self._sounds[lesson.id] = sound
                recogniser.learn(Example(lesson.id, lesson.frame, sound, lesson.trust))
            else:
                _LOGGER.warning("The recording of lesson %s is damaged", lesson.id)
                self.store.set_aside(lesson.id)
                damaged.append(lesson)
        return damaged

    def _encode(self, model: SpeechModel, lesson_id: str) -> Sound | None:
        try:
            samples = self.store.samples(lesson_id)
        except ValueError, OSError:
            return None
        if sound := model.sound_of(samples):
            self._cache.put(lesson_id, sound)
        return sound

    def _delete(self, lesson_id: str) -> None:
        self.store.remove(lesson_id)
        self._cache.remove(lesson_id)

    async def _async_adopt(self, lesson: Lesson) -> None:
        if earlier := self._lessons.get(lesson.id):
            self._unindex(earlier)
        self._index(lesson)
        if self.recogniser:
            example = Example(
                lesson.id, lesson.frame, self._sounds[lesson.id], lesson.trust
            )
            await self._worker.run(Priority.LESSON, self.recogniser.learn, example)
        self._study()
        self._on_change()

    def _occasions(self, frame: Frame, *trusts: Trust) -> int:
        return len({lesson.occasion for lesson in self.lessons_for(frame, *trusts)})

    def _index(self, lesson: Lesson) -> None:
        self._lessons[lesson.id] = lesson
        self._by_frame.setdefault(lesson.frame, {})[lesson.id] = lesson
        if lesson.trust is Trust.PROVISIONAL:
            self._provisional[lesson.id] = lesson
        self._count(lesson, 1)

    def _unindex(self, lesson: Lesson) -> None:
        del self._lessons[lesson.id], self._by_frame[lesson.frame][lesson.id]
        if not self._by_frame[lesson.frame]:
            del self._by_frame[lesson.frame]
        self._provisional.pop(lesson.id, None)
        self._count(lesson, -1)

    def _count(self, lesson: Lesson, change: int) -> None:
        if lesson.trust is Trust.AGAINST:
            return
        _tally(self._commands, lesson.frame, change)
        if lesson.origin is not Origin.USE:
            self.lesson_count += change
        if target := lesson.frame.get(TARGET):
            _tally(self._targets, target, change)
            for key in keys_in(target) if lesson.trust is Trust.TAUGHT else ():
                _tally(self._taught_keys, key, change)


def _tally[K](counter: Counter[K], key: K, change: int) -> None:
    counter[key] += change
    if not counter[key]:
        del counter[key]
