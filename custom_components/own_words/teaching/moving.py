"""Matches the devices of an archive with those of this house."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr

from ..engine.frame import Frame
from ..home.frames import TARGET
from ..home.targets import (
    HERE,
    entity_of,
    is_exposed,
    is_gone,
    joined,
    key_of,
    keys_in,
    place_in,
    place_name,
)
from .archive import Device
from .lesson import Lesson


def keys_of(lessons: Iterable[Lesson]) -> set[str]:
    """Return the entities and places that some lessons are about."""
    targets = {lesson.frame[TARGET] for lesson in lessons if TARGET in lesson.frame}
    return {key for target in targets for key in keys_in(target)}


def device_for(hass: HomeAssistant, key: str) -> Device | None:
    """Return what an entity or a place is called here, if it exists."""
    if place := place_in(key):
        name = place_name(hass, place[0], place[2])
        return Device(name, f"{place[0]}:{place[1]}") if name else None
    state = hass.states.get(entity_of(hass, key) or key)
    return Device(state.name, state.domain) if state else None


def candidates(hass: HomeAssistant, kind: str) -> dict[str, str]:
    """Return, by key, the names of all that a device of some kind could become."""
    places = {
        "area": {a.id: a.name for a in ar.async_get(hass).async_list_areas()},
        "floor": {f.floor_id: f.name for f in fr.async_get(hass).async_list_floors()},
        "label": {x.label_id: x.name for x in lr.async_get(hass).async_list_labels()},
    }
    if ":" in kind:
        named = places.get(kind.partition(":")[0], {})
        return {f"{kind}:{place_id}": name for place_id, name in named.items()}
    return {
        key_of(hass, state.entity_id): state.name
        for state in hass.states.async_all(kind)
        if is_exposed(hass, state.entity_id)
    }


def likely_match(key: str, device: Device, names: Mapping[str, str]) -> str | None:
    """Return the same device, or the only one with its name."""
    same = [one for one in names if names[one].casefold() == device.name.casefold()]
    # A registry id is never reused, but another house has its own light.lamp.
    if key in same or (key in names and not {".", ":"} & set(key)):
        return key
    return same[0] if len(same) == 1 else None


def stand_in(hass: HomeAssistant, key: str) -> str:
    """Return a key under which a device's lessons are kept, but work nothing."""
    if is_gone(hass, key):
        return key
    return f"missing.device_{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def moved(lesson: Lesson, keys: Mapping[str, str]) -> Lesson:
    """Return a lesson that is about this house's devices."""

    def move(frame: Frame) -> Frame:
        if (target := frame.get(TARGET)) is None:
            return frame
        prefix = HERE if target.startswith(HERE) else ""
        parts = joined(keys.get(key, key) for key in keys_in(target))
        return Frame(frame, target=prefix + parts)

    shown = move(lesson.shown) if lesson.shown else None
    return replace(lesson, frame=move(lesson.frame), shown=shown)
