"""What the target of a frame stands for.

| Target | Meaning |
|---|---|
| registry id, else entity id | one entity |
| `a+b` | several entities |
| `area:light:kitchen` | a domain's entities in an area, floor or label |
| `here:a+b` | whichever of these is in the satellite's area |
"""

from collections.abc import Iterable

from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.components.homeassistant.scene import entities_in_scene
from homeassistant.core import HomeAssistant, State, split_entity_id, valid_entity_id
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr
from homeassistant.helpers.target import (
    TargetSelection,
    async_extract_referenced_entity_ids,
)

HERE = "here:"
PLACES = ("area", "floor", "label")


def key_of(hass: HomeAssistant, entity_id: str) -> str:
    """Return the name for an entity that survives a rename."""
    entry = er.async_get(hass).async_get(entity_id)
    return entry.id if entry else entity_id


def entity_of(hass: HomeAssistant, key: str) -> str | None:
    """Return the entity id that a key stands for now."""
    return er.async_resolve_entity_id(er.async_get(hass), key)


def joined(keys: Iterable[str]) -> str:
    """Return the target for several entities."""
    return "+".join(sorted({part for key in keys for part in keys_in(key)}))


def keys_in(target: str) -> list[str]:
    """Return the parts of a target. A place is one part."""
    return target.removeprefix(HERE).split("+")


def place_in(target: str) -> tuple[str, str, str] | None:
    """Return the kind of place, the domain and the place's id, if it is a place."""
    match target.split(":", 2):
        case [kind, domain, place_id] if kind in PLACES:
            return kind, domain, place_id
    return None


def place_name(hass: HomeAssistant, kind: str, place_id: str) -> str | None:
    """Return the name of an area, floor or label."""
    place = (
        ar.async_get(hass).async_get_area(place_id)
        if kind == "area"
        else fr.async_get(hass).async_get_floor(place_id)
        if kind == "floor"
        else lr.async_get(hass).async_get_label(place_id)
    )
    return place.name if place else None


def selected_by(hass: HomeAssistant, selection: dict[str, object]) -> set[str]:
    """Return the entities that the target keys of a service call select."""
    selected = async_extract_referenced_entity_ids(
        hass, TargetSelection(selection), expand_group=False
    )
    return selected.referenced | selected.indirectly_referenced


def is_exposed(hass: HomeAssistant, entity_id: str) -> bool:
    """Return whether voice assistants may use an entity."""
    return async_should_expose(hass, "conversation", entity_id)


def states_of(hass: HomeAssistant, target: str) -> list[State]:
    """Return the exposed entities of a target."""
    if place := place_in(target):
        kind, domain, place_id = place
        entity_ids: Iterable[str | None] = sorted(
            entity_id
            for entity_id in selected_by(hass, {f"{kind}_id": place_id})
            if split_entity_id(entity_id)[0] == domain
        )
    else:
        entity_ids = (entity_of(hass, key) for key in keys_in(target))
    return [
        state
        for entity_id in entity_ids
        if entity_id
        and (state := hass.states.get(entity_id))
        and is_exposed(hass, entity_id)
    ]


def is_gone(hass: HomeAssistant, target: str) -> bool:
    """Return whether nothing is left of a target, exposed or not."""
    if place := place_in(target):
        return place_name(hass, place[0], place[2]) is None
    registry = er.async_get(hass)
    return not any(
        registry.async_get(key) or hass.states.get(key) for key in keys_in(target)
    )


def area_of(hass: HomeAssistant, entity_id: str) -> str | None:
    """Return the id of an entity's area."""
    entry = er.async_get(hass).async_get(entity_id)
    return er.async_get_effective_area_id(hass, entry) if entry else None


def shared_area(hass: HomeAssistant, entity_ids: Iterable[str]) -> str | None:
    """Return the area that some entities are all in."""
    areas = {area_of(hass, entity_id) for entity_id in entity_ids}
    return areas.pop() if len(areas) == 1 else None


def members_of(hass: HomeAssistant, entity_id: str) -> list[str]:
    """Return the entities that a group, a scene or a wrapper works directly."""
    members = list(entities_in_scene(hass, entity_id))
    if state := hass.states.get(entity_id):
        for attribute in ("entity_id", "group_entities"):
            listed = state.attributes.get(attribute)
            if isinstance(listed, list | tuple | set):
                members += listed
    entry = er.async_get(hass).async_get(entity_id)
    options = entry.options.get("switch_as_x") if entry else None
    if options and (wrapped := options.get("entity_id")):
        members.append(entity_of(hass, wrapped) or wrapped)
    return [m for m in members if isinstance(m, str) and valid_entity_id(m)]


def with_members(hass: HomeAssistant, entity_ids: Iterable[str]) -> set[str]:
    """Return some entities and their members, however deep."""
    found: set[str] = set()
    waiting = list(entity_ids)
    while waiting:
        if (entity_id := waiting.pop()) not in found:
            found.add(entity_id)
            waiting += members_of(hass, entity_id)
    return found
