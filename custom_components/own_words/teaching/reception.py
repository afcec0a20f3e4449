"""Takes one profile's speech from any door to the dialogue at its satellite."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable, Coroutine
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from homeassistant.core import CALLBACK_TYPE, Context, callback
from homeassistant.helpers.event import async_call_later

from ..engine.example import Trust
from ..engine.frame import Frame
from ..home import clock
from ..home.frames import AGAIN
from ..home.satellites import playing_in, room_of, within_earshot
from . import ears
from .exchange import Caller, Kind, Reply, Utterance
from .lesson import Origin
from .naming import held_to_risk
from .objection import ObjectionError
from .offers import worth_asking
from .person import Person
from .station import Station
from .steps import Attempt, Learn, Refer, Say, Step
from .surroundings import Surroundings
from .switchboard import Hold

_CATCH_UP_SECONDS = 1
"""Time enough to store a lesson, but a slow device must not hold up "stop"."""

_RESPONSE_SECONDS = 10
"""An utterance that no door has asked us to respond to by then went elsewhere."""

type Borrower = Callable[[Utterance], Coroutine[Any, Any, Reply]]


@dataclass(frozen=True, slots=True)
class _Request:
    """Somebody has chosen what the next utterance means."""

    frame: Frame
    satellite_id: str | None
    closes: float


class Reception:
    """Hearing and responding are two calls, because the pipeline makes them so."""

    def __init__(
        self, person: Person, wait_ready: Callable[[], Awaitable[object]]
    ) -> None:
        self._person = person
        self._wait_ready = wait_ready
        self._switchboard = person.household.switchboard
        self.stations: dict[str | None, Station] = {}
        self.borrowers: dict[str, Borrower] = {}
        """By satellite: who is given its next utterance, which then does nothing."""
        self._unanswered: dict[Utterance, tuple[Hold, CALLBACK_TYPE]] = {}
        self._request: _Request | None = None
        self._is_closed = False

    async def async_hear(
        self, audio: AsyncIterable[bytes], satellite_id: str | None
    ) -> Utterance:
        """Listen until the utterance or the stream ends."""
        person, started = self._person, clock.now()
        for station in self._stations_at(satellite_id):
            station.settle()
        hold = self._switchboard.hold(started)
        utterance = None
        try:
            await self._wait_ready()
            await person.async_finish_tasks(_CATCH_UP_SECONDS)
            use = self._use_of(satellite_id, started)
            utterance = await ears.async_hear(person, audio, satellite_id, started, use)
        finally:
            if utterance and utterance.ready and not self._is_closed:
                give_up = partial(self._went_elsewhere, utterance, satellite_id)
                timer = async_call_later(person.hass, _RESPONSE_SECONDS, give_up)
                self._unanswered[utterance] = hold, timer
            else:
                self._switchboard.release(hold)
        return utterance

    async def async_respond(
        self, utterance: Utterance, caller: Caller, *, learn: bool
    ) -> Reply:
        """Act, ask or wait to be taught, once for each utterance."""
        if utterance not in self._unanswered:
            is_ready = utterance.ready and not self._is_closed
            return self._refusal("not_heard" if is_ready else "not_ready")
        hold, cancel_timer = self._unanswered.pop(utterance)
        cancel_timer()
        try:
            await self._person.async_finish_tasks(_CATCH_UP_SECONDS)
            await self._async_prepare(utterance, caller)
            if self._is_closed:
                return self._refusal("not_ready")
            station = self._station(caller)
            borrower = self.borrowers.get(caller.satellite_id or "")
            if borrower and utterance.sound:
                if not learn or self._is_our_voice(utterance, station):
                    return self._refusal("not_caught")
                station.dialogue.interrupt()
                return await asyncio.shield(
                    self._person.start_task(borrower(utterance))
                )
            station.tell(Kind.HEARD, utterance.frame, caller.context, utterance)
            steps = self._steps_for(utterance, station, learn=learn)
            return await self._async_run(station, steps, caller.context)
        finally:
            self._switchboard.release(hold)

    def teach_next(self, frame: Frame, satellite_id: str | None) -> None:
        """Make the next utterance a lesson for a frame."""
        closes = clock.now() + self._person.settings.teach_seconds
        self._request = _Request(frame, satellite_id, closes)

    async def async_teach_last(self, frame: Frame, context: Context) -> Reply:
        """Give a meaning to the speech that waits for one, or raise ObjectionError."""
        waiting = {
            station: window
            for station in self.stations.values()
            if (window := station.dialogue.window)
            and window.attempt.speech
            and not window.is_spent
        }
        if not waiting:
            raise ObjectionError("nothing_waiting")
        station = max(waiting, key=lambda one: waiting[one].attempt.started)
        window = waiting[station]
        station.dialogue.interrupt()
        lesson = window.learn(window.attempt, frame, Origin.REQUEST)
        return await self._async_run(station, [lesson], context)

    async def async_undo(self, context: Context) -> Reply:
        """Take back the latest deed, wherever it was asked for."""
        deeds = {s: s.dialogue.last for s in self.stations.values() if s.dialogue.last}
        if not deeds:
            return self._refusal("nothing_to_undo")
        station = max(deeds, key=lambda one: deeds[one].opens)
        steps = station.dialogue.take_back(clock.now())
        return await self._async_run(station, steps, context)

    async def async_run_for(self, caller: Caller, steps: list[Step]) -> Reply:
        """Carry out steps that did not come from the dialogue."""
        return await self._async_run(self._station(caller), steps, caller.context)

    async def async_close(self) -> None:
        """Store what has been demonstrated, and respond no more."""
        self._is_closed = True
        while self._unanswered:
            hold, cancel_timer = self._unanswered.popitem()[1]
            cancel_timer()
            self._switchboard.release(hold)
        while self.stations:
            station = self.stations.popitem()[1]
            self._switchboard.lines.remove(station)
            station.close()
        await self._person.async_finish_tasks()

    async def _async_run(
        self, station: Station, steps: list[Step], context: Context
    ) -> Reply:
        # A satellite that hangs up must not leave a lesson half stored.
        task = self._person.start_task(station.async_run(steps, context))
        return await asyncio.shield(task)

    async def _async_prepare(self, utterance: Utterance, caller: Caller) -> None:
        """Resolve this turn's sentences now, since the dialogue cannot wait."""
        frames = [guess.frame for guess in worth_asking(utterance.decision)]
        station = self.stations.get(_key_of(caller))
        if station and AGAIN in frames and station.dialogue.last:
            frames.append(station.dialogue.last.meant)
        area_id = room_of(self._person.hass, caller.satellite_id, caller.device_id)
        await Surroundings(self._person, area_id).async_prepare(frames)

    def _steps_for(
        self, utterance: Utterance, station: Station, *, learn: bool
    ) -> list[Step]:
        hass, satellite_id = self._person.hass, station.satellite_id
        is_ours = self._is_our_voice(utterance, station)
        decision = held_to_risk(utterance.decision, station.surroundings)
        attempt = Attempt(
            ears.SILENCE if is_ours else decision,
            utterance.started,
            utterance if learn and self._person.learning else None,
            over_television=any(
                player.attributes.get("device_class") == "tv"
                for player in playing_in(hass, station.area_id)
            ),
            id=utterance.id,
        )
        request = self._request
        if (
            request is None
            or request.satellite_id not in {None, satellite_id}
            or utterance.started > request.closes
            or utterance.sound is None
            or is_ours
        ):
            steps = station.dialogue.heard(attempt, clock.now())
            match steps[-1:]:
                # Without `learn`, the audio may be another satellite's.
                case [Say(key="unknown" | "unknown_paused") as say] if learn:
                    steps[-1] = Refer(utterance.samples, otherwise=say)
            return steps
        if not learn:
            return [Say("not_caught", failed=True)]
        self._request = None
        station.dialogue.interrupt()
        attempt = replace(attempt, speech=utterance)
        return [Learn(attempt, request.frame, Trust.TAUGHT, Origin.REQUEST)]

    def _is_our_voice(self, utterance: Utterance, station: Station) -> bool:
        overheard = set(utterance.overheard)
        return within_earshot(self._person.hass, station.satellite_id, overheard)

    def _use_of(self, satellite_id: str | None, time: float) -> ears.Use:
        """Return what speech is for. With no satellite known, it may be anybody's."""
        if satellite_id in self.borrowers or (satellite_id is None and self.borrowers):
            return ears.Use.TRIAL
        request = self._request
        if request is None or time > request.closes:
            return ears.Use.COMMAND
        if request.satellite_id in {None, satellite_id}:
            return ears.Use.LESSON
        return ears.Use.TRIAL if satellite_id is None else ears.Use.COMMAND

    def _station(self, caller: Caller) -> Station:
        key = _key_of(caller)
        if key not in self.stations:
            self.stations[key] = Station(self._person, caller.satellite_id)
            self._switchboard.lines.append(self.stations[key])
        station = self.stations[key]
        station.context, station.device_id = caller.context, caller.device_id
        station.surroundings.area_id = room_of(
            self._person.hass, caller.satellite_id, caller.device_id
        )
        return station

    def _stations_at(self, satellite_id: str | None) -> list[Station]:
        """Return the stations that some speech may belong to."""
        return [
            station
            for station in self.stations.values()
            if satellite_id in {None, station.satellite_id}
        ]

    def _refusal(self, key: str) -> Reply:
        return Reply(self._person.wording.say(key), failed=True)

    @callback
    def _went_elsewhere(
        self, utterance: Utterance, satellite_id: str | None, _now: datetime
    ) -> None:
        if utterance.sound:
            # A switch that follows is for this speech, not for what came before it.
            for station in self._stations_at(satellite_id):
                station.dialogue.interrupt()
        self._switchboard.release(self._unanswered.pop(utterance)[0])


def _key_of(caller: Caller) -> str | None:
    return caller.satellite_id or caller.device_id or caller.context.user_id
