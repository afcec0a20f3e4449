"""Runs sentences through Home Assistant's own intents and sentence triggers."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from homeassistant.components import conversation
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import Context, HomeAssistant, State
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import intent, template

from ...engine.frame import Frame
from .. import clock
from ..actor import ActionError, Deed
from ..frames import TEXT, is_sentence
from ..safety import Clearance, Guard
from ..satellites import room_of
from ..targets import members_of, with_members
from ..undo import way_back
from .errand import Errand, async_resolve

_LOGGER = logging.getLogger(__name__)

_MOST_PREPARED = 64
_FRESH_SECONDS = 2
"""Hearing and responding come so close together that one resolution serves both."""


class Asker(Protocol):
    """Who is asking, and through what."""

    @property
    def context(self) -> Context:
        """Return the context for all that is done."""

    @property
    def satellite_id(self) -> str | None:
        """Return the satellite's entity."""

    @property
    def device_id(self) -> str | None:
        """Return the satellite's device."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of a sentence."""

    speech: str
    """Home Assistant's own reply. It may be empty."""
    deed: Deed


class SentenceRunner:
    """Does for one person's sentence frames what the Actor does for device commands."""

    def __init__(
        self,
        hass: HomeAssistant,
        language: str,
        guard: Guard,
        delegate: Callable[[Context, Iterable[str]], None],
    ) -> None:
        self._hass, self._language = hass, language
        self._guard, self._delegate = guard, delegate
        self._prepared: dict[tuple[Frame, str | None], tuple[Errand | None, float]] = {}

    async def async_prepare(self, frames: Iterable[Frame], area_id: str | None) -> None:
        """Resolve the sentences among some frames, so that clearance knows them."""
        for frame in filter(is_sentence, frames):
            errand, time = self._prepared.get((frame, area_id), (None, 0))
            if errand and clock.now() - time < _FRESH_SECONDS:
                continue
            errand = None
            with suppress(ActionError):
                errand = await async_resolve(self._hass, frame, self._language, area_id)
            self._prepared.pop((frame, area_id), None)
            self._prepared[frame, area_id] = errand, clock.now()
        self._prepared = dict(list(self._prepared.items())[-_MOST_PREPARED:])

    def errand(self, frame: Frame, area_id: str | None) -> Errand | None:
        """Return what a prepared sentence would do, if Assist understands it."""
        return self._prepared.get((frame, area_id), (None, 0))[0]

    def is_risky(self, frame: Frame, area_id: str | None) -> bool:
        """Return whether a sentence would work a risky entity. If in doubt, yes."""
        if errand := self.errand(frame, area_id):
            return self._guard.reaches_risk(errand.entity_ids)
        return (frame, area_id) not in self._prepared

    def clearance(self, frame: Frame, area_id: str | None) -> Clearance:
        """Return what must happen before a sentence runs. If in doubt, a yes."""
        if errand := self.errand(frame, area_id):
            return self._clearance(errand)
        # One that Assist does not understand needs no question: it fails, and says so.
        is_known = (frame, area_id) in self._prepared
        return Clearance.FREE if is_known else Clearance.NEEDS_YES

    async def async_perform(
        self, frame: Frame, asker: Asker, *, confirmed: bool
    ) -> Outcome:
        """Check a sentence and run it, or raise ActionError."""
        area_id = room_of(self._hass, asker.satellite_id, asker.device_id)
        errand = await async_resolve(self._hass, frame, self._language, area_id)
        if self._clearance(errand) > (
            Clearance.NEEDS_YES if confirmed else Clearance.FREE
        ):
            raise ActionError("not_allowed")
        reached = with_members(self._hass, errand.entity_ids)
        earlier = self._states(reached)
        present = [state for state in earlier if state.state != STATE_UNAVAILABLE]
        if errand.is_undoable and earlier and not present:
            raise ActionError("no_response")
        self._delegate(asker.context, reached)
        try:
            speech = await self._async_run(frame[TEXT], errand, asker, area_id)
        except intent.MatchFailedError as error:
            raise ActionError("unsupported") from error
        except HomeAssistantError as error:
            _LOGGER.warning("%s failed: %r", errand.intent, error)
            raise ActionError("failed") from error
        if errand.intent is None:
            # An automation mentions more than it works, such as in its conditions.
            present = [state for state in present if self._has_changed(state)]
            reached = {state.entity_id for state in present}
        deed = Deed(
            frame,
            frozenset(reached),
            earlier=tuple(present) if errand.is_undoable or not errand.intent else (),
            is_whole=not errand.is_undoable or len(present) == len(earlier),
        )
        return Outcome(speech, deed)

    def _has_changed(self, earlier: State) -> bool:
        return bool(way_back(earlier, self._hass.states.get(earlier.entity_id)))

    def _clearance(self, errand: Errand) -> Clearance:
        return self._guard.check(errand.entity_ids, turns_off=errand.turns_off)

    def _states(self, entity_ids: set[str]) -> tuple[State, ...]:
        """Return the states that an undo would bring back."""
        states = map(self._hass.states.get, sorted(entity_ids))
        return tuple(
            state
            for state in states
            if state and not members_of(self._hass, state.entity_id)
        )

    async def _async_run(
        self, text: str, errand: Errand, asker: Asker, area_id: str | None
    ) -> str:
        if errand.intent is None:
            result = await conversation.async_converse(
                self._hass,
                text,
                None,
                asker.context,
                self._language,
                conversation.HOME_ASSISTANT_AGENT,
                asker.device_id,
                asker.satellite_id,
            )
            return speech_of(result.response)
        slots = {name: dict(slot) for name, slot in errand.slots.items()}
        if area_id:
            slots["preferred_area_id"] = {"value": area_id}
        response = await intent.async_handle(
            self._hass,
            conversation.DOMAIN,
            errand.intent,
            slots,
            text,
            asker.context,
            self._language,
            assistant=conversation.DOMAIN,
            device_id=asker.device_id,
            satellite_id=asker.satellite_id,
            conversation_agent_id=conversation.HOME_ASSISTANT_AGENT,
        )
        if response.response_type is intent.IntentResponseType.ERROR:
            raise ActionError("failed")
        return speech_of(response) or self._reply(errand, response)

    def _reply(self, errand: Errand, response: intent.IntentResponse) -> str:
        """Fill in the template that came with the sentence."""
        matched, unmatched = (
            [template.TemplateState(self._hass, state) for state in states]
            for states in (response.matched_states, response.unmatched_states)
        )
        spoken = {name: slot["text"] for name, slot in errand.slots.items()}
        reply = template.Template(errand.response or "", self._hass).async_render(
            {
                "slots": spoken | response.speech_slots,
                "state": next(iter(matched + unmatched), None),
                "query": {"matched": matched, "unmatched": unmatched},
            },
            parse_result=False,
        )
        return " ".join(reply.split())


def speech_of(response: intent.IntentResponse) -> str:
    """Return the words of a response."""
    return str(response.speech.get("plain", {}).get("speech", ""))
