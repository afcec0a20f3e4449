"""Which lesson to propose next, and what already works without one."""

from collections.abc import Collection

from ..engine.example import Trust
from ..engine.frame import Frame
from ..engine.recogniser import Recogniser
from ..engine.words import insight
from ..home.abilities import abilities_of
from ..home.actor import move_for
from ..home.frames import ACTION, NO, STOP, TARGET, VALUE, YES, are_opposite_words
from ..home.safety import Clearance
from ..home.targets import states_of
from .person import Person
from .worker import Priority

_FIRST_WORDS = (YES, NO, STOP)
_MOST_DEVICES = 8
_MOST_COMBINED = 30
"""Found actions, and found targets: their product is what has to be checked."""


async def async_next_lesson(
    person: Person, skipped: Collection[Frame]
) -> insight.Suggestion | None:
    """Return yes, no and stop first, and then the lesson that unlocks the most."""
    for frame in _FIRST_WORDS:
        if frame not in skipped and not person.library.lessons_for(frame, Trust.TAUGHT):
            return insight.Suggestion(frame, 1)
    if (recogniser := person.library.recogniser) is None:
        return None
    wanted = [frame for frame in _most_used(person) if frame not in skipped]
    return await person.household.worker.run(
        Priority.LESSON, insight.best_next_lesson, recogniser, wanted
    )


async def async_untaught(person: Person) -> list[Frame]:
    """Return the commands that the found words can say, and the house can do."""
    if (recogniser := person.library.recogniser) is None:
        return []
    run = person.household.worker.run
    sayable = await run(Priority.LESSON, _sayable, recogniser)
    states = {t: states_of(person.hass, t) for t in {one[TARGET] for one in sayable}}
    allowed = {
        target
        for target in states
        if person.actor.clearance(Frame(action="on", target=target))
        is not Clearance.FORBIDDEN
    }
    return [
        frame
        for frame in sayable
        if frame[TARGET] in allowed
        and any(move_for(frame, state) for state in states[frame[TARGET]])
    ]


def _most_used(person: Person) -> list[Frame]:
    """Return both directions for the devices that the household switches most."""
    habit = person.household.habit(None)
    pairs = [
        [
            Frame(frame, action=ability.action)
            for state in states_of(person.hass, frame[TARGET])
            for ability in abilities_of(state.domain)
            if ability.action == frame[ACTION]
            or are_opposite_words(ability.action, frame[ACTION])
        ]
        for frame in person.outlook.likely_commands(None, habit)
    ]
    pairs.sort(key=lambda pair: -max(map(habit, pair), default=0))
    return [frame for pair in pairs[:_MOST_DEVICES] for frame in pair]


def _sayable(recogniser: Recogniser) -> list[Frame]:
    taught = {
        example.frame
        for example in recogniser.knowledge.studied
        if TARGET in example.frame and example.frame.keys() <= {ACTION, TARGET, VALUE}
    }
    deeds = sorted({Frame(frame, target="") for frame in taught}, key=repr)
    targets = sorted({frame[TARGET] for frame in taught})
    return insight.untaught_combinations(
        recogniser,
        (
            Frame(deed, target=target)
            for target in targets[:_MOST_COMBINED]
            for deed in deeds[:_MOST_COMBINED]
        ),
    )
