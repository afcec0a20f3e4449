"""Installs the button blueprint, since HACS installs only our own folder."""

import logging
from pathlib import Path

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.file import write_utf8_file

from .const import DOMAIN

_SOURCE = Path(__file__).parent / "blueprints" / "listen_on_button.yaml"

_LOGGER = logging.getLogger(__name__)


async def async_install_blueprint(hass: HomeAssistant) -> None:
    """Copy it if it is missing. One that the household has edited stays."""
    target = Path(hass.config.path("blueprints", "automation", DOMAIN, _SOURCE.name))
    try:
        await hass.async_add_executor_job(_copy_if_missing, target)
    except (OSError, HomeAssistantError) as error:
        _LOGGER.warning("The blueprint could not be saved as %s: %s", target, error)


def _copy_if_missing(target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        write_utf8_file(str(target), _SOURCE.read_text("utf-8"))
