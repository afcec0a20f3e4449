"""Usage: kills FOLDER COUNT. Prints the job that each kill interrupted.

Each victim is forked, opens what the one before it left, works through seeded jobs on
a real Library, and is killed at a seeded line of the store's code.
"""

import asyncio
import os
import pickle
import random
import shutil
import signal
import sys
import traceback
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from homeassistant.core import HomeAssistant

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.sound import Sound
from custom_components.own_words.teaching import store
from custom_components.own_words.teaching.lesson import Lesson, Origin
from custom_components.own_words.teaching.library import Library
from custom_components.own_words.teaching.worker import Worker

SOUND = Sound(np.ones((2, 8), np.int8), *np.ones((2, 2), np.float32))
JOBS = ("teach", "correct", "import", "delete", "discard", "delete")


def recording(lesson):
    rng = np.random.default_rng(zlib.crc32(lesson.id.encode()))
    return rng.integers(-9000, 9000, 8000, np.int16)


def new_lesson(rng):
    frame = Frame(action="on", target=f"lamp{rng.randrange(4)}")
    name = f"{rng.getrandbits(64):x}"
    return Lesson(name, frame, Trust.TAUGHT, Origin.DEMONSTRATION, rng.random(), name)


def die_after(lines):
    """Count the lines that any thread runs in the store, and then send SIGKILL."""

    def on_line(code, _line):
        nonlocal lines
        if code.co_filename != store.__file__:
            return sys.monitoring.DISABLE
        if (lines := lines - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return None

    monitor = sys.monitoring
    monitor.use_tool_id(monitor.DEBUGGER_ID, "kills")
    monitor.register_callback(monitor.DEBUGGER_ID, monitor.events.LINE, on_line)
    monitor.set_events(monitor.DEBUGGER_ID, monitor.events.LINE)


async def work(folder, rng, known, announce):
    """Announce each job with the lessons before and after it, and then do it."""
    folders = folder / "profile", folder / "cache"
    library = Library(HomeAssistant(str(folder)), Worker(), folders, lambda: None)
    is_killed_opening = rng.random() < 0.1
    announce("open", known, known)
    if is_killed_opening:
        die_after(rng.randrange(40))
    await library.async_open()
    if not is_killed_opening:
        die_after(rng.randrange(500))

    def begin(job, added=(), removed=()):
        nonlocal known
        before = known
        known = {key: one for key, one in before.items() if one not in removed}
        known |= {lesson.id: lesson for lesson in added}
        announce(job, before, known)

    while True:
        job = rng.choice(JOBS) if len(known) > 3 else "teach"
        chosen = rng.sample([known[key] for key in sorted(known)], min(2, len(known)))
        if job == "teach":
            begin(job, [lesson := new_lesson(rng)])
            await library.async_add(lesson, recording(lesson), SOUND)
        elif job == "correct":
            begin(job, [lesson := replace(chosen[0], frame=new_lesson(rng).frame)])
            await library.async_update(lesson)
        elif job == "import":
            begin(job, lessons := [new_lesson(rng) for _ in range(3)])
            await library.async_import((one, recording(one)) for one in lessons)
        elif job == "delete":
            begin(job, removed=chosen)
            await library.async_remove(chosen)
        else:
            begin(job, removed=chosen)
            token = await library.async_discard(chosen)
            begin("restore", chosen)
            await library.async_restore(token)


def kill_one(folder, seed, known):
    """Return the job that was interrupted, and the lessons before and after it."""
    journal = folder / "journal"
    if not (victim := os.fork()):
        try:
            asyncio.run(
                work(
                    folder,
                    random.Random(seed),
                    known,
                    lambda *job: journal.write_bytes(pickle.dumps(job)),
                )
            )
        finally:
            traceback.print_exc()
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1]) == -signal.SIGKILL
    return pickle.loads(journal.read_bytes())


def survivors(folder):
    """Open a copy, so that the next victim has to recover by itself."""
    copy = folder / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    opened = store.LessonStore(shutil.copytree(folder / "profile", copy))
    lessons = opened.open()
    assert not opened.has_damage()
    for lesson in lessons:
        assert np.array_equal(opened.samples(lesson.id), recording(lesson))
    assert len(list(copy.rglob("*.wav"))) == len(lessons), "a recording was left over"
    return {lesson.id: lesson for lesson in lessons}


def main(folder, count):
    (folder / "profile").mkdir()
    known = {}
    for seed in range(count):
        job, before, after = kill_one(folder, seed, known)
        known = survivors(folder)
        if job in {"delete", "discard"}:
            assert after.items() <= known.items() <= before.items(), (seed, job)
        else:
            assert known in (before, after), (seed, job)
        sys.stdout.write(f"{job}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
