"""Checks a meaning that somebody chose instead of demonstrating it."""

from homeassistant.helpers import area_registry as ar

from ..engine.frame import Frame
from ..home.actor import move_for
from ..home.frames import MEANINGS, as_number, command, sentence
from ..home.safety import Clearance
from ..home.targets import is_exposed, key_of
from ..home.values import Level
from .person import Person

_LONGEST_SENTENCE = 200


def chosen_frame(
    person: Person, action: str, entity_id: str | None, value: str | None
) -> Frame:
    """Return the frame, or raise a ValueError that says what is wrong."""
    if action in MEANINGS:
        if entity_id or value:
            raise ValueError(f"'{action}' takes no device and no value")
        return MEANINGS[action]
    if not entity_id:
        raise ValueError(f"'{action}' needs a device")
    hass = person.hass
    if (state := hass.states.get(entity_id)) is None:
        raise ValueError(f"{entity_id} does not exist")
    if not is_exposed(hass, entity_id):
        raise ValueError(f"{entity_id} is not exposed to Assist")
    frame = command(action, key_of(hass, entity_id), value)
    if (move := move_for(frame, state)) is None:
        detail = f"with the value '{value}'" if value else "with no value"
        raise ValueError(f"{entity_id} cannot do '{action}' {detail}")
    if person.actor.clearance(frame) is Clearance.FORBIDDEN:
        raise ValueError(f"{entity_id} is risky: allow it in the options first")
    if (
        isinstance(move.ability.value, Level)
        and (number := as_number(value)) is not None
    ):
        # "50.0" and "50" are one command.
        return Frame(frame, value=f"{number:.12g}")
    return frame


async def async_chosen_sentence(person: Person, text: str) -> Frame:
    """Return a typed sentence's frame, or raise a ValueError that says why not."""
    text = " ".join(text.split())
    if not 0 < len(text) <= _LONGEST_SENTENCE:
        raise ValueError(f"A sentence has 1 to {_LONGEST_SENTENCE} characters")
    frame, sentences = sentence(text), person.sentences
    # "Turn on the lights" needs a room. Which one is settled where it is said.
    rooms = [area.id for area in ar.async_get(person.hass).async_list_areas()]
    for area_id in (None, *rooms[:1]):
        await sentences.async_prepare([frame], area_id)
        if (errand := sentences.errand(frame, area_id)) is None:
            continue
        if area_id is None and sentences.clearance(frame, None) is Clearance.FORBIDDEN:
            raise ValueError(
                "That works something risky: allow it in the options first"
            )
        return Frame(frame, **errand.named)
    raise ValueError(f"Assist does not understand '{text}'")
