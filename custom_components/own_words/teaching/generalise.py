"""Finds the one meaning behind two lessons with the same words."""

from homeassistant.core import HomeAssistant

from ..engine.frame import Frame
from ..home.abilities import ability_for
from ..home.frames import ACTION, LESS, MORE, TARGET, VALUE, direction
from ..home.targets import HERE, area_of, joined, keys_in, states_of
from ..home.values import Level
from .lesson import Lesson


def wider_frame(hass: HomeAssistant, new: Lesson, earlier: Lesson) -> Frame | None:
    """Return a frame that covers both lessons, if they differ in a way we know."""
    if TARGET not in new.frame or TARGET not in earlier.frame:
        return None
    if new.frame[TARGET] == earlier.frame[TARGET]:
        return _step(hass, new, earlier)
    return _each_rooms_own(hass, new, earlier)


def _step(hass: HomeAssistant, new: Lesson, earlier: Lesson) -> Frame | None:
    """Return "more" or "less" for two moves the same way, to different values."""
    frame = new.frame
    step = _direction_of(new)
    is_level = any(
        (ability := ability_for(state.domain, frame[ACTION]))
        and isinstance(ability.value, Level)
        for state in states_of(hass, frame[TARGET])
    )
    if (
        is_level
        and step
        and frame != earlier.frame
        and frame[ACTION] == earlier.frame[ACTION]
        and step == _direction_of(earlier)
    ):
        return Frame(frame, value=step)
    return None


def _direction_of(lesson: Lesson) -> str | None:
    value = lesson.frame.get(VALUE)
    return value if value in {MORE, LESS} else direction(lesson.before, value)


def _each_rooms_own(hass: HomeAssistant, new: Lesson, earlier: Lesson) -> Frame | None:
    """Return "the one that is here" for one command to each room's own device."""
    target, earlier_target = new.frame[TARGET], earlier.frame[TARGET]
    if Frame(new.frame, target=earlier_target) != earlier.frame:
        return None
    is_shared = earlier_target.startswith(HERE)
    if is_shared and target in keys_in(earlier_target):
        return earlier.frame
    if any(":" in key for key in (target, *keys_in(earlier_target))) or "+" in target:
        return None
    states = states_of(hass, target) + states_of(hass, earlier_target)
    rooms = [area_of(hass, state.entity_id) for state in states]
    if (
        len({state.domain for state in states}) == 1
        and len(set(rooms) - {None}) == len(rooms) > 1
        and rooms[0] == new.area_id
        and (is_shared or rooms[1:] == [earlier.area_id])
    ):
        return Frame(new.frame, target=HERE + joined((target, earlier_target)))
    return None
