import threading
from functools import partial

import pytest

from scripts.devtools.demo.browser import open_panel
from scripts.devtools.demo.demo import running_demo
from scripts.devtools.demo.instance import Instance
from scripts.devtools.demo.satellite import Satellite
from scripts.devtools.model import cache_folder
from tests.panel.carer import Carer
from tests.panel.client import PanelClient


@pytest.fixture
async def carer(socket_enabled, tmp_path, model_folder):
    """Chromium on a Home Assistant process of its own, which has a satellite."""
    instance = Instance(tmp_path, cache_folder() / "environments/demo/bin/python")
    satellite, faults, elsewhere = Satellite(), [], []

    def note_address(request):
        if not request.url.removeprefix("blob:").startswith(instance.url):
            elsewhere.append(request.url)

    try:
        async with running_demo(instance, model_folder) as demo:
            await demo.add_satellite(satellite, await demo.assistant())
            async with open_panel(demo) as page:
                page.on("pageerror", lambda error: faults.append(error.stack or ""))
                page.on("request", note_address)
                yield Carer(demo, page, satellite)
    finally:
        satellite.stop()
        # These outlive their processes by a moment, and would count as leaks.
        for thread in threading.enumerate():
            if thread.name.startswith("asyncio-waitpid"):
                thread.join(10)
    assert not [fault for fault in faults if "own_words_page" in fault]
    assert not elsewhere
    assert "custom_components/own_words/" not in instance.log.read_text()


@pytest.fixture
async def client_for(person, hass_ws_client, hass_client):
    async def connect(token):
        open_socket = partial(hass_ws_client, person.hass, token)
        return PanelClient(person, open_socket, await hass_client(token))

    return connect


@pytest.fixture
async def panel(client_for, hass_access_token):
    """An administrator's requests, with no browser."""
    return await client_for(hass_access_token)
