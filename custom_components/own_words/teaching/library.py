"""One profile's lessons: the store, the cache and the recogniser, kept in step."""

import asyncio
import itertools
import logging
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant
from homeassistant.helpers.event import async_call_later

from ..engine.audio import Samples
from ..engine.example import Example
from ..engine.model import SpeechModel
from ..engine.recogniser import Recogniser
from ..engine.sound import Sound
from .catalogue import Catalogue
from .lesson import Lesson
from .sound_cache import SoundCache
from .store import LessonStore
from .worker import Priority, Worker

_LOGGER = logging.getLogger(__name__)

UNDO_SECONDS = 24 * 3600

_BATCH = 64
"""Lessons in one job or one turn of the event loop: few, so that no command waits."""

_MOST_COMPARED = 20


class Library(Catalogue):
    """A change reaches the disk before it reaches the recogniser."""

    def __init__(
        self,
        hass: HomeAssistant,
        worker: Worker,
        folders: tuple[Path, Path],
        on_change: Callable[[], None],
    ) -> None:
        super().__init__()
        self._hass = hass
        self._on_disk = hass.async_add_executor_job
        self._worker = worker
        self._on_change = on_change
        self.store = LessonStore(folders[0])
        self._cache = SoundCache(folders[1])
        self.recogniser: Recogniser | None = None
        """None until every lesson is in it."""
        self._filling: Recogniser | None = None
        """The same one, from the moment it is made."""
        self.has_damage = False
        self._sounds: dict[str, Sound] = {}
        self._waiting: set[str] = set()
        self._undo_timers: dict[str, CALLBACK_TYPE] = {}
        self._finishing: set[asyncio.Task[Any]] = set()
        self._lock = asyncio.Lock()
        self._upkeep: asyncio.Task[None] | None = None
        self._has_news = False

    @property
    def waiting(self) -> int:
        """Return how many lessons are stored, but not recognised yet."""
        return len(self._waiting)

    async def async_open(self) -> None:
        """Read what the lessons mean. This needs no model."""
        await self._async_index(await self._on_disk(self.store.open))
        self.has_damage = await self._on_disk(self.store.has_damage)

    async def async_load(self, model: SpeechModel) -> None:
        """Fill a recogniser from the cache, and from recordings where that fails."""
        recogniser = await self._worker.run(Priority.UPKEEP, Recogniser, model)
        self._filling = recogniser
        async with self._lock:
            await self._on_disk(self._cache.prune, set(self._lessons))
        while self._waiting:
            await self._async_catch_up(recogniser)
        self.recogniser = recogniser
        self._keep_up(in_background=True)

    async def async_close(self) -> None:
        """Stop recognising and studying, and erase what was deleted."""
        self.recogniser = self._filling = None
        if self._upkeep:
            self._upkeep.cancel()
            await asyncio.wait([self._upkeep])
        if self._finishing:
            await asyncio.wait(self._finishing)
        async with self._lock:
            await self._async_end_undo()

    async def async_add(self, lesson: Lesson, samples: Samples, sound: Sound) -> None:
        """Store a lesson, or replace the one with its id. Raises OSError."""
        async with self._lock:
            if lesson.id in self._lessons:
                await self._on_disk(self.store.update, lesson)
            else:
                await self._on_disk(self.store.add, lesson, samples)
                await self._on_disk(self._cache.put, lesson.id, sound)
                self._sounds[lesson.id] = sound
            await self._async_adopt(lesson)

    async def async_update(self, lesson: Lesson) -> None:
        """Change a lesson's frame or trust, if it is still there. Raises OSError."""
        async with self._lock:
            if lesson.id in self._lessons:
                await self._on_disk(self.store.update, lesson)
                await self._async_adopt(lesson)

    async def async_remove(self, lessons: Iterable[Lesson]) -> int:
        """Delete lessons and their recordings, and return how many there were."""
        return await self._async_take_out(list(lessons), self.store.remove)

    async def async_import(self, recorded: Iterable[tuple[Lesson, Samples]]) -> int:
        """Store all of some lessons or none, and return how many were new.

        They are read in another thread, and whatever that raises is raised here.
        """

        async def stage_and_accept() -> int:
            token = await self._on_disk(self.store.stage, recorded, self._lessons)
            return await self._async_accept(token)

        return await self._async_finish(stage_and_accept())

    async def async_discard(self, lessons: Iterable[Lesson]) -> str:
        """Delete lessons, and return the token that restores them for a while."""
        token = await self._on_disk(self.store.new_batch)
        self._undo_timers[token] = async_call_later(
            self._hass, UNDO_SECONDS, partial(self._async_expire, token)
        )
        withdraw = partial(self.store.withdraw, token=token)
        await self._async_finish(
            self._async_take_out(self.with_orphaned_uses(lessons), withdraw)
        )
        return token

    async def async_restore(self, token: str) -> int:
        """Put discarded lessons back, and return how many: none if it is too late."""
        if token not in self._undo_timers:
            return 0
        return await self._async_finish(self._async_accept(token))

    async def async_erase(self) -> None:
        """Delete every recording for good, discarded and damaged ones too."""

        async def erase() -> None:
            await self.async_remove(self._lessons.values())
            async with self._lock:
                await self._async_end_undo()
                await self._on_disk(self.store.erase_damaged)
                await self._on_disk(self._cache.prune, set(self._lessons))
            self.has_damage = False
            self._on_change()

        await self._async_finish(erase())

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

    async def _async_finish[R](self, work: Coroutine[Any, Any, R]) -> R:
        """Go on if the caller hangs up, or the disk and the memory would differ."""
        task = self._hass.async_create_task(work, "own_words lessons")
        self._finishing.add(task)
        task.add_done_callback(self._finishing.discard)
        return await asyncio.shield(task)

    async def _async_end_undo(self) -> None:
        while self._undo_timers:
            token, cancel_timer = self._undo_timers.popitem()
            cancel_timer()
            await self._on_disk(self.store.erase_pending, token)

    async def _async_expire(self, token: str, _now: datetime) -> None:
        async with self._lock:
            self._undo_timers.pop(token, None)
            await self._on_disk(self.store.erase_pending, token)

    async def _async_accept(self, token: str) -> int:
        async with self._lock:
            lessons = await self._on_disk(self.store.accept, token)
            await self._async_index(lessons)
            self._sort_by_time()
        self._keep_up()
        self._on_change()
        return len(lessons)

    async def _async_index(self, lessons: list[Lesson]) -> None:
        for batch in itertools.batched(lessons, _BATCH, strict=False):
            for lesson in batch:
                self._index(lesson)
                self._waiting.add(lesson.id)
            await asyncio.sleep(0)

    async def _async_adopt(self, lesson: Lesson) -> None:
        self._index(lesson)
        if self._filling and lesson.id not in self._waiting:
            await self._async_teach(self._filling, [lesson])
        else:
            self._waiting.add(lesson.id)
        self._keep_up()
        self._on_change()

    async def _async_take_out(
        self, lessons: list[Lesson], take: Callable[[str], None]
    ) -> int:
        count = 0
        try:
            for lesson in lessons:
                async with self._lock:
                    if lesson.id in self._lessons:
                        await self._on_disk(take, lesson.id)
                        await self._async_drop(lesson.id)
                        count += 1
        finally:
            if count:
                self._keep_up()
                self._on_change()
        return count

    async def _async_drop(self, lesson_id: str) -> None:
        self._unindex(lesson_id)
        self._sounds.pop(lesson_id, None)
        self._waiting.discard(lesson_id)
        if self._filling:
            await self._worker.run(Priority.LESSON, self._filling.forget, lesson_id)
        await self._on_disk(self._cache.remove, lesson_id)

    def _keep_up(self, *, in_background: bool = False) -> None:
        """Have the recogniser catch up and look for words, between commands."""
        self._has_news = True
        if self.recogniser and (self._upkeep is None or self._upkeep.done()):
            hass, work = self._hass, self._async_keep_up(self.recogniser)
            # Home Assistant's start-up waits for any task but a background one.
            self._upkeep = (
                hass.async_create_background_task(work, "own_words upkeep")
                if in_background
                else hass.async_create_task(work, "own_words upkeep")
            )

    async def _async_keep_up(self, recogniser: Recogniser) -> None:
        while self._has_news:
            self._has_news = False
            if self._waiting:
                await self._async_catch_up(recogniser)
                self._on_change()
            if await self._worker.run(Priority.UPKEEP, recogniser.study):
                self._has_news = True

    async def _async_catch_up(self, recogniser: Recogniser) -> None:
        """Teach the waiting lessons, but only once all of them are encoded.

        A command heard without its rivals and its corrections could act wrongly.
        """
        ids = [lesson_id for lesson_id in self._lessons if lesson_id in self._waiting]
        queue = deque(lesson_id for lesson_id in ids if lesson_id not in self._sounds)
        while queue:
            found = await self._worker.run(
                Priority.UPKEEP, self._next_sounds, recogniser.model, queue
            )
            async with self._lock:
                for lesson_id, sound in found.items():
                    await self._async_keep_sound(lesson_id, sound)
        for batch in itertools.batched(ids, _BATCH, strict=False):
            async with self._lock:
                ready = [self._lessons[one] for one in batch if one in self._sounds]
                await self._async_teach(recogniser, ready)
                self._waiting.difference_update(lesson.id for lesson in ready)

    def _next_sounds(
        self, model: SpeechModel, queue: deque[str]
    ) -> dict[str, Sound | None]:
        """Take a batch of sounds from the cache, ending at the first to be encoded."""
        found: dict[str, Sound | None] = {}
        while queue and len(found) < _BATCH:
            lesson_id = queue.popleft()
            found[lesson_id] = self._cache.get(lesson_id)
            if found[lesson_id] is None:
                found[lesson_id] = self._encode(model, lesson_id)
                break
        return found

    def _encode(self, model: SpeechModel, lesson_id: str) -> Sound | None:
        try:
            samples = self.store.samples(lesson_id)
        except ValueError, OSError:
            return None
        if sound := model.sound_of(samples):
            self._cache.put(lesson_id, sound)
        return sound

    async def _async_keep_sound(self, lesson_id: str, sound: Sound | None) -> None:
        if lesson_id not in self._lessons:
            await self._on_disk(self._cache.remove, lesson_id)
        elif sound:
            self._sounds[lesson_id] = sound
        else:
            _LOGGER.warning("The recording of lesson %s is damaged", lesson_id)
            await self._on_disk(self.store.set_aside, lesson_id)
            await self._async_drop(lesson_id)
            self.has_damage = True

    async def _async_teach(self, recogniser: Recogniser, lessons: list[Lesson]) -> None:
        examples = [
            Example(one.id, one.frame, self._sounds[one.id], one.trust)
            for one in lessons
        ]
        await self._worker.run(
            Priority.LESSON, lambda: list(map(recogniser.learn, examples))
        )
