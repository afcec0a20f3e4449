"""Commands for checking and repairing what has been taught."""

import asyncio
import itertools
from collections import Counter

import probatio

from ..engine.example import Trust
from ..engine.frame import Frame
from ..engine.words.insight import word_times
from ..home.frames import TARGET
from ..home.targets import is_gone, keys_in, place_name, shared_area, states_of
from ..teaching.coaching import async_checked, async_reassign
from ..teaching.curriculum import async_untaught
from ..teaching.lesson import Lesson
from ..teaching.moving import device_for
from ..teaching.worker import Priority
from .call import FRAME, Call, Json, command, worded
from .desk import Desk, RefusalError, require_control

PAGE_LESSONS = 10

_COMMANDS_PER_TURN = 100
_MOST_UNTAUGHT = 100


@command("commands")
async def _commands(call: Call) -> Json:
    desk, rows = call.desk, []
    desk.reliability.refresh()
    is_measuring = desk.reliability.is_measuring
    frames = dict.fromkeys(one.frame for one in call.profile.library.lessons.values())
    for batch in itertools.batched(frames, _COMMANDS_PER_TURN, strict=False):
        rows += [_summary(desk, frame) for frame in batch]
        await asyncio.sleep(0)
    untaught = await async_untaught(call.profile.person)
    return {
        "commands": rows,
        "is_measuring": is_measuring,
        "untaught": [call.profile.describe(one) for one in untaught[:_MOST_UNTAUGHT]],
        "weeks": desk.progress.weeks,
    }


@command("lessons", frame=FRAME, page=probatio.All(int, probatio.Range(min=0)))
async def _lessons(call: Call) -> Json:
    """List a command's lessons: those that look wrong, and then the newest."""
    profile, trial_of = call.profile, call.desk.reliability.trial_of

    def suspected(lesson: Lesson) -> str | None:
        trial = trial_of(lesson)
        if trial is None or not trial.is_suspect:
            return None
        return profile.describe(trial.taken_for) if trial.taken_for else ""

    lessons = profile.library.lessons_for(call["frame"])[::-1]
    lessons.sort(key=lambda one: suspected(one) is None)
    pages = max(1, -(-len(lessons) // PAGE_LESSONS))
    page = min(call["page"], pages - 1)
    shown = lessons[page * PAGE_LESSONS :][:PAGE_LESSONS]
    words = {}
    if recogniser := profile.library.recogniser:
        words = await profile.person.household.worker.run(
            Priority.LESSON,
            lambda: {one.id: word_times(recogniser, one.id) for one in shown},
        )
    return {
        "page": page,
        "pages": pages,
        "lessons": [
            {
                "id": one.id,
                "time": one.time,
                "trust": one.trust,
                "sounds_like": suspected(one),
                "words": words.get(one.id, {}),
            }
            for one in shown
        ],
    }


@command("reassign", lesson_id=str, frame=FRAME)
async def _reassign(call: Call) -> Json:
    require_control(call.connection.user)
    lesson = _lesson(call)
    frame = await async_checked(call.profile, call["frame"])
    await async_reassign(call.profile, lesson, frame)
    call.desk.reassigned.put(lesson.id, lesson)
    return {"undo": lesson.id, **worded(call.profile, frame)}


@command("delete", lesson_id=str)
async def _delete(call: Call) -> Json:
    require_control(call.connection.user)
    return {"undo": await call.profile.library.async_discard([_lesson(call)])}


@command("undo", token=str)
async def _undo(call: Call) -> None:
    require_control(call.connection.user)
    library, earlier = call.profile.library, call.desk.reassigned.pop(call["token"])
    if earlier and earlier.id in library.lessons:
        await library.async_update(earlier)
    elif not await library.async_restore(call["token"]):
        raise RefusalError("too_late", "")


def _lesson(call: Call) -> Lesson:
    if (lesson := call.profile.library.lessons.get(call["lesson_id"])) is None:
        raise RefusalError("gone", "")
    return lesson


def _summary(desk: Desk, frame: Frame) -> Json:
    profile, hass, target = desk.profile, desk.hass, frame.get(TARGET)
    lessons = profile.library.lessons_for(frame)
    given = [one for one in lessons if one.trust is not Trust.AGAINST]
    trials = [trial for one in given if (trial := desk.reliability.trial_of(one))]
    taken_for = Counter(trial.taken_for for trial in trials)
    row = {
        **worded(profile, frame),
        "lessons": len(given),
        # With one lesson left out of one, there is nothing to recognise it by.
        "tried": len(trials) if len(given) > 1 else 0,
        "recognised": taken_for[frame],
        "suspects": sum(trial.is_suspect for trial in trials),
        "confused": [profile.describe(o) for o in taken_for if o and o != frame],
    }
    if target is None:
        return row
    if is_gone(hass, target):
        return row | {"is_gone": True, "label": lessons[-1].label if lessons else ""}
    area_id = shared_area(hass, (one.entity_id for one in states_of(hass, target)))
    names = (
        device.name for key in keys_in(target) if (device := device_for(hass, key))
    )
    return row | {
        "room": place_name(hass, "area", area_id) if area_id else None,
        "device": ", ".join(names),
    }


ALL = [_commands, _lessons, _reassign, _delete, _undo]
