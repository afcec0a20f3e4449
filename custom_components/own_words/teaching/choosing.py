"""Checks a meaning that somebody chose instead of demonstrating it."""

from homeassistant.helpers import area_registry as ar

from ..engine.frame import Frame
from ..home.actor import move_for
from ..home.frames import MEANINGS, as_number, command, sentence
from ..home.safety import Clearance
from ..home.targets import is_exposed, key_of
from ..home.values import Level
from .objection import ObjectionError
from .person import Person

_LONGEST_SENTENCE = 200


def chosen_frame(
    person: Person, action: str, entity_id: str | None, value: str | None
) -> Frame:
    """Return the frame, or raise ObjectionError."""
    if action in MEANINGS:
        if entity_id or value:
            raise ObjectionError("takes_no_device", action)
        return MEANINGS[action]
    if not entity_id:
        raise ObjectionError("needs_device", action)
    hass = person.hass
    if (state := hass.states.get(entity_id)) is None:
        raise ObjectionError("no_such_entity", entity_id)
    if not is_exposed(hass, entity_id):
        raise ObjectionError("not_exposed", entity_id)
    frame = command(action, key_of(hass, entity_id), value)
    if (move := move_for(frame, state)) is None:
        raise ObjectionError("cannot_do", state.name)
    if person.actor.clearance(frame) is Clearance.FORBIDDEN:
        raise ObjectionError("risky")
    if (
        isinstance(move.ability.value, Level)
        and (number := as_number(value)) is not None
    ):
        # "50.0" and "50" are one command.
        return Frame(frame, value=f"{number:.12g}")
    return frame


async def async_chosen_sentence(person: Person, text: str) -> Frame:
    """Return a typed sentence's frame, or raise ObjectionError."""
    text = " ".join(text.split())
    if not 0 < len(text) <= _LONGEST_SENTENCE:
        raise ObjectionError("sentence_length", str(_LONGEST_SENTENCE))
    frame, sentences = sentence(text), person.sentences
    # "Turn on the lights" needs a room. Which one is settled where it is said.
    rooms = [area.id for area in ar.async_get(person.hass).async_list_areas()]
    for area_id in (None, *rooms[:1]):
        await sentences.async_prepare([frame], area_id)
        if (errand := sentences.errand(frame, area_id)) is None:
            continue
        if area_id is None and sentences.clearance(frame, None) is Clearance.FORBIDDEN:
            raise ObjectionError("risky")
        return Frame(frame, **errand.named)
    raise ObjectionError("unknown_sentence", text)
