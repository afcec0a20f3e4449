"""An integration that loads and measures the Home Assistant it is in."""

from typing import Any

import probatio
from homeassistant.components import websocket_api
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import (
    async_response,
    websocket_command,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers.typing import ConfigType

from .jobs import Jobs


async def async_setup(hass: HomeAssistant, _config: ConfigType) -> bool:
    """Offer the methods of Jobs over the websocket."""
    jobs = Jobs(hass)

    @websocket_command(
        {probatio.Required("type"): "probe/run", "job": str, "arguments": dict}
    )
    @async_response
    async def run(
        _hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]
    ) -> None:
        result = await getattr(jobs, message["job"])(**message["arguments"])
        connection.send_result(message["id"], result)

    websocket_api.async_register_command(hass, run)
    return True
