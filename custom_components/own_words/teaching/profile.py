"""One person's assistant. The entities and the provider are thin doors onto this."""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from homeassistant.const import EVENT_HOMEASSISTANT_STARTED, EVENT_HOMEASSISTANT_STOP
from homeassistant.core import (
    CALLBACK_TYPE,
    Context,
    CoreState,
    Event,
    HomeAssistant,
    callback,
)
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.debounce import Debouncer
from homeassistant.util.event_type import EventType

from ..const import DOMAIN
from ..engine.frame import Frame
from ..engine.names.languages import find_language
from ..home.named.house_names import HouseNames
from ..home.wording import Wording
from . import forgetting
from .choosing import async_chosen_sentence, chosen_frame
from .exchange import Caller, Happening, Problem, Reply, Utterance
from .household import Household, habit_store
from .lesson import Lesson
from .library import Library
from .person import Person, Signal
from .reception import Reception
from .settings import Settings

_LOGGER = logging.getLogger(__name__)

_READY_SECONDS = 30
_PLACEMENT = frozenset({"area_id", "labels", "parent_device_id"})
_HOUSE_EVENTS: tuple[EventType[Any], ...] = (
    EVENT_HOMEASSISTANT_STARTED,
    ar.EVENT_AREA_REGISTRY_UPDATED,
    dr.EVENT_DEVICE_REGISTRY_UPDATED,
    er.EVENT_ENTITY_REGISTRY_UPDATED,
)


class Profile:
    """Only async_start may be called before it has started."""

    person: Person
    reception: Reception
    _loading: asyncio.Task[None]

    def __init__(  # noqa: PLR0917
        self,
        hass: HomeAssistant,
        entry_id: str,
        name: str,
        language: str,
        settings: Settings,
        model_folder: Path,
    ) -> None:
        self.hass = hass
        self.entry_id = entry_id
        self.name = name
        self.language = language
        self.settings = settings
        self._model_folder = model_folder
        self._model_error: str | None = None
        self._happenings: Signal[Happening] = Signal()
        self._status: Signal[*tuple[()]] = Signal()
        self._unsubscribers: list[CALLBACK_TYPE] = []
        # An integration may add a thousand entities at once.
        self._devices_came_or_went = Debouncer(
            hass, _LOGGER, cooldown=1, immediate=True, function=self._send_status
        )

    @property
    def library(self) -> Library:
        """Return the lessons."""
        return self.person.library

    @property
    def ready(self) -> bool:
        """Return whether the model and all lessons are loaded."""
        return self.library.recogniser is not None

    @property
    def learning(self) -> bool:
        """Return whether anything is learned unasked."""
        return self.person.learning

    @property
    def problems(self) -> dict[Problem, str]:
        """Return what needs repair, each with a detail to show."""
        library = self.library
        details = {
            Problem.MODEL_UNUSABLE: self._model_error,
            Problem.LESSONS_DAMAGED: library.has_damage
            and library.store.damaged_folder,
            Problem.CANNOT_SAVE: self.person.save_error,
            Problem.DEVICE_GONE: ", ".join(sorted({one.label for one in self._gone()})),
        }
        return {problem: str(detail) for problem, detail in details.items() if detail}

    async def async_start(self) -> None:
        """Open the lessons, and begin to load the model without waiting for it."""
        hass = self.hass
        wording = await hass.async_add_executor_job(Wording.load, hass, self.language)
        names = None
        if self.settings.use_names and find_language(self.language):
            names = HouseNames(hass, self.language, self._model_folder)
        household = Household.of(hass)
        self.person = Person(
            hass,
            household,
            self.settings,
            wording,
            language=self.language,
            names=names,
            folders=_folders(hass, self.entry_id),
            happenings=self._happenings,
            status=self._status,
        )
        try:
            await household.async_join(self.entry_id, self.settings)
            await self.library.async_open()
        except BaseException:
            await household.async_leave(self.entry_id)
            raise
        self.reception = Reception(self.person, self.async_wait_ready)
        self._loading = hass.async_create_background_task(
            self._async_load(), "own_words model"
        )
        self._unsubscribers = [
            hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_close),
            *(hass.bus.async_listen(e, self._house_changed) for e in _HOUSE_EVENTS),
        ]

    async def async_stop(self) -> None:
        """Store what has been demonstrated, and let go of everything."""
        for unsubscribe in self._unsubscribers:
            unsubscribe()
        await self._async_close()
        await self.person.household.async_leave(self.entry_id)

    async def async_wait_ready(self) -> bool:
        """Wait a while for the model, and return whether the profile can listen."""
        await asyncio.wait([self._loading], timeout=_READY_SECONDS)
        return self.ready

    def subscribe(self, subscriber: Callable[[Happening], None]) -> CALLBACK_TYPE:
        """Hear of what is heard, done, asked, corrected and learned."""
        return self._happenings.subscribe(subscriber)

    def subscribe_status(self, subscriber: Callable[[], None]) -> CALLBACK_TYPE:
        """Hear when the lessons, the problems, `ready` or `learning` may change."""
        return self._status.subscribe(subscriber)

    def set_learning(self, learning: bool) -> None:  # noqa: FBT001
        """Pause or resume learning."""
        self.person.learning = learning
        self._status.send()

    def say(self, key: str) -> str:
        """Return one of the fixed replies."""
        return self.person.wording.say(key)

    def describe(self, frame: Frame) -> str:
        """Return a frame in words."""
        return self.person.wording.describe(frame)

    async def async_hear(
        self, audio: AsyncIterable[bytes], satellite_id: str | None
    ) -> Utterance:
        """Listen to 16 kHz mono 16-bit audio until the utterance or the stream ends."""
        return await self.reception.async_hear(audio, satellite_id)

    async def async_respond(
        self, utterance: Utterance, caller: Caller, *, learn: bool = True
    ) -> Reply:
        """Act, ask or wait to be taught. Without `learn`, no audio is kept."""
        return await self.reception.async_respond(utterance, caller, learn=learn)

    def frame_for(
        self, action: str, entity_id: str | None = None, value: str | None = None
    ) -> Frame:
        """Return the frame for a chosen meaning, or raise ObjectionError."""
        return chosen_frame(self.person, action, entity_id, value)

    async def async_frame_for_sentence(self, text: str) -> Frame:
        """Return the frame for a typed sentence, or raise ObjectionError."""
        return await async_chosen_sentence(self.person, text)

    def teach_next(self, frame: Frame, satellite_id: str | None = None) -> None:
        """Make the next utterance a lesson for a frame, instead of acting on it."""
        self.reception.teach_next(frame, satellite_id)

    async def async_teach_last(self, frame: Frame, context: Context) -> Reply:
        """Give a meaning to the speech that waits for one, or raise ObjectionError."""
        return await self.reception.async_teach_last(frame, context)

    async def async_undo(self, context: Context) -> Reply:
        """Take back the latest deed, wherever it was asked for."""
        return await self.reception.async_undo(context)

    async def async_forget(
        self, frame: Frame | None = None, *, entity_id: str | None = None
    ) -> int:
        """Delete a command's lessons, an entity's, or else the latest given."""
        library = self.library
        if frame:
            lessons = library.lessons_for(frame)
        elif entity_id:
            lessons = forgetting.lessons_about(self.hass, library, entity_id)
        else:
            lessons = forgetting.latest_lessons(library)
        return await forgetting.async_forget(library, lessons)

    async def async_forget_sentence(self, text: str) -> int:
        """Delete a sentence's lessons, whether or not Assist still understands it."""
        lessons = forgetting.lessons_saying(self.library, text)
        return await forgetting.async_forget(self.library, lessons)

    async def async_forget_gone(self) -> int:
        """Delete the lessons whose device no longer exists."""
        return await forgetting.async_forget(self.library, self._gone())

    def _gone(self) -> list[Lesson]:
        return forgetting.orphaned_lessons(self.hass, self.library)

    async def _async_load(self) -> None:
        try:
            model = await self.person.household.async_model(self._model_folder)
            await self.library.async_load(model)
        except Exception as error:
            _LOGGER.exception("The speech model could not be loaded")
            self._model_error = f"{self._model_folder}: {error}"
        else:
            if self.person.names:
                self.person.names.start()
        self._status.send()

    async def _async_close(self, _event: Event | None = None) -> None:
        self._devices_came_or_went.async_shutdown()
        self._loading.cancel()
        await asyncio.wait([self._loading])
        if self.person.names:
            self.person.names.stop()
        await self.reception.async_close()
        await self.library.async_close()

    @callback
    def _send_status(self) -> None:
        self._status.send()

    @callback
    def _house_changed(self, event: Event[Any]) -> None:
        is_update = event.data.get("action") == "update"
        # Devices report a new firmware version and the like all day.
        if not (
            is_update
            and event.event_type == dr.EVENT_DEVICE_REGISTRY_UPDATED
            and _PLACEMENT.isdisjoint(event.data["changes"])
        ):
            self.person.outlook.invalidate()
        if not is_update and self.hass.state is CoreState.running:
            self._devices_came_or_went.async_schedule_call()


async def async_erase(hass: HomeAssistant, entry_id: str) -> None:
    """Delete a stopped profile's recordings and all that was made from them."""
    for folder in _folders(hass, entry_id):
        await hass.async_add_executor_job(
            partial(shutil.rmtree, folder, ignore_errors=True)
        )
    entries = hass.config_entries.async_entries(DOMAIN)
    if all(entry.entry_id == entry_id for entry in entries):
        await habit_store(hass).async_remove()


def _folders(hass: HomeAssistant, entry_id: str) -> tuple[Path, Path]:
    """Return the folder for lessons, which backups hold, and the one for the cache."""
    return (
        Path(hass.config.path(DOMAIN, entry_id)),
        Path(hass.config.cache_path(DOMAIN, "sounds", entry_id)),
    )
