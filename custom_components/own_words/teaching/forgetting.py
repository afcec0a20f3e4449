"""Picks out lessons that a person wants gone, and deletes them for good."""

from homeassistant.core import CoreState, HomeAssistant

from ..engine.names.spelling import fold
from ..home.frames import TARGET, TEXT
from ..home.targets import is_gone, key_of, keys_in
from .lesson import Lesson, Origin
from .library import Library


def lessons_about(
    hass: HomeAssistant, library: Library, entity_id: str
) -> list[Lesson]:
    """Return the lessons whose target names an entity."""
    key = key_of(hass, entity_id)
    lessons = library.lessons.values()
    return [one for one in lessons if key in keys_in(one.frame.get(TARGET, ""))]


def lessons_saying(library: Library, text: str) -> list[Lesson]:
    """Return the lessons that mean an Assist sentence, however it is punctuated."""
    lessons = (one for one in library.lessons.values() if TEXT in one.frame)
    return [one for one in lessons if fold(one.frame[TEXT]) == fold(text)]


def latest_lessons(library: Library) -> list[Lesson]:
    """Return the lessons of the latest demonstration, answer or correction."""
    given = [one for one in library.lessons.values() if one.origin is not Origin.USE]
    latest = max(given, key=lambda one: one.time, default=None)
    return [one for one in given if latest and one.occasion == latest.occasion]


def orphaned_lessons(hass: HomeAssistant, library: Library) -> list[Lesson]:
    """Return the lessons whose device no longer exists."""
    if hass.state is not CoreState.running:
        return []
    gone = {target for target in library.targets if is_gone(hass, target)}
    lessons = library.lessons.values() if gone else ()
    return [lesson for lesson in lessons if lesson.frame.get(TARGET) in gone]


async def async_forget(library: Library, lessons: list[Lesson]) -> int:
    """Delete some lessons, and return how many there were."""
    await library.async_remove(library.with_orphaned_uses(lessons))
    return len(lessons)
