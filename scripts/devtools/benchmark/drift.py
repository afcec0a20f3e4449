"""A simulated voice that changes over 200 uses."""

from collections import defaultdict
from enum import StrEnum
from functools import partial

import numpy as np
from scipy.signal import resample_poly

from custom_components.own_words.engine.audio import Floats
from custom_components.own_words.engine.decision import Verdict
from custom_components.own_words.engine.example import Example, Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.teaching.lesson import Lesson, Origin
from custom_components.own_words.teaching.refresh import RefreshRule
from scripts.devtools.parallel import on_all_cores
from scripts.devtools.simulation import at_speed, slurred, spliced

from .bench import Bench, Lessons, listen
from .digits import Digits
from .outcomes import (
    GATE_COLUMNS,
    Outcome,
    acts_wrongly,
    counted,
    gate_cells,
    gathered,
    rate,
)
from .report import Table, at_least, at_most

_USES = 200
_COMPARED = 50
_LESSONS = 2
_SECONDS_APART = 3600


class _Person(StrEnum):
    ANSWERS = "Says yes to a right question, never corrects"
    SILENT = "Never answers or corrects"
    FROZEN = "Frozen profile"


def drifted(wave: Floats, share: float, rng: np.random.Generator) -> Floats:
    """Make a voice lower, slower, blurred and breathy, from not at all (0) to fully."""
    lower = resample_poly(wave, 100 + round(25 * share), 100).astype(np.float32)
    blur = (1 + round(12 * share), 1 + round(20 * share))
    return spliced([slurred(at_speed(lower, 1 - 0.35 * share), blur, share, rng)], 0)


def live(
    recogniser: Recogniser, uses: Lessons, person: _Person, speaker: str
) -> list[Outcome]:
    """Keep uses by the product's own rule. A wrong action is kept like a right one."""
    rule, outcomes = RefreshRule(), []
    lessons: dict[Frame, list[Lesson]] = defaultdict(list)
    for one in recogniser.examples.values():
        lessons[one.frame] += [
            Lesson(one.id, one.frame, one.trust, Origin.REQUEST, 0, "")
        ]
    for number, (wave, meant) in enumerate(uses, 1):
        heard, time = listen(recogniser, wave), number * _SECONDS_APART
        decision = heard.decision
        guess = decision.best.frame if decision.best else None
        outcomes.append(Outcome(speaker, meant, guess, decision.verdict))
        if person is _Person.FROZEN or guess is None or heard.sound is None:
            continue
        if rule.admits(decision, lessons[guess], time):
            trust, origin = Trust.UNCONFIRMED, Origin.USE
        elif person is _Person.ANSWERS and (decision.verdict, guess) == (
            Verdict.ASK,
            meant,
        ):
            trust, origin = Trust.TAUGHT, Origin.ANSWER
        else:
            continue
        lessons[guess].append(Lesson(f"use {number}", guess, trust, origin, time, ""))
        recogniser.learn(Example(f"use {number}", guess, heard.sound, trust))
        for old in rule.surplus(lessons[guess]):
            lessons[guess].remove(old)
            recogniser.forget(old.id)
        recogniser.finish_studying()
    return outcomes


def _speaker(
    bench: Bench, digits: Digits, speaker: str
) -> dict[tuple[_Person, bool], list[Outcome]]:
    rng = np.random.default_rng(digits.speakers.index(speaker))
    # The last uses return to the lessons' takes, which favours the frozen profile.
    said = [
        (digits.take(speaker, digit, number % 20), Frame(word=str(digit)))
        for number in range(_LESSONS + _USES // 10)
        for digit in rng.permutation(10).tolist()
    ]
    lessons = [(spliced([wave], 0), frame) for wave, frame in said[:-_USES]]
    uses = [
        (drifted(wave, number / _USES, rng), frame)
        for number, (wave, frame) in enumerate(said[-_USES:])
    ]
    results = {}
    for person in _Person:
        outcomes = live(bench.profile(lessons), uses, person, speaker)
        results[person, False] = outcomes[:_COMPARED]
        results[person, True] = outcomes[-_COMPARED:]
    return results


def run(bench: Bench) -> list[Table]:
    """Compare the last uses with the first, for each kind of person."""
    digits = Digits(bench)
    job = partial(_speaker, bench, digits)
    results = gathered(on_all_cores(job, digits.speakers, "Drift"))
    table = Table(
        ["Last 50 of 200 uses", "Best guess", "In the first 50", *GATE_COLUMNS]
    )
    for person in _Person:
        first, last = results[person, False], results[person, True]
        targets = {
            _Person.ANSWERS: [at_least(rate(last), round(rate(first) - 2, 1))],
            _Person.SILENT: [at_most(rate(last, acts_wrongly), 1, "wrong")],
        }
        cells = (counted(last), counted(first), *gate_cells(last))
        table.add(person, *cells, targets=targets.get(person, []))
    return [table]
