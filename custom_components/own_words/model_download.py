"""Makes sure that an entry has the speech model, with one download for all."""

import asyncio
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryNotReady
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.singleton import singleton

from . import model_files
from .const import CONF_MODEL_FOLDER, DOMAIN
from .issues import async_set_issue
from .model_files import ModelError


class Download:
    """The download into Home Assistant's cache, which backups leave out."""

    def __init__(self, hass: HomeAssistant) -> None:
        self.folder = Path(hass.config.cache_path(DOMAIN, "model"))
        self._hass = hass
        self._task: asyncio.Task[ModelError | None] | None = None
        self._listeners: list[Callable[[float], None]] = []

    async def async_run(
        self, on_progress: Callable[[float], None] = lambda _fraction: None
    ) -> ModelError | None:
        """Fetch what is missing, or wait for whoever is, and return any failure."""
        if self._task is None or self._task.done():
            self._task = self._hass.async_create_background_task(
                self._async_download(), "Own Words model download"
            )
        self._listeners.append(on_progress)
        try:
            return await asyncio.shield(self._task)
        finally:
            self._listeners.remove(on_progress)

    async def _async_download(self) -> ModelError | None:
        try:
            await self._hass.async_add_executor_job(
                model_files.download, self.folder, self._report_from_thread
            )
        except ModelError as error:
            return error
        return None

    def _report_from_thread(self, fraction: float) -> None:
        if self._hass.is_stopping:
            raise InterruptedError("Home Assistant is stopping")
        self._hass.loop.call_soon_threadsafe(self._report, fraction)

    def _report(self, fraction: float) -> None:
        for listener in self._listeners:
            listener(fraction)


@callback
@singleton(f"{DOMAIN}_download")
def async_get_download(hass: HomeAssistant) -> Download:
    """Return the one download."""
    return Download(hass)


async def async_require_model(hass: HomeAssistant, entry: ConfigEntry) -> Path:
    """Return a folder with the model, or start fetching it and put set-up off.

    A backup restored on a new machine has the lessons and no model.
    """
    download = async_get_download(hass)
    chosen = entry.data.get(CONF_MODEL_FOLDER)
    folder = Path(chosen) if chosen else download.folder
    if await hass.async_add_executor_job(model_files.is_present, folder):
        _report_missing(hass, entry, folder, missing=False)
        return folder
    if chosen:
        # Whoever named a folder may not want this machine to go to the internet.
        _report_missing(hass, entry, folder, missing=True)
    else:
        hass.async_create_background_task(
            _async_fetch_and_retry(hass, entry), "Own Words model for an entry"
        )
    raise ConfigEntryNotReady(
        translation_domain=DOMAIN,
        translation_key="model_absent" if chosen else "model_downloading",
        translation_placeholders={"folder": str(folder)},
    )


async def async_remove_model(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Delete the downloaded model along with the last entry."""
    if all(other is entry for other in hass.config_entries.async_entries(DOMAIN)):
        remove = partial(shutil.rmtree, ignore_errors=True)
        await hass.async_add_executor_job(remove, async_get_download(hass).folder)


async def _async_fetch_and_retry(hass: HomeAssistant, entry: ConfigEntry) -> None:
    download = async_get_download(hass)
    error = await download.async_run()
    if hass.config_entries.async_get_entry(entry.entry_id) is None:
        return
    _report_missing(hass, entry, download.folder, missing=error is not None)
    if error is None:
        hass.config_entries.async_schedule_reload(entry.entry_id)


def _report_missing(
    hass: HomeAssistant, entry: ConfigEntry, folder: Path, *, missing: bool
) -> None:
    async_set_issue(
        hass,
        entry,
        "model_absent",
        present=missing,
        severity=ir.IssueSeverity.ERROR,
        folder=str(folder),
        page=model_files.PAGE,
    )
