"""Opens a profile's Wyoming port and registers it with Home Assistant."""

import logging
from contextlib import suppress

from homeassistant.components import network, zeroconf
from homeassistant.config_entries import SOURCE_USER, ConfigEntry, ConfigEntryState
from homeassistant.const import CONF_HOST, CONF_PORT, EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Event, HomeAssistant
from homeassistant.data_entry_flow import FlowResultType
from homeassistant.loader import async_get_loaded_integration
from zeroconf.asyncio import AsyncServiceInfo

from .const import (
    CONF_WYOMING,
    CONF_WYOMING_ENTRY_ID,
    CONF_WYOMING_NETWORK,
    DOMAIN,
    WYOMING_DEFAULTS,
)
from .entity import assistant_name
from .issues import async_set_issue
from .provider.info import describe
from .provider.server import EVERY_INTERFACE, LOOPBACK, Server
from .runtime import OwnWordsEntry

# Not a dependency in the manifest: its entry for our port would hold up every
# start, trying to reach a server that was waiting for it.
_WYOMING = "wyoming"
_SERVICE_TYPE = "_wyoming._tcp.local."

_LOGGER = logging.getLogger(__name__)


async def async_setup_wyoming(hass: HomeAssistant, entry: OwnWordsEntry) -> None:
    """Serve the profile as its options say. A failure leaves the entities working."""
    for key in ("no_port", "port_moved"):
        async_set_issue(hass, entry, key, present=False)
    options = {**WYOMING_DEFAULTS, **entry.options}
    if not options[CONF_WYOMING]:
        await async_unregister_wyoming(hass, entry)
        return
    integration = async_get_loaded_integration(hass, DOMAIN)
    assistant = assistant_name(entry.title)
    name = f"{assistant} via Wyoming"
    info = describe(
        name, assistant, str(integration.version), integration.documentation or ""
    )
    server = Server(entry.runtime_data.wakes, info)
    is_open = options[CONF_WYOMING_NETWORK]
    remembered = entry.data.get(CONF_PORT, 0)
    try:
        port = await _async_listen(
            server, EVERY_INTERFACE if is_open else LOOPBACK, remembered
        )
    except OSError as error:
        async_set_issue(hass, entry, "no_port", present=True, error=str(error))
        return
    entry.runtime_data.server = server

    async def stop(_event: Event) -> None:
        await server.async_stop()

    entry.async_on_unload(hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, stop))
    hass.config_entries.async_update_entry(entry, data={**entry.data, CONF_PORT: port})
    async_set_issue(
        hass,
        entry,
        "port_moved",
        present=is_open and remembered not in (0, port),
        old=str(remembered),
        new=str(port),
    )
    await _async_register(hass, entry)
    if is_open:
        await _async_advertise(hass, entry, name)


async def async_unregister_wyoming(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Remove the Wyoming integration's entry for a profile."""
    if registered := _registered(hass, entry):
        await hass.config_entries.async_remove(registered.entry_id)


async def _async_listen(server: Server, host: str, remembered: int) -> int:
    with suppress(OSError):
        return await server.async_start(host, remembered)
    return await server.async_start(host, 0)


async def _async_advertise(hass: HomeAssistant, entry: ConfigEntry, name: str) -> None:
    service_name = f"own-words-{entry.entry_id.lower()}.{_SERVICE_TYPE}"
    if registered := _registered(hass, entry):
        # The id that discovery will work out, so that it offers no second entry.
        hass.config_entries.async_update_entry(
            registered, unique_id=f"{service_name}_{name}"
        )
    service = AsyncServiceInfo(
        _SERVICE_TYPE,
        service_name,
        port=entry.data[CONF_PORT],
        parsed_addresses=[await network.async_get_source_ip(hass)],
    )
    responder = await zeroconf.async_get_async_instance(hass)

    async def withdraw() -> None:
        await responder.async_unregister_service(service)

    entry.async_on_unload(withdraw)
    entry.async_create_task(hass, responder.async_register_service(service))


async def _async_register(hass: HomeAssistant, entry: ConfigEntry) -> None:
    entries = hass.config_entries
    address = {CONF_HOST: LOOPBACK, CONF_PORT: entry.data[CONF_PORT]}
    if registered := _registered(hass, entry):
        entries.async_update_entry(registered, data=address)
        if registered.state is ConfigEntryState.SETUP_RETRY:
            entries.async_schedule_reload(registered.entry_id)
        return
    result = await entries.flow.async_init(
        _WYOMING, context={"source": SOURCE_USER}, data=address
    )
    if result["type"] is not FlowResultType.CREATE_ENTRY:
        _LOGGER.warning("The Wyoming integration did not take our port: %s", result)
        if result["type"] is FlowResultType.FORM:
            entries.flow.async_abort(result["flow_id"])
        return
    entries.async_update_entry(
        entry, data={**entry.data, CONF_WYOMING_ENTRY_ID: result["result"].entry_id}
    )


def _registered(hass: HomeAssistant, entry: ConfigEntry) -> ConfigEntry | None:
    return hass.config_entries.async_get_entry(
        entry.data.get(CONF_WYOMING_ENTRY_ID, "")
    )
