"""Reads the target and the request out of somebody's service call."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.service import async_get_cached_service_description

from .reading import Move, move_in_call
from .targets import (
    PLACES,
    entity_of,
    is_exposed,
    joined,
    key_of,
    selected_by,
    with_members,
)

_TARGET_KEYS = ("entity_id", "device_id", *(f"{place}_id" for place in PLACES))
_SCRIPT_SERVICES = frozenset({"turn_on", "turn_off", "toggle", "reload"})
_SECRET_FIELD = re.compile(
    r"(^|_)(code|pin)($|_)|(pass|pin|user|key)code|password|passphrase|secret|token",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Call:
    """A service call as announced, before it is validated or permitted."""

    domain: str
    service: str
    data: Mapping[str, Any]
    selection: Mapping[str, list[str]]
    states: list[State]

    @classmethod
    def read(
        cls,
        hass: HomeAssistant,
        known: Mapping[str, State],
        domain: str,
        service: str,
        data: Mapping[str, Any],
    ) -> Self:
        """Find the entities that a call is for."""
        if domain == "script" and service not in _SCRIPT_SERVICES:
            registered = er.async_get(hass).async_get_entity_id(domain, domain, service)
            data = {"entity_id": registered or f"script.{service}", "variables": data}
            service = "turn_on"
        selection = {key: ids for key in _TARGET_KEYS if (ids := _ids(data.get(key)))}
        if selection.get("entity_id") == ["all"]:
            states = [state for state in known.values() if state.domain == domain]
        else:
            named = {
                entity_of(hass, key) or key for key in selected_by(hass, {**selection})
            }
            groups = {
                entity_id for entity_id in named if entity_id.startswith("group.")
            }
            states = [
                state
                for entity_id in sorted(named | with_members(hass, groups))
                if (state := known.get(entity_id)) and state.domain == domain
            ]
        return cls(domain, service, data, selection, states)

    def move_for(self, hass: HomeAssistant, state: State) -> Move | None:
        """Return what the call asks of one entity, without any code in it."""
        move = move_in_call(self.service, self.data, state)
        variables = self.data.get("variables")
        if move and state.domain == "script" and isinstance(variables, Mapping):
            secret = _password_fields(hass, state.entity_id)
            return replace(
                move,
                fields={
                    name: value
                    for name, value in variables.items()
                    if name not in secret and not _SECRET_FIELD.search(name)
                },
            )
        return move

    def target(self, hass: HomeAssistant) -> str | None:
        """Return the one target that stands for the call's exposed entities."""
        keys = [
            key_of(hass, state.entity_id)
            for state in self.states
            if is_exposed(hass, state.entity_id)
        ]
        match list(self.selection.items()):
            case [(key, [place_id])] if keys and key.removesuffix("_id") in PLACES:
                return f"{key.removesuffix('_id')}:{self.domain}:{place_id}"
        return joined(keys) or None


def _ids(value: object) -> list[str]:
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list | tuple | set):
        return []
    return [item.strip() for item in listed if isinstance(item, str)]


def _password_fields(hass: HomeAssistant, entity_id: str) -> set[str]:
    entry = er.async_get(hass).async_get(entity_id)
    service = entry.unique_id if entry else entity_id.removeprefix("script.")
    description = async_get_cached_service_description(hass, "script", service) or {}
    return {
        name
        for name, field in description.get("fields", {}).items()
        if (field.get("selector", {}).get("text") or {}).get("type") == "password"
    }
