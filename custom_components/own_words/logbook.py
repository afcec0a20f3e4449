"""Logbook lines for what a profile did and learned."""

from collections.abc import Callable

from homeassistant.components.logbook.const import (
    LOGBOOK_ENTRY_ENTITY_ID,
    LOGBOOK_ENTRY_MESSAGE,
    LOGBOOK_ENTRY_NAME,
)
from homeassistant.const import ATTR_ENTITY_ID, ATTR_NAME
from homeassistant.core import Event, HomeAssistant, callback

from .const import DOMAIN, EVENT_ACTIVITY
from .entity import assistant_name
from .teaching.exchange import Kind

_VERBS = {
    Kind.ACTED: "carried out",
    Kind.ASKED: "asked about",
    Kind.CORRECTED: "was corrected on",
    Kind.LEARNED: "learned",
}


@callback
def async_describe_events(
    _hass: HomeAssistant,
    async_describe_event: Callable[[str, str, Callable[[Event], dict[str, str]]], None],
) -> None:
    """Describe our one event."""
    async_describe_event(DOMAIN, EVENT_ACTIVITY, _describe)


@callback
def _describe(event: Event) -> dict[str, str]:
    data = event.data
    return {
        LOGBOOK_ENTRY_NAME: assistant_name(data[ATTR_NAME]),
        LOGBOOK_ENTRY_MESSAGE: f'{_VERBS[data["type"]]} "{data["command"]}"',
        LOGBOOK_ENTRY_ENTITY_ID: data[ATTR_ENTITY_ID],
    }
