"""Puts replies in the form that Assist takes from an agent or an intent handler."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers import intent, translation

from .const import DOMAIN
from .teaching.exchange import Reply


def to_response(reply: Reply, language: str) -> intent.IntentResponse:
    """Return a reply as speech, or as an error that is spoken."""
    response = intent.IntentResponse(language)
    if reply.failed:
        code = intent.IntentResponseErrorCode.FAILED_TO_HANDLE
        response.async_set_error(code, reply.text)
    else:
        response.async_set_speech(reply.text)
    return response


async def async_refusal(hass: HomeAssistant, language: str, key: str) -> Reply:
    """Return the reply to a request that a door cannot pass to the profile."""
    text = await async_translate(hass, language, key)
    return Reply(text, failed=True)


async def async_translate(
    hass: HomeAssistant, language: str, key: str, **placeholders: str
) -> str:
    """Return one of the messages under "exceptions" in translations/."""
    texts = await translation.async_get_translations(
        hass, language, "exceptions", {DOMAIN}
    )
    return texts[f"component.{DOMAIN}.exceptions.{key}.message"].format(**placeholders)
