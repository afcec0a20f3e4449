"""Tells automations what a profile heard, did and learned."""

from collections.abc import Mapping
from typing import override

from homeassistant.components.event import EventEntity
from homeassistant.const import ATTR_ENTITY_ID, ATTR_NAME
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import EVENT_ACTIVITY
from .entity import OwnWordsEntity
from .home.frames import ACTION, TARGET, VALUE
from .home.targets import states_of
from .runtime import OwnWordsEntry
from .teaching.exchange import Happening, Kind

PARALLEL_UPDATES = 0


async def async_setup_entry(
    _hass: HomeAssistant,
    entry: OwnWordsEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the profile's event entity."""
    async_add_entities([ActivityEvent(entry, "activity")])


class ActivityEvent(OwnWordsEntity, EventEntity):
    """The recorder keeps these events, so they hold commands and never speech."""

    _attr_event_types = [kind.value for kind in Kind]  # noqa: RUF012

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(self._runtime.profile.subscribe(self._report))

    @callback
    def _report(self, happening: Happening) -> None:
        details: dict[str, object] = {"satellite_id": happening.satellite_id}
        if happening.kind is Kind.HEARD:
            details["understood"] = happening.frame is not None
        else:
            frame: Mapping[str, str] = happening.frame or {}
            targets = states_of(self.hass, frame[TARGET]) if TARGET in frame else []
            details |= {
                "command": happening.text,
                "action": frame.get(ACTION),
                "value": frame.get(VALUE),
                "targets": [state.entity_id for state in targets],
            }
            self.hass.bus.async_fire(
                EVENT_ACTIVITY,
                {
                    ATTR_ENTITY_ID: self.entity_id,
                    ATTR_NAME: self._runtime.profile.name,
                    "type": happening.kind.value,
                    **details,
                },
                context=happening.context,
            )
        self._trigger_event(happening.kind.value, details)
        self.async_write_ha_state()
