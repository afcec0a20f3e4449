"""The switch that pauses learning."""

from typing import Any, override

from homeassistant.components.switch import SwitchEntity
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import CONF_LEARNING
from .entity import StatusEntity
from .runtime import OwnWordsEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    _hass: HomeAssistant,
    entry: OwnWordsEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the profile's switch."""
    async_add_entities([LearningSwitch(entry, CONF_LEARNING)])


class LearningSwitch(StatusEntity, SwitchEntity):
    """While it is off, commands still work and no speech is stored."""

    _attr_entity_category = EntityCategory.CONFIG

    @property
    @override
    def is_on(self) -> bool:
        return self._runtime.profile.learning

    @override
    async def async_turn_on(self, **_kwargs: Any) -> None:
        self._set(learning=True)

    @override
    async def async_turn_off(self, **_kwargs: Any) -> None:
        self._set(learning=False)

    def _set(self, *, learning: bool) -> None:
        # Kept in the entry: a restored state can be stale after a power cut.
        self.hass.config_entries.async_update_entry(
            self._entry, data={**self._entry.data, CONF_LEARNING: learning}
        )
        self._runtime.profile.set_learning(learning)
