"""Own Words: voice control that learns a person's own words.

Importing the engine runs this file, so the wiring in lifecycle.py, which brings in
all of Assist, is loaded only when Home Assistant calls for it.
"""

from types import ModuleType

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.importlib import async_import_module
from homeassistant.helpers.typing import ConfigType

from .const import DOMAIN

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)


async def async_setup(hass: HomeAssistant, _config: ConfigType) -> bool:
    """Register the actions and the panel."""
    (await _async_load(hass, "services")).async_setup_services(hass)
    await (await _async_load(hass, "panel")).async_setup_panel(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    """Start a person's profile and open its doors."""
    await (await _async_load(hass, "lifecycle")).async_open(hass, entry)
    return True


async def async_unload_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    """Close the doors and stop the profile."""
    return bool(await (await _async_load(hass, "lifecycle")).async_close(hass, entry))


async def async_remove_entry(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Remove a person's assistant, and erase their lessons."""
    await (await _async_load(hass, "lifecycle")).async_remove(hass, entry)
    await (await _async_load(hass, "panel")).async_remove_panel(hass, entry)


async def _async_load(hass: HomeAssistant, module: str) -> ModuleType:
    return await async_import_module(hass, f"{__name__}.{module}")
