"""Runs sentences through Home Assistant's own intents and sentence triggers."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from homeassistant.components import conversation
from homeassistant.core import Context, HomeAssistant, State
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import intent, template

from ...engine.frame import Frame
from ...engine.names.meaning import SENTENCE
from ..actor import ActionError, Deed
from ..frames import ACTION
from ..safety import Clearance, Guard
from ..satellites import room_of
from ..targets import members_of, with_members
from .errand import Errand, async_resolve

_LOGGER = logging.getLogger(__name__)

_MOST_PREPARED = 32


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
        claim: Callable[[Context], None],
    ) -> None:
        self._hass, self._language = hass, language
        self._guard, self._claim = guard, claim
        self._prepared: dict[tuple[Frame, str | None], Errand] = {}

    async def async_prepare(self, frames: Iterable[Frame], area_id: str | None) -> None:
        """Resolve the sentences among some frames, so that clearance knows them."""
        for frame in frames:
            if frame.get(ACTION) == SENTENCE:
                self._prepared.pop((frame, area_id), None)
                with suppress(ActionError):
                    self._prepared[frame, area_id] = await async_resolve(
                        self._hass, frame, self._language, area_id
                    )
        self._prepared = dict(list(self._prepared.items())[-_MOST_PREPARED:])

    def clearance(self, frame: Frame, area_id: str | None) -> Clearance:
        """Return what must happen before a sentence runs. If in doubt, a yes."""
        errand = self._prepared.get((frame, area_id))
        return self._clearance(errand) if errand else Clearance.NEEDS_YES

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
        deed = Deed(
            frame,
            frozenset(reached),
            earlier=self._states(reached) if errand.is_undoable else (),
        )
        self._claim(asker.context)
        try:
            speech = await self._async_run(frame["text"], errand, asker, area_id)
        except intent.MatchFailedError as error:
            raise ActionError("unsupported") from error
        except HomeAssistantError as error:
            _LOGGER.warning("%s failed: %r", errand.intent, error)
            raise ActionError("failed") from error
        return Outcome(speech, deed)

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
