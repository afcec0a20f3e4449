"""Runs the dialogue at one satellite: keeps its time and carries out its steps."""

import asyncio
import logging
from datetime import datetime
from functools import partial

from homeassistant.core import CALLBACK_TYPE, Context, callback
from homeassistant.helpers.event import async_call_later

from ..engine.example import Trust
from ..engine.frame import Frame
from ..home import clock, frames
from ..home.actor import ActionError
from ..home.carer import async_call_carer
from ..home.change import Change
from ..home.satellites import announce
from .dialogue import Dialogue, Interest
from .exchange import Caller, Happening, Kind, Reply, Utterance
from .lesson import Origin
from .person import Person
from .question import Purpose
from .steps import (
    CallCarer,
    Halt,
    Learn,
    LessonStep,
    MakeToggle,
    Perform,
    Refer,
    Refresh,
    Refute,
    Say,
    Step,
    Undo,
)
from .surroundings import Surroundings
from .tutor import Place

_LOGGER = logging.getLogger(__name__)


class Station:
    """One person at one satellite, phone or browser."""

    def __init__(self, person: Person, satellite_id: str | None) -> None:
        self._person = person
        self.satellite_id = satellite_id
        self.device_id: str | None = None
        self.surroundings = Surroundings(person)
        self.dialogue = Dialogue(self.surroundings, person.settings, person.followers)
        self.context = Context()
        """The latest caller's, whose permissions a later undo must keep to."""
        self._cancel_timer: CALLBACK_TYPE | None = None
        self._is_closed = False

    @property
    def area_id(self) -> str | None:
        """Return where the person is speaking."""
        return self.surroundings.area_id

    def interest(self, change: Change) -> Interest:
        """Return the dialogue's claim on a manual change."""
        return (
            self.dialogue.interest(change) if self._person.learning else Interest.NONE
        )

    def changed(self, change: Change) -> None:
        """Take a manual change."""
        self.dialogue.changed(change)

    def advance(self, due: float = 0) -> None:
        """Do whatever has fallen due, and set the timer for what is next."""
        self._stop_timer()
        if self._is_closed:
            return
        known_until = self._person.household.switchboard.known_until
        now = clock.now()
        self._start(self.dialogue.tick(min(max(now, due), known_until)))
        deadline = self.dialogue.deadline
        # A later deadline waits for the switchboard, which will call again.
        if deadline is not None and deadline <= known_until:
            self._cancel_timer = async_call_later(
                self._person.hass, deadline - now, partial(self._timer_fired, deadline)
            )

    def settle(self) -> None:
        """Learn from the manual changes so far, without waiting for more."""
        self._start(self.dialogue.settle(clock.now()))
        self.advance()

    def close(self) -> None:
        """Keep what has been demonstrated, and do no more."""
        self._is_closed = True
        self.settle()

    async def async_run(self, steps: list[Step], context: Context) -> Reply:
        """Carry out steps, and return what there is to say about them."""
        said: list[Say] = []
        for step in steps:
            said += await self._async_step(step, context)
        for say in said:
            if say.asks and say.frame:
                self.tell(Kind.ASKED, say.frame, context)
        self.advance()
        wording = self._person.wording
        texts = dict.fromkeys(
            say.text or wording.say(say.key, say.frame) for say in said
        )
        return Reply(
            " ".join(texts),
            expects_answer=any(say.asks for say in said),
            failed=any(say.failed for say in said),
        )

    def tell(
        self,
        kind: Kind,
        frame: Frame | None,
        context: Context,
        utterance: Utterance | None = None,
    ) -> None:
        """Tell the profile's subscribers what happened."""
        if kind is Kind.HEARD and utterance:
            text = utterance.transcript
        else:
            text = self._person.wording.describe(frame) if frame else ""
        self._person.happenings.send(
            Happening(kind, text, frame, self.satellite_id, context, utterance)
        )

    @callback
    def _timer_fired(self, deadline: float, _now: datetime) -> None:
        self._cancel_timer = None
        self.advance(deadline)

    def _stop_timer(self) -> None:
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None

    def _start(self, steps: list[Step]) -> None:
        if steps:
            self._person.start_task(self._async_run_unasked(steps))

    async def _async_run_unasked(self, steps: list[Step]) -> None:
        # Lets the caller finish with the dialogue before the steps come back to it.
        await asyncio.sleep(0)
        context = Context(self.context.user_id, parent_id=self.context.id)
        reply = await self.async_run(steps, context)
        question = self.dialogue.question

        def is_current() -> bool:
            is_stale = reply.expects_answer and self.dialogue.question is not question
            return not (is_stale or self._is_closed)

        if reply.text and self.satellite_id:
            announce(self._person.hass, self.satellite_id, reply.text, is_current)

    async def _async_step(self, step: Step, context: Context) -> list[Say]:
        if isinstance(step, Say):
            return [step]
        if isinstance(step, Perform | Undo | Halt | CallCarer | Refer):
            try:
                return [await self._async_act(step, context)]
            except ActionError as error:
                frame = step.frame if isinstance(step, Perform) else None
                return [Say(error.reply, frame, failed=True)]
        person = self._person
        is_requested = isinstance(step, Learn) and step.origin is Origin.REQUEST
        if step.attempt.speech is None or not (person.learning or is_requested):
            return []
        try:
            async with person.lesson_lock:
                said = await self._async_teach(step, context)
        except OSError as error:
            _LOGGER.error("A lesson could not be stored: %s", error)  # noqa: TRY400
            person.save_error = str(error)
            person.status.send()
            return (
                [] if isinstance(step, Refresh) else [Say("cannot_save", failed=True)]
            )
        if person.save_error and not isinstance(step, Refresh):
            person.save_error = None
            person.status.send()
        return said

    async def _async_act(
        self, step: Perform | Undo | Halt | CallCarer | Refer, context: Context
    ) -> Say:
        person = self._person
        match step:
            case Perform():
                return await self._async_perform(step, context)
            case Refer():
                return await self._async_refer(step, context)
            case Undo():
                await person.actor.async_undo(step.deed, context)
                self.tell(Kind.ACTED, frames.UNDO, context)
                return Say("undone")
            case Halt():
                was_going = await person.actor.async_halt(context)
                self.tell(Kind.ACTED, frames.STOP, context)
                return Say("stopped" if was_going else "all_right")
            case CallCarer():
                if not (actions := person.settings.carer_action):
                    raise ActionError("carer_unset")
                person.household.watcher.claim(context)
                if not await async_call_carer(person.hass, actions, context):
                    raise ActionError("carer_failed")
                self.tell(Kind.ACTED, frames.CARER, context)
                return Say("carer_called")

    async def _async_perform(self, step: Perform, context: Context) -> Say:
        person, began, speech = self._person, clock.now(), ""
        if frames.is_sentence(step.frame):
            outcome = await person.sentences.async_perform(
                step.frame, self._caller(context), confirmed=step.confirmed
            )
            deed, speech = outcome.deed, outcome.speech
        else:
            deed = await person.actor.async_perform(
                step.frame, context, confirmed=step.confirmed
            )
            if person.learning:
                person.household.note_use(deed.frame, self.area_id)
        self.dialogue.acted(step, deed, began)
        self.tell(Kind.ACTED, deed.frame, context, step.attempt.speech)
        if not deed.is_whole:
            return Say("partly_done", failed=True)
        return Say("done" if deed.changed else "already", text=speech)

    async def _async_refer(self, step: Refer, context: Context) -> Say:
        if (fallback := self._person.fallback) is None:
            return step.otherwise
        self._person.actor.delegate(context)
        speech = await fallback.async_answer(step.samples, self._caller(context))
        if speech is None:
            return step.otherwise
        if window := self.dialogue.window:
            # A switch still teaches these words, but they were no refusal.
            window.tries = window.tries[-1:]
        return Say("done", text=speech)

    def _caller(self, context: Context) -> Caller:
        return Caller(context, self.satellite_id, self.device_id)

    async def _async_teach(self, step: LessonStep, context: Context) -> list[Say]:
        tutor, attempt = self._person.tutor, step.attempt
        place = Place(self.satellite_id, self.area_id)
        match step:
            case Refresh():
                await tutor.async_refresh(attempt, step.frame, place)
            case Refute():
                await tutor.async_refute(attempt, step.frame, place)
                self.tell(Kind.CORRECTED, step.frame, context, attempt.speech)
            case MakeToggle():
                toggle = await tutor.async_make_toggle(attempt, step.frame)
                self.tell(Kind.LEARNED, toggle, context, attempt.speech)
                return [Say("learned", toggle)]
            case Learn():
                learned = await tutor.async_learn(step, place)
                if step.origin is not Origin.USE:
                    self.tell(Kind.LEARNED, learned.frame, context, attempt.speech)
                key = (
                    "learned"
                    if learned.trust is Trust.TAUGHT
                    else "learned_provisional"
                )
                said = [Say(key, learned.frame)] if step.aloud else []
                if learned.means_both:
                    now = clock.now()
                    said.append(
                        self.dialogue.ask(Purpose.TOGGLE, attempt, [learned.frame], now)
                    )
                return said
        return []
