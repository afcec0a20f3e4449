"""What all of a profile's entities have in common."""

from typing import override

from homeassistant.config_entries import ConfigEntry
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.entity import Entity

from .const import DOMAIN
from .runtime import OwnWordsEntry


def assistant_name(person: str) -> str:
    """Return the name of a person's assistant and of its device."""
    return f"Own Words ({person})"


def unique_id(entry: ConfigEntry, key: str) -> str:
    """Return the registry id of one of a profile's entities."""
    return f"{entry.entry_id}-{key}"


class OwnWordsEntity(Entity):
    """An entity on a profile's device."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, entry: OwnWordsEntry, key: str) -> None:
        self._entry = entry
        self._runtime = entry.runtime_data
        self._attr_unique_id = unique_id(entry, key)
        self._attr_translation_key = key
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, entry.entry_id)},
            name=assistant_name(entry.title),
            entry_type=DeviceEntryType.SERVICE,
        )


class StatusEntity(OwnWordsEntity):
    """An entity whose state is read from the profile."""

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(
            self._runtime.profile.subscribe_status(self.async_write_ha_state)
        )
