"""The sidebar panel: websocket commands, views and the web page."""

import hashlib
from pathlib import Path

from homeassistant.components import frontend, panel_custom, websocket_api
from homeassistant.components.http.server import StaticPathConfig
from homeassistant.core import HomeAssistant
from homeassistant.util.hass_dict import HassKey

from ..runtime import OwnWordsEntry
from ..teaching.progress import progress_store
from . import commands, data, heard, takes, teach
from .desk import DESKS, Desk
from .views import VIEWS

COMMANDS = [one for part in (teach, takes, heard, commands, data) for one in part.ALL]

_PATH = "own-words"
_PAGE = Path(__file__).with_name("page")
_SERVED: HassKey[tuple[str, list[str]]] = HassKey("own_words_page")


async def async_setup_panel(hass: HomeAssistant) -> None:
    """Register the commands, the views and the page."""
    hass.data[DESKS] = {}
    for command in COMMANDS:
        websocket_api.async_register_command(hass, command)
    for view in VIEWS:
        hass.http.register_view(view)
    # These files need no login. Their address changes with them, past any cache.
    fingerprint, languages = await hass.async_add_executor_job(_survey_page)
    address = f"/own_words_page/{fingerprint}"
    await hass.http.async_register_static_paths([StaticPathConfig(address, str(_PAGE))])
    hass.data[_SERVED] = f"{address}/panel.js", languages


async def async_open_panel(hass: HomeAssistant, entry: OwnWordsEntry) -> None:
    """Show a started profile in the panel, until its entry unloads."""
    desk = Desk(entry.runtime_data)
    await desk.progress.async_load()
    hass.data[DESKS][entry.entry_id] = desk
    entry.async_on_unload(desk.async_close)
    entry.async_on_unload(desk.profile.subscribe(desk.note))
    entry.async_on_unload(desk.profile.subscribe_status(desk.changed))
    desk.changed()
    if not frontend.async_panel_exists(hass, _PATH):
        module_url, languages = hass.data[_SERVED]
        await panel_custom.async_register_panel(
            hass,
            _PATH,
            "own-words-panel",
            sidebar_title="Own Words",
            sidebar_icon="mdi:account-voice",
            module_url=module_url,
            config={"languages": languages},
        )


async def async_remove_panel(hass: HomeAssistant, entry: OwnWordsEntry) -> None:
    """Erase a removed person's counts, and take the panel away after the last."""
    await progress_store(hass, entry.entry_id).async_remove()
    if all(one is entry for one in hass.config_entries.async_entries(entry.domain)):
        frontend.async_remove_panel(hass, _PATH, warn_if_unknown=False)


def _survey_page() -> tuple[str, list[str]]:
    files = sorted(path for path in _PAGE.rglob("*") if path.is_file())
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    return digest[:12], [one.stem for one in files if one.parent.name == "strings"]
