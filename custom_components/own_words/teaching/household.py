"""What all profiles share: the worker, the model, the watcher and the habits."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey
from threadpoolctl import threadpool_limits

from .. import model_files
from ..engine.frame import Frame
from ..engine.model import SpeechModel
from ..home.change import Change
from ..home.habits import Habits
from ..home.quiet import Quiet
from ..home.watcher import Watcher
from ..loaded import async_keep_for_reload, shared
from .settings import Settings
from .switchboard import Switchboard
from .worker import Priority, Worker

_LOGGER = logging.getLogger(__name__)

_KEY: HassKey[Household] = HassKey("own_words_household")
_SAVE_SECONDS = 600

type _Counts = dict[str, dict[str, int]]


def habit_store(hass: HomeAssistant) -> Store[_Counts]:
    """Return the file in which habits are kept."""
    return Store(hass, 1, "own_words.habits", private=True, atomic_writes=True)


class Household:
    """It lives from the first profile's start to the last one's stop."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._members: dict[str, Settings] = {}
        self.worker = Worker()
        self.switchboard = Switchboard()
        self.quiet = Quiet(hass)
        self.watcher = Watcher(hass, self._changed, self._is_program)
        self._unsubscribers = self.watcher.start()
        self._habits = Habits()
        self._habit_store = habit_store(hass)
        self._has_unsaved_habits = False
        self._habits_loaded = hass.async_create_task(self._async_load_habits())
        self._model: SpeechModel | None = None
        self._model_lock = asyncio.Lock()

    @staticmethod
    def of(hass: HomeAssistant) -> Household:
        """Return the household, which is made if need be. Join it at once."""
        if _KEY not in hass.data:
            hass.data[_KEY] = Household(hass)
        return hass.data[_KEY]

    async def async_join(self, entry_id: str, settings: Settings) -> None:
        """Add a profile."""
        self._members[entry_id] = settings
        await self._habits_loaded

    async def async_leave(self, entry_id: str) -> None:
        """Take a profile out, and shut down after the last."""
        del self._members[entry_id]
        if self._members:
            return
        del self._hass.data[_KEY]
        async_keep_for_reload(self._hass, self._model)
        for unsubscribe in self._unsubscribers:
            unsubscribe()
        if self._has_unsaved_habits:
            await self._habit_store.async_save(self._habit_counts())
        await self.worker.stop()

    async def async_model(self, folder: Path) -> SpeechModel:
        """Return the one model, loading it from a folder if nobody has yet."""
        async with self._model_lock:
            if self._model is None:
                self._model = await self.worker.run(Priority.LESSON, _load, folder)
            return self._model

    def note_use(self, frame: Frame, area_id: str | None) -> None:
        """Count a command towards the household's habits."""
        self._habits.observe(frame, dt_util.now(), area_id)
        if not self._has_unsaved_habits:
            self._has_unsaved_habits = True
            self._habit_store.async_delay_save(self._habit_counts, _SAVE_SECONDS)

    def habit(self, area_id: str | None) -> Callable[[Frame], float]:
        """Return the prior for somebody who speaks in an area now."""
        return self._habits.prior(dt_util.now(), area_id)

    async def _async_load_habits(self) -> None:
        try:
            self._habits = Habits(await self._habit_store.async_load())
        except AttributeError, TypeError, ValueError, HomeAssistantError:
            _LOGGER.warning("The habits could not be read, and start afresh")

    def _habit_counts(self) -> _Counts:
        self._has_unsaved_habits = False
        return {context: dict(seen) for context, seen in self._habits.counts.items()}

    def _changed(self, change: Change) -> None:
        if not (change.maybe_itself or change.echo_of or change.began):
            self.note_use(change.frame, change.area_id)
        self.switchboard.report(change)

    def _is_program(self, user_id: str) -> bool:
        return any(user_id in member.ignored_users for member in self._members.values())


def _load(folder: Path) -> SpeechModel:
    model_files.check(folder)
    # The limit holds for the whole process, and leaves the other cores to the house.
    threadpool_limits(1, user_api="blas")
    return shared(SpeechModel.load, folder)
