"""What the satellites of one profile have in common."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant

from ..home.actor import Actor
from ..home.named.fallback import Fallback
from ..home.named.house_names import HouseNames
from ..home.named.runner import SentenceRunner
from ..home.outlook import Outlook
from ..home.safety import Guard
from ..home.wording import Wording
from .aftermath import Followers
from .exchange import Happening
from .household import Household
from .library import Library
from .settings import NO_FALLBACK, Settings
from .tutor import Tutor

_LOGGER = logging.getLogger(__name__)


class Signal[*Ts]:
    """Calls its subscribers. One that fails does not keep a lesson from being saved."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[[*Ts], None]] = []

    def subscribe(self, subscriber: Callable[[*Ts], None]) -> CALLBACK_TYPE:
        """Add a subscriber, and return the function that removes it."""
        self._subscribers.append(subscriber)
        return lambda: self._subscribers.remove(subscriber)

    def send(self, *arguments: *Ts) -> None:
        """Call every subscriber."""
        for subscriber in list(self._subscribers):
            try:
                subscriber(*arguments)
            except Exception:
                _LOGGER.exception("A subscriber failed")


class Person:
    """The working parts of a started profile."""

    def __init__(
        self,
        hass: HomeAssistant,
        household: Household,
        settings: Settings,
        wording: Wording,
        *,
        language: str,
        names: HouseNames | None,
        folders: tuple[Path, Path],
        happenings: Signal[Happening],
        status: Signal[*tuple[()]],
    ) -> None:
        self.hass = hass
        self.household = household
        self.settings = settings
        self.wording = wording
        self.happenings = happenings
        self.status = status
        self.library = Library(hass, household.worker, folders, status.send)
        self.tutor = Tutor(hass, self.library, wording)
        guard = Guard(
            hass,
            frozenset(settings.essential),
            frozenset(settings.allowed),
            frozenset(settings.no_confirmation),
            self.library.was_taught,
        )
        self.actor = Actor(hass, household.watcher, guard)
        self.names = names
        self.sentences = SentenceRunner(hass, language, guard, self.actor.delegate)
        has_fallback = settings.fallback != NO_FALLBACK
        self.fallback = Fallback(hass, settings.fallback) if has_fallback else None
        self.outlook = Outlook(hass, guard)
        self.followers = Followers()
        self.learning = True
        self.save_error: str | None = None
        self.lesson_lock = asyncio.Lock()
        self._tasks: set[asyncio.Task[Any]] = set()

    def start_task[R](self, work: Coroutine[Any, Any, R]) -> asyncio.Task[R]:
        """Run work that must be finished before the profile stops."""
        task = self.hass.async_create_task(work, "own_words lesson")
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def async_finish_tasks(self, patience_seconds: float | None = None) -> None:
        """Wait for the work that has been started so far."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=patience_seconds)
