"""Handles the intents that Home Assistant's Wyoming integration brings back."""

from typing import override

from homeassistant.core import HomeAssistant
from homeassistant.helpers import intent

from .const import DOMAIN
from .provider.session import INTENT_COMMAND, INTENT_NOT_UNDERSTOOD, TOKEN_ENTITY
from .responses import async_refusal, to_response
from .runtime import OwnWordsEntry
from .teaching.exchange import Caller, Reply


async def async_setup_intents(hass: HomeAssistant) -> None:
    """Register the two intents that the Wyoming server gives."""
    for intent_type in (INTENT_COMMAND, INTENT_NOT_UNDERSTOOD):
        intent.async_register(hass, UtteranceHandler(intent_type))


class UtteranceHandler(intent.IntentHandler):
    """Responds to the utterance that a token stands for. No other slot is trusted."""

    def __init__(self, intent_type: str) -> None:
        self.intent_type = intent_type

    @override
    async def async_handle(self, intent_obj: intent.Intent) -> intent.IntentResponse:
        return to_response(await _async_reply(intent_obj), intent_obj.language)


async def _async_reply(request: intent.Intent) -> Reply:
    hass = request.hass
    token = str(request.slots.get(TOKEN_ENTITY, {}).get("value"))
    entries: list[OwnWordsEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    for entry in entries:
        server = entry.runtime_data.server
        if server is None or (claim := server.redeem(token)) is None:
            continue
        if claim.has_twin and claim.frame is None:
            return await async_refusal(hass, request.language, "two_at_once")
        caller = Caller(request.context, request.satellite_id, request.device_id)
        return await server.profile.async_respond(
            claim.utterance, caller, learn=not claim.has_twin
        )
    return await async_refusal(hass, request.language, "not_heard")
