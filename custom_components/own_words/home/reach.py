"""Everything that working an entity may work in turn."""

from collections.abc import Iterable, Iterator
from typing import Any

from homeassistant.components import script
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.template import is_template_string

from .abilities import DOMAINS
from .targets import selected_by, with_members


def reach_of(hass: HomeAssistant, entity_ids: Iterable[str]) -> set[str]:
    """Return some entities, their members, and all that their scripts may work."""
    found: set[str] = set()
    fresh = set(entity_ids)
    while fresh := with_members(hass, fresh) - found:
        found |= fresh
        fresh = {
            worked
            for entity_id in fresh
            if entity_id.startswith("script.")
            for worked in _named_by(hass, entity_id) | _implied_by(hass, entity_id)
        }
    return found


def _named_by(hass: HomeAssistant, script_id: str) -> set[str]:
    return selected_by(
        hass,
        {
            "entity_id": script.entities_in_script(hass, script_id),
            "device_id": script.devices_in_script(hass, script_id),
            "area_id": script.areas_in_script(hass, script_id),
            "floor_id": script.floors_in_script(hass, script_id),
            "label_id": script.labels_in_script(hass, script_id),
        },
    )


def _implied_by(hass: HomeAssistant, script_id: str) -> set[str]:
    """Return the scripts that one calls by name, and all that an open target may be."""
    component = hass.data.get("script")
    entity = component.get_entity(script_id) if component else None
    implied: set[str] = set()
    for step in _mappings_in(getattr(entity, "raw_config", None)):
        action = step.get("action", step.get("service"))
        if not isinstance(action, str):
            continue
        domain, _, service = action.partition(".")
        if domain == "script":
            named = er.async_get(hass).async_get_entity_id(domain, domain, service)
            implied.add(named or action)
        if _has_open_target(step):
            is_any = domain == "homeassistant" or is_template_string(action)
            implied.update(hass.states.async_entity_ids(DOMAINS if is_any else domain))
    return implied


def _has_open_target(step: dict[str, Any]) -> bool:
    """Return whether a step's target is "all", or only known once it runs."""
    data = step.get("data")
    targets = [
        step.get("target"),
        step.get("entity_id"),
        data.get("entity_id") if isinstance(data, dict) else None,
    ]
    return any(
        isinstance(text, str) and (text == "all" or is_template_string(text))
        for text in _parts_of(targets)
    )


def _mappings_in(config: object) -> list[dict[str, Any]]:
    return [part for part in _parts_of(config) if isinstance(part, dict)]


def _parts_of(config: object) -> Iterator[object]:
    yield config
    if isinstance(config, dict | list):
        for part in config.values() if isinstance(config, dict) else config:
            yield from _parts_of(part)
