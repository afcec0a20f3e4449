"""The fixtures `house`, `person` and `door`."""

from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import pytest
from freezegun import freeze_time
from homeassistant.components.tts.const import DATA_TTS_MANAGER

import custom_components
from custom_components.own_words.engine.names.reader import NamesModel
from custom_components.own_words.loaded import shared

from .door import Door
from .house import House


@pytest.fixture
def hass_config_dir(tmp_path):
    return str(tmp_path)


@pytest.fixture
def clock():
    with freeze_time(datetime.now(UTC), tick=True) as running:
        yield running


@pytest.fixture
async def house(
    clock, hass, hass_admin_user, enable_custom_integrations, socket_enabled
):
    """A house with no Own Words yet. Sockets still reach loopback only."""
    # In debug mode the loop reports every jump of the clock as a slow callback.
    hass.loop.set_debug(False)
    ours = str(Path(__file__).parents[2] / "custom_components")
    with patch.object(custom_components, "__path__", [ours]):
        house = House(hass, clock, hass_admin_user)
        await house.build()
        # Nothing in a test plays a reply, and writing it to the cache would linger.
        hass.data[DATA_TTS_MANAGER].use_file_cache = False
        yield house
        await house.settle()


@pytest.fixture(scope="session")
def shared_decoder(model_folder):
    """Held for the session, so that no test loads it again."""
    return shared(NamesModel, model_folder)


@pytest.fixture
async def person(shared_decoder, house, model_folder):
    return await Door(house, "entities").set_up(model_folder)


@pytest.fixture(params=["entities", "wyoming"])
async def door(request, shared_decoder, house, model_folder):
    return await Door(house, request.param).set_up(model_folder)
