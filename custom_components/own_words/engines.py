"""Tells the speech engines that stay at home from those that may not."""

from dataclasses import dataclass

from homeassistant.components import conversation
from homeassistant.components.assist_pipeline import Pipeline
from homeassistant.components.tts.const import DATA_TTS_MANAGER
from homeassistant.components.tts.helper import get_engine_instance
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.loader import IntegrationNotFound, async_get_integration
from homeassistant.util import language as language_util


@dataclass(frozen=True, slots=True)
class Voice:
    """A text-to-speech engine, set for one language."""

    engine: str
    language: str
    voice: str | None
    is_local: bool


async def async_is_local(hass: HomeAssistant, engine: str) -> bool:
    """Tell whether an engine's integration says that it needs no cloud."""
    entity = er.async_get(hass).async_get(engine)
    domain = entity.platform if entity else engine
    try:
        integration = await async_get_integration(hass, domain)
    except IntegrationNotFound, ValueError:
        return False
    return (integration.iot_class or "").startswith("local_")


async def async_keeps_speech_local(hass: HomeAssistant, pipeline: Pipeline) -> bool:
    """Tell whether what is said to a pipeline stays at home, as audio and as text."""
    if pipeline.stt_engine is None:
        return True
    return await async_is_local(hass, pipeline.stt_engine) and (
        pipeline.conversation_engine == conversation.HOME_ASSISTANT_AGENT
        or await async_is_local(hass, pipeline.conversation_engine)
    )


async def async_choose_voice(hass: HomeAssistant, language: str) -> Voice | None:
    """Return an installed voice for a language, a local one by preference."""
    voices = []
    legacy_providers = hass.data[DATA_TTS_MANAGER].providers
    for engine_id in (*hass.states.async_entity_ids(Platform.TTS), *legacy_providers):
        if (engine := get_engine_instance(hass, engine_id)) is None:
            continue
        dialects = language_util.matches(
            language, engine.supported_languages, country=hass.config.country
        )
        if dialects:
            offered = engine.async_get_supported_voices(dialects[0])
            voice = offered[0].voice_id if offered else None
            is_local = await async_is_local(hass, engine_id)
            voices.append(Voice(engine_id, dialects[0], voice, is_local))
    return max(voices, key=lambda voice: voice.is_local, default=None)
