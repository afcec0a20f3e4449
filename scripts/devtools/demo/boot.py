"""Home Assistant's own entry point, less the integrations that go to the internet."""

import os
import sys
from typing import Any

from homeassistant import bootstrap
from homeassistant.__main__ import main
from homeassistant.core import HomeAssistant

_UNUSED = ("camera", "infrared", "radio_frequency")
"""These need libraries that the demo does not install."""

_set_up = bootstrap.async_from_config_dict


async def _set_up_or_exit(
    config: dict[str, Any], hass: HomeAssistant
) -> HomeAssistant | None:
    if hass.config.recovery_mode:
        # That mode loads the cloud, and may listen on every interface.
        os._exit(1)
    return await _set_up(config, hass)


if __name__ == "__main__":
    bootstrap.async_from_config_dict = _set_up_or_exit
    bootstrap.DEFAULT_INTEGRATIONS -= {"analytics", "marketplace", *_UNUSED}
    sys.exit(main())
