"""The Assist pipeline that set-up makes for a person, kept in working order."""

import asyncio
from typing import Any

from homeassistant.components import assist_pipeline, conversation, stt, wake_word
from homeassistant.components.assist_pipeline import Pipeline
from homeassistant.components.assist_pipeline.pipeline import KEY_ASSIST_PIPELINE
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import CONF_LANGUAGE, MATCH_ALL, Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_track_state_added_domain
from homeassistant.helpers.start import async_at_started

from .const import ANYONE, CONF_PIPELINE_ID, DOMAIN
from .engines import async_choose_voice
from .entity import assistant_name, unique_id
from .issues import async_set_issue

_OUR_DOMAINS = {
    "stt_engine": stt.DOMAIN,
    "conversation_engine": conversation.DOMAIN,
    "wake_word_entity": wake_word.DOMAIN,
}
_NO_VOICE = dict.fromkeys(("tts_engine", "tts_language", "tts_voice"))


@callback
def async_get_assistant(hass: HomeAssistant, entry: ConfigEntry) -> Pipeline | None:
    """Return a profile's pipeline, unless somebody has deleted it."""
    for pipeline in assist_pipeline.async_get_pipelines(hass):
        if pipeline.id == entry.data.get(CONF_PIPELINE_ID):
            return pipeline
    return None


async def async_setup_assistant(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Make the pipeline, and mend it when a voice arrives or our entities move."""
    lock = asyncio.Lock()

    async def mend(_cause: object) -> None:
        async with lock:
            await _async_mend(hass, entry)

    if async_get_assistant(hass, entry) is None:
        await _async_create(hass, entry)
    # Until Home Assistant has started, a local voice may still be on its way.
    entry.async_on_unload(async_at_started(hass, mend))
    entry.async_on_unload(
        async_track_state_added_domain(
            hass, (Platform.TTS, *_OUR_DOMAINS.values()), mend
        )
    )


async def _async_create(hass: HomeAssistant, entry: ConfigEntry) -> None:
    store = hass.data[KEY_ASSIST_PIPELINE].pipeline_store
    # Satellites choose a pipeline by name, so a twin could take this person's speech.
    taken = {pipeline.name for pipeline in store.async_items()}
    name = base = assistant_name(entry.title)
    number = 1
    while name in taken:
        number += 1
        name = f"{base} {number}"
    language = entry.options[CONF_LANGUAGE]
    pipeline = await store.async_create_item(
        {
            "name": name,
            "language": language,
            "stt_language": language,
            "conversation_language": MATCH_ALL,
            **_our_engines(hass, entry),
            **_NO_VOICE,
            "wake_word_id": ANYONE,
            # Local intents would act on the transcript, past our check on risk.
            "prefer_local_intents": False,
        }
    )
    hass.config_entries.async_update_entry(
        entry, data={**entry.data, CONF_PIPELINE_ID: pipeline.id}
    )


async def _async_mend(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Fill in what is missing or gone. Engines that the household chose stay."""
    if not hass.is_running or (pipeline := async_get_assistant(hass, entry)) is None:
        return
    registry = er.async_get(hass)
    changes: dict[str, Any] = {
        field: engine
        for field, engine in _our_engines(hass, entry).items()
        if "." in (current := getattr(pipeline, field) or "")
        and hass.states.get(current) is None
        and not registry.async_is_registered(current)
    }
    language = entry.options[CONF_LANGUAGE]
    if pipeline.language != language:
        changes |= {"language": language, "stt_language": language, **_NO_VOICE}
    has_voice = changes.get("tts_engine", pipeline.tts_engine) is not None
    if not has_voice and (voice := await async_choose_voice(hass, language)):
        has_voice = True
        changes |= {
            "tts_engine": voice.engine,
            "tts_language": voice.language,
            "tts_voice": voice.voice,
        }
    if changes:
        await assist_pipeline.async_update_pipeline(hass, pipeline, **changes)
    async_set_issue(hass, entry, "no_voice", present=not has_voice)


def _our_engines(hass: HomeAssistant, entry: ConfigEntry) -> dict[str, str | None]:
    registry = er.async_get(hass)
    return {
        field: registry.async_get_entity_id(domain, DOMAIN, unique_id(entry, domain))
        for field, domain in _OUR_DOMAINS.items()
    }
