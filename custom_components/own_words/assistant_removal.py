"""Removes a person's pipeline without sending their satellites to a cloud."""

from homeassistant.components import (
    assist_pipeline,
    conversation,
    persistent_notification,
)
from homeassistant.components.assist_pipeline import OPTION_PREFERRED, Pipeline
from homeassistant.components.assist_pipeline.pipeline import (
    async_get_pipeline,
    async_setup_pipeline_store,
)
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import STATE_UNAVAILABLE, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from .assistant import async_get_assistant
from .engines import async_keeps_speech_local
from .responses import async_translate

_SELECT_KEYS = ("pipeline", "pipeline_n")


async def async_remove_assistant(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Delete the pipeline, and say which satellites used it.

    Those satellites fall back to the preferred pipeline. Where that may be a cloud,
    ours stays instead, emptied so that it hears nothing, until somebody chooses.
    """
    store = (await async_setup_pipeline_store(hass)).pipeline_store
    if (ours := async_get_assistant(hass, entry)) is None:
        return
    fallback: Pipeline | None = async_get_pipeline(hass)
    choices = {ours.name}
    if fallback == ours:
        choices.add(OPTION_PREFERRED)
        others = [pipeline for pipeline in store.async_items() if pipeline != ours]
        local = [one for one in others if await async_keeps_speech_local(hass, one)]
        fallback = next(iter(local), None)
    satellites = _satellites_set_to(hass, choices)
    may_be_in_use = satellites or _satellites_set_to(hass, {STATE_UNAVAILABLE})

    if fallback is None or (
        may_be_in_use and not await async_keeps_speech_local(hass, fallback)
    ):
        message = "assistant_emptied"
        await assist_pipeline.async_update_pipeline(
            hass,
            ours,
            stt_engine=None,
            stt_language=None,
            wake_word_entity=None,
            wake_word_id=None,
            conversation_engine=conversation.HOME_ASSISTANT_AGENT,
            conversation_language=ours.language,
        )
    else:
        message = "assistant_removed"
        store.async_set_preferred_item(fallback.id)
        await store.async_delete_item(ours.id)
        if not satellites:
            return
    text = await async_translate(
        hass,
        hass.config.language,
        message,
        assistant=ours.name,
        fallback=fallback.name if fallback else "",
        satellites=", ".join(satellites) or "-",
    )
    persistent_notification.async_create(hass, text, "Own Words")


def _satellites_set_to(hass: HomeAssistant, choices: set[str]) -> list[str]:
    """Name the devices with an assistant selector in one of these states."""
    entities, devices = er.async_get(hass), dr.async_get(hass)
    names = set()
    for state in hass.states.async_all(Platform.SELECT):
        select = entities.async_get(state.entity_id)
        if select and select.translation_key in _SELECT_KEYS and state.state in choices:
            device = devices.async_get(select.device_id or "")
            names.add((device and (device.name_by_user or device.name)) or state.name)
    return sorted(names)
