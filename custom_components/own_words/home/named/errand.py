"""Works out what a sentence would do, without doing it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from hassil.intents import SlotList, TextSlotList
from hassil.recognize import RecognizeResult, recognize_best
from hassil.util import remove_punctuation
from homeassistant.components import conversation
from homeassistant.components.conversation.agent_manager import get_agent_manager
from homeassistant.components.conversation.const import METADATA_CUSTOM_SENTENCE
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import intent

from ...engine.frame import Frame
from ...engine.names.house import House, Place
from ..actor import ActionError
from ..frames import NAME, TARGET, TEXT
from ..targets import place_name, states_of
from .survey import async_describe_house
from .triggers import worked_by_triggers

_DELAYED_COMMAND = "conversation_command"
_SENT_TO_AREA = "HassVacuumCleanArea"


@dataclass(frozen=True, slots=True)
class Errand:
    """A sentence as Home Assistant understands it."""

    intent: str | None
    """None for a sentence trigger."""

    entity_ids: frozenset[str]
    """All that it may change; perhaps more than it will. Empty for a question."""

    turns_off: bool

    is_undoable: bool = False

    slots: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    response: str | None = None
    """The template of the spoken reply."""

    named: Mapping[str, str] = field(default_factory=dict)
    """The slots that tie a frame to the one device named, through any rename."""


async def async_resolve(
    hass: HomeAssistant, frame: Frame, language: str, area_id: str | None
) -> Errand:
    """Resolve a sentence frame for a satellite in some area, or raise ActionError."""
    agent = get_agent_manager(hass).default_agent
    if agent is None:
        raise ActionError("failed")
    said = conversation.ConversationInput(
        frame[TEXT], Context(), None, None, None, language, agent.entity_id
    )
    if TARGET not in frame and (
        found := await agent.async_recognize_sentence_trigger(said)
    ):
        patterns = {
            pattern
            for result in found.matched_triggers.values()
            for pattern in result.intent_data.sentence_texts
        }
        return Errand(None, worked_by_triggers(hass, patterns), turns_off=True)

    loaded = await agent.async_get_or_load_intents(language)
    if loaded is None:
        raise ActionError("unsupported")
    house = await async_describe_house(hass, language)
    names = _pinned_name(hass, frame) if TARGET in frame else _names(house)
    area = place_name(hass, "area", area_id) if area_id else None
    result = await hass.async_add_executor_job(
        lambda: recognize_best(
            frame[TEXT],
            loaded.intents,
            slot_lists=_lists(house, names),
            intent_context={"area": {"value": area, "text": area}} if area else None,
            language=language,
            best_metadata_key=METADATA_CUSTOM_SENTENCE,
            best_slot_name="name",
        )
    )
    if result is None or (TARGET in frame and "name" not in result.entities):
        raise ActionError("gone")
    name = result.intent.name
    entity_ids, turns_off = _targets(hass, result), name == "HassTurnOff"
    if delayed := result.entities.get(_DELAYED_COMMAND):
        later = Frame(frame, text=str(delayed.value))
        inner = await async_resolve(hass, later, language, area_id)
        entity_ids, turns_off = inner.entity_ids, inner.turns_off
    return Errand(
        name,
        entity_ids,
        turns_off=turns_off or any(each.startswith("scene.") for each in entity_ids),
        is_undoable=not delayed,
        slots={
            slot.name: {"value": slot.value, "text": slot.text or slot.value}
            for slot in result.entities_list
        },
        response=loaded.intent_responses.get(name, {}).get(result.response),
        named={} if delayed else _named(house, result, frame[TEXT]),
    )


def _named(house: House, result: RecognizeResult, text: str) -> dict[str, str]:
    if (slot := result.entities.get("name")) is None:
        return {}
    owners = [each for each in house.entities if slot.value in each.names]
    written = re.search(re.escape(slot.text.strip()), text, re.IGNORECASE)
    if len(owners) != 1 or written is None:
        return {}
    return {TARGET: owners[0].id, NAME: written[0]}


type _Entry = tuple[str, str, dict[str, Any]]
"""What is said, what it stands for, and the context that it brings."""


def _names(house: House) -> Iterator[_Entry]:
    for entity in house.entities:
        context = {"domain": entity.domain, "device_class": entity.device_class}
        yield from ((name, name, context) for name in entity.names)


def _pinned_name(hass: HomeAssistant, frame: Frame) -> list[_Entry]:
    """Tie the name to the one entity that was meant, whatever it is called by now."""
    return [
        (frame[NAME], state.entity_id, {"domain": state.domain})
        for state in states_of(hass, frame[TARGET])
    ]


def _lists(house: House, names: Iterable[_Entry]) -> dict[str, SlotList]:
    def places(listed: Iterable[Place]) -> Iterator[_Entry]:
        for place in listed:
            yield from ((name, place.name, {}) for name in (place.name, *place.aliases))

    lists = {"name": names, "area": places(house.areas), "floor": places(house.floors)}
    return {
        name: TextSlotList.from_tuples(
            (
                (remove_punctuation(said).strip(), value, context)
                for said, value, context in entries
            ),
            allow_template=False,
        )
        for name, entries in lists.items()
    }


def _targets(hass: HomeAssistant, result: RecognizeResult) -> frozenset[str]:
    name = result.intent.name
    if "Get" in name or "Timer" in name:
        return frozenset()
    slots = {slot.name: slot.value for slot in result.entities_list}
    platforms = {each.intent_type: each.platforms for each in intent.async_get(hass)}
    constraints = intent.MatchTargetsConstraints(
        name=None if slots.get("name") == "all" else slots.get("name"),
        area_name=None if name == _SENT_TO_AREA else slots.get("area"),
        floor_name=slots.get("floor"),
        domains=cv.ensure_list(slots.get("domain")) or platforms.get(name),
        device_classes=cv.ensure_list(slots.get("device_class")),
        assistant=conversation.DOMAIN,
        allow_duplicate_names=True,
    )
    if not constraints.has_constraints:
        return frozenset()
    matched = intent.async_match_targets(hass, constraints)
    return frozenset(state.entity_id for state in matched.states)
