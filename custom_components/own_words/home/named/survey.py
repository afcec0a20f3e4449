"""Describes the house for the engine, and says when the description is out of date."""

import asyncio
import itertools
from collections.abc import Callable
from typing import Any

from homeassistant.components.conversation.agent_manager import get_agent_manager
from homeassistant.components.homeassistant.exposed_entities import (
    async_listen_entity_updates,
)
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import (
    CALLBACK_TYPE,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import intent
from homeassistant.util.event_type import EventType

from ...engine.names.house import Entity, House, Place
from ..targets import area_of, is_exposed, key_of, place_name

_REGISTRY_EVENTS: tuple[EventType[Any], ...] = (
    ar.EVENT_AREA_REGISTRY_UPDATED,
    dr.EVENT_DEVICE_REGISTRY_UPDATED,
    er.EVENT_ENTITY_REGISTRY_UPDATED,
    fr.EVENT_FLOOR_REGISTRY_UPDATED,
)
_BATCH = 200
_DESCRIBED_ATTRIBUTES = ("friendly_name", "device_class")


async def async_describe_house(hass: HomeAssistant, language: str) -> House:
    """Return the exposed entities, the places and the trigger sentences."""
    entities: list[Entity] = []
    for batch in itertools.batched(hass.states.async_all(), _BATCH, strict=False):
        entities += (_describe(hass, s) for s in batch if is_exposed(hass, s.entity_id))
        await asyncio.sleep(0)
    return House(
        language,
        entities=tuple(entities),
        areas=tuple(map(_place, ar.async_get(hass).async_list_areas())),
        floors=tuple(map(_place, fr.async_get(hass).async_list_floors())),
        sentences=tuple(get_agent_manager(hass).trigger_sentences),
    )


@callback
def watch_house(
    hass: HomeAssistant, on_change: Callable[[], None]
) -> list[CALLBACK_TYPE]:
    """Call back when the description may have changed. Returns unsubscribers."""

    @callback
    def notify(_cause: object = None) -> None:
        on_change()

    return [
        *(hass.bus.async_listen(event, notify) for event in _REGISTRY_EVENTS),
        hass.bus.async_listen(EVENT_STATE_CHANGED, notify, _changes_description),
        async_listen_entity_updates(hass, "conversation", notify),
        get_agent_manager(hass).subscribe_intents(notify),
    ]


@callback
def _changes_description(change: EventStateChangedData) -> bool:
    old, new = change["old_state"], change["new_state"]
    return (
        old is None
        or new is None
        or any(
            old.attributes.get(name) != new.attributes.get(name)
            for name in _DESCRIBED_ATTRIBUTES
        )
    )


def _describe(hass: HomeAssistant, state: State) -> Entity:
    entry = er.async_get(hass).async_get(state.entity_id)
    area_id = area_of(hass, state.entity_id)
    area = ar.async_get(hass).async_get_area(area_id) if area_id else None
    floor_id = area and area.floor_id
    return Entity(
        key_of(hass, state.entity_id),
        state.domain,
        tuple(intent.async_get_entity_aliases(hass, entry, state=state)),
        area=area.name if area else None,
        floor=place_name(hass, "floor", floor_id) if floor_id else None,
        device_class=state.attributes.get("device_class"),
    )


def _place(entry: ar.AreaEntry | fr.FloorEntry) -> Place:
    return Place(entry.name, tuple(sorted(entry.aliases)))
