"""Real takes of distinct Arabic words, standing for one person's own words."""

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.teaching.lesson import Origin
from tests.recordings import take

LAMP = "light.desk_lamp"
READING = "light.reading_light"
CEILING = "light.ceiling_light"
FAN = "fan.fan"
KETTLE = "switch.kettle"

_WORDS = {
    "lamp": "backward",
    "fan": "direction",
    "other": "options",
    "yes": "cancel",
    "no": "zoom_in",
    "spare": "close",
}


def word(name, number=1):
    return take(1, _WORDS[name], number)


def given(door, trust=Trust.TAUGHT):
    """Return, in words, the lessons of some trust that are not mere uses."""
    return sorted(
        door.profile.describe(lesson.frame)
        for lesson in door.profile.library.lessons.values()
        if lesson.trust is trust and lesson.origin is not Origin.USE
    )


async def teach(door, name, *meaning, takes=(1,), at=None):
    """Teach a word by request, as the teach action does."""
    for number in takes:
        door.profile.teach_next(door.profile.frame_for(*meaning))
        turn = await door.say(word(name, number), at=at)
        assert turn.reply.startswith("Learned")


async def teach_answers(door):
    await teach(door, "yes", "yes", takes=(1, 2))
    await teach(door, "no", "no", takes=(1, 2))
