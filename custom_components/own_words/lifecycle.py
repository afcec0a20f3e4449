"""Sets a person's entry up, unloads it and removes it."""

from homeassistant.const import CONF_LANGUAGE, Platform
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConfigEntryError, ConfigEntryNotReady
from homeassistant.helpers import issue_registry as ir

from .assistant import async_setup_assistant
from .assistant_removal import async_remove_assistant
from .button_blueprint import async_install_blueprint
from .const import CONF_LEARNING, DOMAIN
from .issues import async_clear_issues, async_set_issue
from .model_download import async_remove_model, async_require_model
from .panel import async_open_panel
from .problems import async_watch_problems
from .runs import Runs
from .runtime import OwnWordsEntry, Runtime
from .teaching.profile import Profile, async_erase
from .teaching.settings import Settings
from .teaching.store import NewerStoreError
from .teaching.wakes import Wakes
from .wyoming_service import async_setup_wyoming, async_unregister_wyoming

PLATFORMS = [
    Platform.CONVERSATION,
    Platform.EVENT,
    Platform.SENSOR,
    Platform.STT,
    Platform.SWITCH,
    Platform.WAKE_WORD,
]


async def async_open(hass: HomeAssistant, entry: OwnWordsEntry) -> None:
    """Start a person's profile and open its doors."""
    profile = await _async_start_profile(hass, entry)
    runtime = entry.runtime_data = Runtime(profile, Runs(hass), Wakes(profile))
    entry.async_on_unload(runtime.async_close)
    async_watch_problems(hass, entry)
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    await async_setup_assistant(hass, entry)
    await async_setup_wyoming(hass, entry)
    await async_open_panel(hass, entry)
    await async_install_blueprint(hass)


async def async_close(hass: HomeAssistant, entry: OwnWordsEntry) -> bool:
    """Close the doors and stop the profile."""
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove(hass: HomeAssistant, entry: OwnWordsEntry) -> None:
    """Remove a person's assistant, and erase their lessons."""
    async_clear_issues(hass, entry)
    await async_remove_assistant(hass, entry)
    await async_unregister_wyoming(hass, entry)
    await async_erase(hass, entry.entry_id)
    await async_remove_model(hass, entry)


async def _async_start_profile(hass: HomeAssistant, entry: OwnWordsEntry) -> Profile:
    profile = Profile(
        hass,
        entry.entry_id,
        entry.title,
        entry.options[CONF_LANGUAGE],
        Settings.from_options(entry.options),
        await async_require_model(hass, entry),
    )
    try:
        await profile.async_start()
    except NewerStoreError as error:
        async_set_issue(
            hass, entry, "newer_store", present=True, severity=ir.IssueSeverity.ERROR
        )
        raise ConfigEntryError(
            translation_domain=DOMAIN, translation_key="newer_store"
        ) from error
    except OSError as error:
        raise ConfigEntryNotReady(
            translation_domain=DOMAIN,
            translation_key="unreadable_store",
            translation_placeholders={"error": str(error)},
        ) from error
    async_set_issue(hass, entry, "newer_store", present=False)
    profile.set_learning(entry.data.get(CONF_LEARNING, True))
    return profile
