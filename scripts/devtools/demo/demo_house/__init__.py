"""An integration that furnishes the demo, and works its wall switches."""

from typing import Any

import probatio
from homeassistant.components import websocket_api
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import (
    async_response,
    websocket_command,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.helpers.typing import ConfigType

from .devices import SilentVoice, furniture


async def async_setup(hass: HomeAssistant, _config: ConfigType) -> bool:
    """Add the devices, each in its room."""
    components = hass.data[DATA_INSTANCES]
    for domain, room, device in furniture():
        await components[domain].async_add_entities([device])
        area = ar.async_get(hass).async_get_or_create(room)
        er.async_get(hass).async_update_entity(device.entity_id, area_id=area.id)
    await components["tts"].async_add_entities([SilentVoice("Silent voice")])
    websocket_api.async_register_command(hass, _flip_wall_switch)
    return True


@websocket_command(
    {
        probatio.Required("type"): "demo_house/wall_switch",
        probatio.Required("entity_id"): str,
    }
)
@async_response
async def _flip_wall_switch(
    hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]
) -> None:
    """Change a device with no service call and no user, as its own switch does."""
    domain = message["entity_id"].partition(".")[0]
    device: Any = hass.data[DATA_INSTANCES][domain].get_entity(message["entity_id"])
    await device.async_toggle()
    connection.send_result(message["id"])
