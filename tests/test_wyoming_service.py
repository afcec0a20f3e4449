import asyncio
import socket
from unittest.mock import patch

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import issue_registry as ir

from tests.harness.door import Door
from tests.harness.speech import clip


@pytest.fixture
async def door(house, model_folder):
    return await Door(house, "wyoming").set_up(model_folder)


@pytest.fixture
def hosts():
    """Record where the server asks to listen, and keep it on loopback anyway."""
    asked = []
    start_server = asyncio.start_server

    def on_loopback(accept, host, port, **options):
        asked.append(host)
        return start_server(accept, "127.0.0.1", port, **options)

    with patch("asyncio.start_server", on_loopback):
        yield asked


def registered(hass):
    entries = hass.config_entries.async_entries("wyoming")
    return [(entry.data["port"], entry.state) for entry in entries]


async def test_it_listens_on_loopback_and_registers_once(hosts, door, hass):
    port = door.entry.data["port"]

    await door.restart()

    assert hosts == ["127.0.0.1", "127.0.0.1"]
    assert registered(hass) == [(port, ConfigEntryState.LOADED)]


async def test_wyoming_starting_first_is_brought_up_at_once(door, hass):
    await hass.config_entries.async_unload(door.entry.entry_id)
    with patch("homeassistant.components.wyoming.data.load_wyoming_info") as load:
        load.return_value = None
        await hass.config_entries.async_reload(door.wyoming_entry.entry_id)
    assert door.wyoming_entry.state is ConfigEntryState.SETUP_RETRY

    await door.restart()

    assert registered(hass) == [(door.entry.data["port"], ConfigEntryState.LOADED)]


async def test_a_taken_port_is_replaced(door, hass):
    old = door.entry.data["port"]
    await hass.config_entries.async_unload(door.entry.entry_id)

    with socket.create_server(("127.0.0.1", old)):
        await door.restart()
        turn = await door.say(clip("let_me_see", 1))

    assert door.entry.data["port"] != old
    assert registered(hass) == [(door.entry.data["port"], ConfigEntryState.LOADED)]
    assert turn.reply


async def test_no_port_at_all_is_a_repair_and_the_entities_still_work(person, hass):
    issue_id = f"no_port_{person.entry.entry_id}"
    with patch("asyncio.start_server", side_effect=OSError("no sockets")):
        await person.restart()

    assert ir.async_get(hass).async_get_issue("own_words", issue_id)
    assert (await person.say(clip("let_me_see", 1))).reply

    await person.restart()
    assert not ir.async_get(hass).async_get_issue("own_words", issue_id)


async def test_switching_it_off_closes_the_port_and_unregisters(door, hass):
    await door.set_options(wyoming=False)

    assert registered(hass) == []
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection("127.0.0.1", door.entry.data["port"])


async def test_it_is_removed_with_the_profile(door, hass):
    await hass.config_entries.async_remove(door.entry.entry_id)

    assert registered(hass) == []


async def test_opening_it_to_the_network_advertises_it(
    mock_async_zeroconf, hosts, door, hass
):
    await door.set_options(wyoming_network=True)

    assert hosts[-1] == "0.0.0.0"
    (service,) = mock_async_zeroconf.async_register_service.call_args.args
    assert service.type == "_wyoming._tcp.local."
    assert service.port == door.entry.data["port"]
    assert door.wyoming_entry.unique_id == f"{service.name}_{door.wyoming_entry.title}"

    await door.set_options(wyoming_network=False)
    mock_async_zeroconf.async_unregister_service.assert_awaited_once_with(service)
