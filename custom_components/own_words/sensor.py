"""How much a person has taught."""

from collections.abc import Callable
from typing import override

from homeassistant.components.sensor import SensorEntity, SensorStateClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import StatusEntity
from .runtime import OwnWordsEntry
from .teaching.profile import Profile

PARALLEL_UPDATES = 0

_COUNTS: dict[str, Callable[[Profile], int]] = {
    "commands": lambda profile: len(profile.library.commands),
    "lessons": lambda profile: profile.library.lesson_count,
}


async def async_setup_entry(
    _hass: HomeAssistant,
    entry: OwnWordsEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the profile's sensors."""
    async_add_entities(CountSensor(entry, key) for key in _COUNTS)


class CountSensor(StatusEntity, SensorEntity):
    """Unavailable until the profile has loaded its model and lessons."""

    _attr_state_class = SensorStateClass.MEASUREMENT

    def __init__(self, entry: OwnWordsEntry, key: str) -> None:
        super().__init__(entry, key)
        self._count = _COUNTS[key]

    @property
    @override
    def available(self) -> bool:
        return self._runtime.profile.ready

    @property
    @override
    def native_value(self) -> int:
        return self._count(self._runtime.profile)
