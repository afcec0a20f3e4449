"""Wrong lessons, and a simulated household's habits."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np

from custom_components.own_words.engine.evidence import Evidence
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.gate import decide
from custom_components.own_words.engine.situation import Situation
from custom_components.own_words.home.habits import Habits
from scripts.devtools.parallel import on_all_cores

from .arabic import TEST_TAKES, Arabic
from .bench import Bench, listen
from .outcomes import (
    GATE_COLUMNS,
    Outcome,
    acts_wrongly,
    counted,
    gate_cells,
    gathered,
    is_right,
    rate,
    tried,
)
from .report import Table, at_least, at_most
from .surroundings import Surroundings

_SITTINGS = ((7, "bedroom"), (12, "kitchen"), (18, "lounge"), (22, "bedroom"))
"""When and where the household gives a run of commands each day."""
_RUN = 6
_FAITHFUL = 0.75
_DAYS_UNHEARD, _DAYS_HEARD = 14, 60

type _Results = dict[str, list[Outcome]]


def _mislabelled(bench: Bench, arabic: Arabic, speaker: str) -> _Results:
    rng = np.random.default_rng(arabic.speakers.index(speaker))
    lessons = list(arabic.lessons(speaker, arabic.words, 3))
    tries, clean = (
        arabic.said(speaker, arabic.words, TEST_TAKES),
        bench.profile(lessons),
    )
    slips = rng.permutation(len(lessons))[: len(lessons) // 10].tolist()
    for index in slips:
        wave, frame = lessons[index]
        others = [word for word in arabic.words if word != frame["word"]]
        lessons[index] = wave, Frame(word=str(rng.choice(others)))
    profile = bench.profile(lessons)
    flagged, results = profile.suspects(), defaultdict(list)
    for index, (_, frame) in enumerate(lessons):
        outcome = Outcome(speaker, frame, frame if str(index) in flagged else None)
        results["slips" if index in slips else "sound"].append(outcome)
    results["clean"] = [tried(clean, speaker, *one) for one in tries]
    results["wrong"] = [tried(profile, speaker, *one) for one in tries]
    return results


def _days(
    commands: list[Frame], faithful: float, rng: np.random.Generator
) -> Iterator[tuple[int, datetime, str, Frame]]:
    """Yield uses: a step of the sitting's routine, or else any command at all."""
    routines = rng.permutation(len(commands))[: len(_SITTINGS) * _RUN].reshape(-1, _RUN)
    for day in range(_DAYS_UNHEARD + _DAYS_HEARD):
        for (hour, room), routine in zip(_SITTINGS, routines, strict=True):
            when = datetime(2027, 1, 1, tzinfo=UTC)
            when += timedelta(days=day, hours=rng.normal(hour, 0.6))
            for usual in routine:
                when += timedelta(minutes=rng.uniform(1, 10))
                chosen = (
                    usual if rng.random() < faithful else rng.integers(len(commands))
                )
                yield day, when, room, commands[chosen]


def _with_habits(
    bench: Bench, arabic: Arabic, around: Surroundings, speaker: str
) -> _Results:
    def as_command(frame: Frame) -> Frame:
        return Frame(action="on", target=frame["word"])

    rng = np.random.default_rng(arabic.speakers.index(speaker))
    lessons = arabic.lessons(speaker, arabic.words, 1)
    profile = bench.profile([(wave, as_command(frame)) for wave, frame in lessons])
    heard: dict[Frame, list[Evidence]] = defaultdict(list)
    for wave, frame in arabic.said(speaker, arabic.words, range(2, 7)):
        if sound := listen(profile, around.in_noisy_room(wave, 3, rng)).sound:
            heard[as_command(frame)].append(profile.evidence(sound, Situation()))
    results = defaultdict(list)
    for household, faithful in (("habits", _FAITHFUL), ("no habits", 0)):
        habits = Habits()
        for day, when, room, meant in _days(list(heard), faithful, rng):
            prior = Situation(log_prior=habits.prior(when, room))
            evidence = heard[meant][rng.integers(len(heard[meant]))]
            for name, situation in (("with", prior), ("without", Situation())):
                if day >= _DAYS_UNHEARD:
                    decision = decide(evidence, situation, None)
                    guess, verdict = decision.guesses[0].frame, decision.verdict
                    results[f"{household} {name}"].append(
                        Outcome(speaker, meant, guess, verdict)
                    )
            habits.observe(meant, when, room)
    return results


def _wrong_lessons_table(results: _Results) -> Table:
    table = Table(
        [
            "40 commands, 3 lessons each",
            "Best guess",
            *GATE_COLUMNS,
            "Flagged: wrong; right lessons",
        ]
    )
    clean, wrong = results["clean"], results["wrong"]
    table.add("All lessons right", counted(clean), *gate_cells(clean), "")
    table.add(
        *("A tenth of them wrong", counted(wrong), *gate_cells(wrong)),
        f"{counted(results['slips'])}; {counted(results['sound'])}",
        targets=[
            at_least(rate(wrong), round(rate(clean) - 2, 1)),
            at_most(rate(wrong, acts_wrongly), 1, "wrong"),
        ],
    )
    return table


def _habits_table(results: _Results) -> Table:
    table = Table(
        [
            "Simulated household",
            "Best guess",
            "Without the prior",
            "Errors removed",
            "Acts wrongly",
            "Without",
        ]
    )
    for household in ("habits", "no habits"):
        ours, plain = results[f"{household} with"], results[f"{household} without"]
        removed = 100 * (1 - (100 - rate(ours, is_right)) / (100 - rate(plain)))
        table.add(
            *(f"With {household}", counted(ours), counted(plain), f"{removed:.0f}%"),
            *(counted(ours, acts_wrongly), counted(plain, acts_wrongly)),
            targets=[
                at_least(removed, 30, "removed")
                if household == "habits"
                else at_least(rate(ours), round(rate(plain) - 0.5, 1))
            ],
        )
    return table


def run(bench: Bench) -> list[Table]:
    """Measure both on the speakers that nothing was fitted on."""
    arabic, around = Arabic(bench), Surroundings(bench)
    jobs = (
        partial(_mislabelled, bench, arabic),
        partial(_with_habits, bench, arabic, around),
    )
    results = gathered(
        on_all_cores(
            lambda one: jobs[0](one) | jobs[1](one), arabic.speakers, "Household"
        )
    )
    return [_wrong_lessons_table(results), _habits_table(results)]
