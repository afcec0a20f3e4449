"""One person's assistant. The entities and the provider are thin doors onto this."""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterable, Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import CALLBACK_TYPE, Context, Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_call_later

from ..engine.example import Trust
from ..engine.frame import Frame
from ..home import clock
from ..home.frames import TARGET
from ..home.satellites import playing_in, room_of, within_earshot
from ..home.targets import is_gone, key_of, keys_in
from ..home.wording import Wording
from . import ears
from .choosing import chosen_frame
from .exchange import Caller, Happening, Kind, Problem, Reply, Utterance
from .household import Household, habit_store
from .lesson import Lesson, Origin
from .library import Library
from .person import Person, Signal
from .settings import Settings
from .station import Station
from .steps import Attempt, Learn, Step
from .switchboard import Hold
from .window import Window

_LOGGER = logging.getLogger(__name__)

_DOMAIN = "own_words"
_READY_SECONDS = 30
_CATCH_UP_SECONDS = 1
"""Time enough to store a lesson, but a slow device must not hold up "stop"."""

_RESPONSE_SECONDS = 10
"""An utterance that no door has asked us to respond to by then went elsewhere."""

_REGISTRY_EVENTS = (
    ar.EVENT_AREA_REGISTRY_UPDATED,
    dr.EVENT_DEVICE_REGISTRY_UPDATED,
    er.EVENT_ENTITY_REGISTRY_UPDATED,
)


@dataclass(frozen=True, slots=True)
class _Request:
    frame: Frame
    satellite_id: str | None
    closes: float


class Profile:
    """Only async_start may be called before it has started."""

    _person: Person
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
        self._stations: dict[str | None, Station] = {}
        self._unanswered: dict[Utterance, tuple[Hold, CALLBACK_TYPE]] = {}
        self._request: _Request | None = None
        self._unsubscribers: list[CALLBACK_TYPE] = []

    @property
    def library(self) -> Library:
        """Return the lessons."""
        return self._person.library

    @property
    def ready(self) -> bool:
        """Return whether the model and all lessons are loaded."""
        return self.library.recogniser is not None

    @property
    def learning(self) -> bool:
        """Return whether anything is learned unasked."""
        return self._person.learning

    @property
    def problems(self) -> dict[Problem, str]:
        """Return what needs repair, each with a detail to show."""
        library = self.library
        details = {
            Problem.MODEL_UNUSABLE: self._model_error,
            Problem.LESSONS_DAMAGED: library.has_damage
            and library.store.damaged_folder,
            Problem.CANNOT_SAVE: self._person.save_error,
            Problem.DEVICE_GONE: ", ".join(sorted({one.label for one in self._gone()})),
        }
        return {problem: str(detail) for problem, detail in details.items() if detail}

    async def async_start(self) -> None:
        """Open the lessons, and begin to load the model without waiting for it."""
        hass = self.hass
        wording = await hass.async_add_executor_job(Wording.load, hass, self.language)
        household = await Household.async_join(hass, self.entry_id, self.settings)
        self._person = Person(
            hass,
            household,
            self.settings,
            wording,
            folders=_folders(hass, self.entry_id),
            happenings=self._happenings,
            status=self._status,
        )
        try:
            await self.library.async_open()
        except BaseException:
            await household.async_leave(self.entry_id)
            raise
        self._loading = hass.async_create_background_task(
            self._async_load(), "own_words model"
        )
        self._unsubscribers = [
            hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_close),
            *(
                hass.bus.async_listen(e, self._registry_updated)
                for e in _REGISTRY_EVENTS
            ),
        ]

    async def async_stop(self) -> None:
        """Store what has been demonstrated, and let go of everything."""
        for unsubscribe in self._unsubscribers:
            unsubscribe()
        self._loading.cancel()
        await asyncio.wait([self._loading])
        await self._async_close()
        self.library.recogniser = None
        await self._person.household.async_leave(self.entry_id)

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
        self._person.learning = learning
        self._status.send()

    def say(self, key: str) -> str:
        """Return one of the fixed replies."""
        return self._person.wording.say(key)

    def describe(self, frame: Frame) -> str:
        """Return a frame in words."""
        return self._person.wording.describe(frame)

    async def async_hear(
        self, audio: AsyncIterable[bytes], satellite_id: str | None
    ) -> Utterance:
        """Listen to 16 kHz mono 16-bit audio until the utterance or the stream ends."""
        person, started = self._person, clock.now()
        for station in self._stations_at(satellite_id):
            station.settle()
        switchboard = person.household.switchboard
        hold = switchboard.hold(started)
        try:
            await self.async_wait_ready()
            await person.async_finish_tasks(_CATCH_UP_SECONDS)
            is_lesson = self._is_requested(satellite_id, started)
            utterance = await ears.async_hear(
                person, audio, satellite_id, started, is_lesson=is_lesson
            )
        except BaseException:
            switchboard.release(hold)
            raise
        give_up = partial(self._went_elsewhere, utterance, satellite_id)
        timer = async_call_later(self.hass, _RESPONSE_SECONDS, give_up)
        self._unanswered[utterance] = hold, timer
        return utterance

    async def async_respond(
        self, utterance: Utterance, caller: Caller, *, learn: bool = True
    ) -> Reply:
        """Act, ask or wait to be taught. Without `learn`, no audio is kept."""
        if utterance not in self._unanswered:
            return Reply(self.say("not_heard"), failed=True)
        hold, cancel_timer = self._unanswered.pop(utterance)
        cancel_timer()
        try:
            if not utterance.ready:
                return Reply(self.say("not_ready"), failed=True)
            await self._person.async_finish_tasks(_CATCH_UP_SECONDS)
            station = self._station(caller)
            station.tell(Kind.HEARD, utterance.frame, caller.context, utterance)
            steps = self._steps_for(utterance, station, learn=learn)
            # A satellite that hangs up must not leave a lesson half stored.
            return await asyncio.shield(
                self._person.start_task(station.async_run(steps, caller.context))
            )
        finally:
            self._person.household.switchboard.release(hold)

    def frame_for(
        self, action: str, entity_id: str | None = None, value: str | None = None
    ) -> Frame:
        """Return the frame for a meaning that somebody chose, or raise ValueError."""
        return chosen_frame(self._person, action, entity_id, value)

    def teach_next(self, frame: Frame, satellite_id: str | None = None) -> None:
        """Make the next utterance a lesson for a frame, instead of acting on it."""
        closes = clock.now() + self.settings.teach_seconds
        self._request = _Request(frame, satellite_id, closes)

    async def async_teach_last(self, frame: Frame, context: Context) -> Reply:
        """Give a meaning to the speech that is waiting for one, or raise ValueError."""
        waiting = {
            station: window
            for station in self._stations.values()
            if isinstance(window := station.dialogue.phase, Window)
            and window.attempt.speech
            and not window.is_spent
        }
        if not waiting:
            raise ValueError("Nothing that was said is waiting for a meaning")
        station = max(waiting, key=lambda one: waiting[one].attempt.started)
        window = waiting[station]
        station.dialogue.interrupt()
        lesson = window.learn(window.attempt, frame, Origin.REQUEST)
        return await station.async_run([lesson], context)

    async def async_undo(self, context: Context) -> Reply:
        """Take back the latest deed, wherever it was asked for."""
        deeds = {s: s.dialogue.last for s in self._stations.values() if s.dialogue.last}
        if not deeds:
            return Reply(self.say("nothing_to_undo"), failed=True)
        station, now = max(deeds, key=lambda one: deeds[one].opens), clock.now()
        steps = station.dialogue.take_back(now, blame=now <= deeds[station].closes)
        return await station.async_run(steps, context)

    async def async_forget(
        self, frame: Frame | None = None, *, entity_id: str | None = None
    ) -> int:
        """Delete a command's lessons, an entity's, or else the latest given."""
        lessons = list(self.library.lessons.values())
        if frame:
            doomed = self.library.lessons_for(frame)
        elif entity_id:
            key = key_of(self.hass, entity_id)
            doomed = [
                one for one in lessons if key in keys_in(one.frame.get(TARGET, ""))
            ]
        else:
            given = [one for one in lessons if one.origin is not Origin.USE]
            latest = max(given, key=lambda one: one.time, default=None)
            doomed = [
                one for one in given if latest and one.occasion == latest.occasion
            ]
        return await self._async_forget(doomed)

    async def async_forget_gone(self) -> int:
        """Delete the lessons whose device no longer exists."""
        return await self._async_forget(self._gone())

    async def _async_forget(self, lessons: list[Lesson]) -> int:
        library = self.library
        count = await library.async_remove(lessons)
        for frame in {lesson.frame for lesson in lessons}:
            # Uses must not keep a command alive that nobody vouches for any more.
            if not library.lessons_for(frame, Trust.TAUGHT):
                await library.async_remove(
                    library.lessons_for(frame, Trust.UNCONFIRMED)
                )
        return count

    def _steps_for(
        self, utterance: Utterance, station: Station, *, learn: bool
    ) -> list[Step]:
        is_ours = within_earshot(
            self.hass, station.satellite_id, {*utterance.overheard}
        )
        decision = ears.SILENCE if is_ours else utterance.decision
        attempt = Attempt(
            decision,
            utterance.started,
            utterance if learn and self.learning else None,
            over_television=any(
                player.attributes.get("device_class") == "tv"
                for player in playing_in(self.hass, station.area_id)
            ),
        )
        request = self._request
        if (
            request
            and request.satellite_id in {None, station.satellite_id}
            and utterance.started <= request.closes
            and decision is not ears.SILENCE
            and learn
        ):
            self._request = None
            station.dialogue.interrupt()
            attempt = replace(attempt, speech=utterance)
            return [Learn(attempt, request.frame, Trust.TAUGHT, Origin.REQUEST)]
        return station.dialogue.heard(attempt, clock.now())

    def _is_requested(self, satellite_id: str | None, time: float) -> bool:
        request = self._request
        return (
            request is not None
            and time <= request.closes
            and (satellite_id is None or request.satellite_id in {None, satellite_id})
        )

    def _station(self, caller: Caller) -> Station:
        key = caller.satellite_id or caller.device_id or caller.context.user_id
        if key not in self._stations:
            self._stations[key] = Station(self._person, caller.satellite_id)
            self._person.household.switchboard.lines.append(self._stations[key])
        station = self._stations[key]
        station.context = caller.context
        station.surroundings.area_id = room_of(
            self.hass, caller.satellite_id, caller.device_id
        )
        return station

    def _stations_at(self, satellite_id: str | None) -> list[Station]:
        """Return the stations that some speech may belong to."""
        return [
            station
            for station in self._stations.values()
            if satellite_id in {None, station.satellite_id}
        ]

    def _gone(self) -> list[Lesson]:
        if not self.hass.is_running:
            return []
        gone = {target for target in self.library.targets if is_gone(self.hass, target)}
        lessons = self.library.lessons.values() if gone else ()
        return [lesson for lesson in lessons if lesson.frame.get(TARGET) in gone]

    async def _async_load(self) -> None:
        try:
            model = await self._person.household.async_model(self._model_folder)
            await self.library.async_load(model)
        except Exception as error:
            _LOGGER.exception("The speech model could not be loaded")
            self._model_error = f"{self._model_folder}: {error}"
        self._status.send()

    async def _async_close(self, _event: Event | None = None) -> None:
        switchboard = self._person.household.switchboard
        while self._unanswered:
            hold, cancel_timer = self._unanswered.popitem()[1]
            cancel_timer()
            switchboard.release(hold)
        while self._stations:
            station = self._stations.popitem()[1]
            switchboard.lines.remove(station)
            station.close()
        await self._person.async_finish_tasks()

    @callback
    def _went_elsewhere(
        self, utterance: Utterance, satellite_id: str | None, _now: datetime
    ) -> None:
        if utterance.sound:
            # A switch that follows is for this speech, not for what came before it.
            for station in self._stations_at(satellite_id):
                station.dialogue.interrupt()
        self._person.household.switchboard.release(self._unanswered.pop(utterance)[0])

    @callback
    def _registry_updated(self, event: Event[Any]) -> None:
        self._person.outlook.invalidate()
        if event.data["action"] in {"create", "remove"} and self.hass.is_running:
            self._status.send()


async def async_erase(hass: HomeAssistant, entry_id: str) -> None:
    """Delete a stopped profile's recordings and all that was made from them."""
    for folder in _folders(hass, entry_id):
        await hass.async_add_executor_job(
            partial(shutil.rmtree, folder, ignore_errors=True)
        )
    entries = hass.config_entries.async_entries(_DOMAIN)
    if all(entry.entry_id == entry_id for entry in entries):
        await habit_store(hass).async_remove()


def _folders(hass: HomeAssistant, entry_id: str) -> tuple[Path, Path]:
    """Return the folder for lessons, which backups hold, and the one for the cache."""
    return (
        Path(hass.config.path(_DOMAIN, entry_id)),
        Path(hass.config.cache_path(_DOMAIN, "sounds", entry_id)),
    )
