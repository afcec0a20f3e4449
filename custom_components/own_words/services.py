"""The actions teach, undo and forget."""

import probatio
from homeassistant.const import ATTR_CONFIG_ENTRY_ID, ATTR_ENTITY_ID
from homeassistant.core import HomeAssistant, ServiceCall, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import service

from .const import DOMAIN
from .engine.frame import Frame
from .runtime import OwnWordsEntry
from .teaching.exchange import Reply
from .teaching.objection import ObjectionError
from .teaching.profile import Profile

_COMMAND = "command"
_VALUE = "value"
_SENTENCE = "sentence"
_SPEECH = "speech"
_SATELLITE = "satellite_id"

_UNDO_SCHEMA = probatio.Schema({probatio.Required(ATTR_CONFIG_ENTRY_ID): cv.string})
_MEANING_FIELDS = {
    probatio.Optional(_COMMAND): cv.string,
    probatio.Optional(_SENTENCE): cv.string,
    probatio.Optional(ATTR_ENTITY_ID): cv.entity_id,
    probatio.Optional(_VALUE): cv.string,
}
_ONE_MEANING = (
    cv.has_at_most_one_key(_SENTENCE, _COMMAND),
    cv.has_at_most_one_key(_SENTENCE, ATTR_ENTITY_ID),
    cv.key_dependency(_VALUE, _COMMAND),
)
_TEACH_SCHEMA = probatio.All(
    _UNDO_SCHEMA.extend(
        {
            **_MEANING_FIELDS,
            probatio.Optional(_SPEECH, default="next"): probatio.In(("next", "last")),
            probatio.Optional(_SATELLITE): cv.entity_domain("assist_satellite"),
        }
    ),
    cv.has_at_least_one_key(_COMMAND, _SENTENCE),
    *_ONE_MEANING,
)
_FORGET_SCHEMA = probatio.All(_UNDO_SCHEMA.extend(_MEANING_FIELDS), *_ONE_MEANING)


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    """Register the actions. Only administrators and automations change lessons."""
    hass.services.async_register(DOMAIN, "undo", _async_undo, _UNDO_SCHEMA)
    service.async_register_admin_service(
        hass, DOMAIN, "teach", _async_teach, _TEACH_SCHEMA
    )
    service.async_register_admin_service(
        hass, DOMAIN, "forget", _async_forget, _FORGET_SCHEMA
    )


async def _async_teach(call: ServiceCall) -> None:
    profile = _profile_of(call)
    frame = await _async_frame_of(call, profile)
    if call.data[_SPEECH] == "last":
        _raise_if_failed(await profile.async_teach_last(frame, call.context))
    else:
        profile.teach_next(frame, call.data.get(_SATELLITE))


async def _async_undo(call: ServiceCall) -> None:
    profile = _profile_of(call)
    _raise_if_failed(await profile.async_undo(call.context))


def _raise_if_failed(reply: Reply) -> None:
    if reply.failed:
        raise HomeAssistantError(
            translation_domain=DOMAIN,
            translation_key="refused",
            translation_placeholders={"reason": reply.text},
        )


async def _async_forget(call: ServiceCall) -> None:
    profile = _profile_of(call)
    if _SENTENCE in call.data:
        count = await profile.async_forget_sentence(call.data[_SENTENCE])
    elif _COMMAND in call.data:
        count = await profile.async_forget(await _async_frame_of(call, profile))
    else:
        count = await profile.async_forget(entity_id=call.data.get(ATTR_ENTITY_ID))
    if not count:
        raise ObjectionError("nothing_to_forget")


async def _async_frame_of(call: ServiceCall, profile: Profile) -> Frame:
    data = call.data
    if _SENTENCE in data:
        return await profile.async_frame_for_sentence(data[_SENTENCE])
    return profile.frame_for(data[_COMMAND], data.get(ATTR_ENTITY_ID), data.get(_VALUE))


def _profile_of(call: ServiceCall) -> Profile:
    entry: OwnWordsEntry = service.async_get_config_entry(
        call.hass, DOMAIN, call.data[ATTR_CONFIG_ENTRY_ID]
    )
    return entry.runtime_data.profile
