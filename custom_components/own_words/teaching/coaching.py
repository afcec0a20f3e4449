"""Lessons and deeds whose meaning somebody gives in the panel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from homeassistant.core import Context

from ..engine.decision import Verdict
from ..engine.example import Trust
from ..engine.frame import Frame
from ..home import clock
from ..home.frames import (
    ACTION,
    CARER,
    MEANINGS,
    STOP,
    TARGET,
    TEXT,
    VALUE,
    is_sentence,
)
from ..home.safety import Clearance
from ..home.satellites import room_of
from ..home.targets import entity_of
from .exchange import Caller, Kind, Reply, Utterance
from .journal import Entry
from .lesson import Lesson, Origin
from .objection import ObjectionError
from .profile import Profile
from .steps import Attempt, CallCarer, Halt, Learn, Perform, Refute, Step, Undo
from .surroundings import Surroundings


class NeedsYesError(Exception):
    """The command is risky, and nobody has confirmed it yet."""


@dataclass(frozen=True, slots=True)
class Take:
    """What can be said at once about a new lesson."""

    lesson: Lesson
    is_enough: bool
    """Whether the earlier lessons were already sure of it."""
    like: Frame | None
    """Another command with the same words."""


async def async_checked(
    profile: Profile, frame: Frame, offered: Sequence[Frame] = ()
) -> Frame:
    """Return a chosen meaning as lessons hold it, or raise ObjectionError."""
    if frame in profile.library.commands or frame in offered:
        here = Surroundings(profile.person)
        await here.async_prepare([frame])
        if here.clearance(frame) is Clearance.FORBIDDEN:
            raise ObjectionError("risky")
        return frame
    if is_sentence(frame):
        return await profile.async_frame_for_sentence(frame.get(TEXT, ""))
    target = frame.get(TARGET)
    entity_id = target and (entity_of(profile.hass, target) or target)
    return profile.frame_for(frame.get(ACTION, ""), entity_id, frame.get(VALUE))


async def async_teach_take(
    profile: Profile, speech: Utterance, frame: Frame, caller: Caller
) -> Take:
    """Store speech that was recorded for a meaning, or raise OSError."""
    library, decision, like = profile.library, speech.decision, None
    for other in (guess.frame for guess in decision.guesses if guess.frame != frame):
        lessons = library.lessons_for(other, Trust.TAUGHT)
        if speech.sound and await library.async_alike(speech.sound, lessons):
            like = other
            break
    is_enough = (
        decision.verdict is Verdict.ACT
        and decision.guesses[0].frame == frame
        and bool(library.lessons_for(frame, Trust.TAUGHT))
    )
    lesson = await _async_learn(profile, [speech], frame, caller)
    return Take(lesson, is_enough, like)


async def async_explain(
    profile: Profile,
    entry: Entry,
    frame: Frame,
    context: Context,
    *,
    carry_out: bool,
    confirmed: bool,
) -> Reply:
    """Teach what an entry meant, and perhaps do it. Raises NeedsYesError or OSError."""
    caller, last = Caller(context, entry.satellite_id), entry.last
    done = last.outcomes.get(Kind.ACTED)
    guess = last.decision.best
    read_as = guess.frame if guess and last.decision.verdict is Verdict.ACT else done
    is_wrong = read_as is not None and frame not in {read_as, done}
    attempt = Attempt(last.decision, last.time, None)
    deeds = (
        await _async_deeds(profile, attempt, frame, caller, confirmed=confirmed)
        if carry_out
        else []
    )
    undoing = _close_dialogues(profile, entry, is_wrong=is_wrong)
    # The person is waiting for the deed, and a full disk must not keep it from them.
    steps = [*undoing, *deeds] if carry_out else []
    reply = await profile.reception.async_run_for(caller, steps)
    if speeches := [one.speech for one in entry.tries if one.speech]:
        if is_wrong and read_as and Kind.CORRECTED not in last.outcomes:
            refuted = replace(attempt, speech=speeches[-1], id=last.id)
            await profile.reception.async_run_for(caller, [Refute(refuted, read_as)])
        await _async_learn(profile, speeches, frame, caller)
    return reply


async def async_reassign(profile: Profile, lesson: Lesson, frame: Frame) -> None:
    """Give a stored recording another meaning, or raise OSError."""
    await profile.library.async_update(
        replace(
            lesson,
            frame=frame,
            trust=Trust.TAUGHT,
            origin=Origin.REQUEST,
            label=profile.describe(frame),
            before=None,
            shown=None,
        )
    )


async def _async_learn(
    profile: Profile, speeches: list[Utterance], frame: Frame, caller: Caller
) -> Lesson:
    # A sure match with another command would widen both; a chosen meaning is exact.
    tries = tuple(
        Attempt(
            replace(one.decision, verdict=Verdict.REJECT), one.started, one, id=one.id
        )
        for one in speeches
    )
    step = Learn(tries[-1], frame, Trust.TAUGHT, Origin.REQUEST, tries)
    reply = await profile.reception.async_run_for(caller, [step])
    if reply.failed:
        raise OSError(profile.person.save_error)
    library, ids = profile.library, {one.id for one in tries}
    # What these very recordings were taken to mean before is overruled.
    await library.async_remove(
        [
            lesson
            for lesson in library.lessons.values()
            if lesson.occasion in ids
            and lesson.frame != frame
            and lesson.trust is not Trust.AGAINST
        ]
    )
    return next(one for one in library.lessons_for(frame) if one.occasion in ids)


async def _async_deeds(
    profile: Profile, attempt: Attempt, meant: Frame, caller: Caller, *, confirmed: bool
) -> list[Step]:
    if meant in MEANINGS.values():
        return [Halt()] if meant == STOP else [CallCarer()] if meant == CARER else []
    here = Surroundings(profile.person, room_of(profile.hass, caller.satellite_id))
    await here.async_prepare([meant])
    frame, *others = here.meanings_here(meant)
    if others:
        raise ObjectionError("depends_on_room")
    if here.clearance(frame) is Clearance.NEEDS_YES and not confirmed:
        raise NeedsYesError
    return [Perform(frame, meant, attempt, confirmed)]


def _close_dialogues(profile: Profile, entry: Entry, *, is_wrong: bool) -> list[Step]:
    """Keep the next switch from teaching this speech, and return how to undo it."""
    ids = {one.id for one in entry.tries}
    steps: list[Step] = []
    for station in profile.reception.stations.values():
        dialogue = station.dialogue
        open_matters = (dialogue.phase, dialogue.question)
        if any(one and one.attempt.id in ids for one in open_matters):
            dialogue.interrupt()
        last = dialogue.recent_deed(clock.now())
        if is_wrong and last and last.attempt.id in ids:
            dialogue.last = None
            steps.append(Undo(last.deed))
    return steps
