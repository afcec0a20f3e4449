"""Combinations that were never taught."""

from functools import partial
from itertools import permutations, product

import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, to_samples
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.words.insight import word_times
from scripts.devtools.parallel import on_all_cores
from scripts.devtools.simulation import spliced, trimmed

from .arabic import TEST_TAKES, Arabic
from .baselines import HacNmf
from .bench import Bench, Lessons, listen
from .digits import Digits
from .grid import SLOTS, GridSentence, draw_lessons, read_grid
from .outcomes import (
    GATE_COLUMNS,
    Outcome,
    acts,
    acts_rightly,
    acts_wrongly,
    counted,
    gate_cells,
    gathered,
    rate,
    tried,
)
from .plot import plot_curves
from .report import Table, Target, at_least, at_most

_DRAWS = 5
_TRIES = 120
_BEST_GUESS = {20: 88, 30: 95, 50: 98, 100: 99.5}
_USUAL = 50
_MISLABELLED = "`grid`, 50 lessons, a tenth of them wrong"
_DEVICES = "Two actions, five devices, 6 lessons (spliced)"
_FROM_TO = "From X to Y, 40 lessons (spliced)"

type _Results = dict[tuple[str, str], list[Outcome]]


def _grid_row(count: int) -> str:
    return f"`grid`, {count} lessons"


def _compare(
    name: str, profile: Recogniser, lessons: Lessons, tries: Lessons
) -> _Results:
    guesses = HacNmf(lessons).guesses([wave for wave, _ in tries])
    return {
        (name, "ours"): [tried(profile, "", *one) for one in tries],
        (name, "baseline"): [
            Outcome("", f, g) for (_, f), g in zip(tries, guesses, strict=True)
        ],
    }


def _found_words(profile: Recogniser, lessons: list[GridSentence]) -> list[Outcome]:
    """Name the slot in whose true word the middle of each found word lies."""
    outcomes = []
    for number, lesson in enumerate(lessons):
        command = listen(Recogniser(profile.model), lesson.wave).samples
        offset = (
            to_samples(lesson.wave).tobytes().find(command.tobytes()) / 2 / SAMPLE_RATE
        )
        found = word_times(profile, str(number))
        for slot in SLOTS:
            start, end = lesson.times[slot]
            inside = slot in found and start <= offset + sum(found[slot]) / 2 <= end
            outcomes.append(
                Outcome("", Frame(slot=slot), Frame(slot=slot) if inside else None)
            )
    return outcomes


def _grid(bench: Bench, sentences: list[GridSentence], seed: int) -> _Results:
    rng = np.random.default_rng(seed)
    results: _Results = {}
    shuffled = [
        (sentences[k].wave, sentences[k].frame) for k in rng.permutation(len(sentences))
    ]
    for count in _BEST_GUESS:
        drawn = draw_lessons(sentences, count, rng)
        lessons, taught = (
            [(one.wave, one.frame) for one in drawn],
            {one.frame for one in drawn},
        )
        tries = [one for one in shuffled if one[1] not in taught][:_TRIES]
        profile = bench.profile(lessons)
        results |= _compare(_grid_row(count), profile, lessons, tries)
        if count == _USUAL:
            results["found", "ours"] = _found_words(profile, drawn)
            for index in rng.permutation(count)[: count // 10]:
                lessons[index] = (lessons[index][0], shuffled[-1 - index][1])
            results |= _compare(_MISLABELLED, bench.profile(lessons), lessons, tries)
    for digit in sorted({one.frame["digit"] for one in sentences})[seed::_DRAWS]:
        others = [one for one in sentences if one.frame["digit"] != digit]
        profile = bench.profile(
            [(one.wave, one.frame) for one in draw_lessons(others, 45, rng)]
        )
        unknown = [
            tried(profile, "", *one) for one in shuffled if one[1]["digit"] == digit
        ]
        results.setdefault(("unknown", "ours"), []).extend(unknown)
    return results


def _devices(bench: Bench, arabic: Arabic, seed: int) -> _Results:
    rng, found = np.random.default_rng(seed), []
    for speaker in arabic.speakers:
        words = rng.permutation(arabic.words).tolist()
        wanted = list(product(words[:2], words[2:7]))
        planned = [(pair, int(rng.integers(1, 4))) for pair in wanted[:6]]
        said = [
            (
                spliced(
                    [
                        trimmed(arabic.take(speaker, w, number))
                        for w in (target, action)
                    ],
                    0.1,
                ),
                Frame(action=action, target=target),
            )
            for (action, target), number in planned
            + list(product(wanted[6:], TEST_TAKES))
        ]
        found.append(_compare(_DEVICES, bench.profile(said[:6]), said[:6], said[6:]))
    return gathered(found)


def _from_to(bench: Bench, digits: Digits, seed: int) -> _Results:
    rng, found = np.random.default_rng(seed), []
    for speaker in digits.speakers:
        pairs = rng.permutation(list(permutations(range(10), 2)))[:70].tolist()
        said = [
            (
                digits.say(speaker, pair, rng, lesson=number < 40),  # noqa: PLR2004
                Frame({"from": str(pair[0]), "to": str(pair[1])}),
            )
            for number, pair in enumerate(pairs)
        ]
        found.append(_compare(_FROM_TO, bench.profile(said[:40]), said[:40], said[40:]))
    return gathered(found)


def _slot_is_right(slot: str, outcome: Outcome) -> bool:
    return outcome.guess is not None and outcome.guess.get(slot) == outcome.meant[slot]


def _is_swapped(outcome: Outcome) -> bool:
    return outcome.guess == {"from": outcome.meant["to"], "to": outcome.meant["from"]}


def _targets(results: _Results) -> dict[str, list[Target]]:
    def ours(name: str) -> list[Outcome]:
        return results[name, "ours"]

    targets = {
        _grid_row(n): [at_least(rate(ours(_grid_row(n))), b)]
        for n, b in _BEST_GUESS.items()
    }
    usual = ours(_grid_row(_USUAL))
    targets[_grid_row(_USUAL)] += [
        at_least(rate(usual, acts_rightly), 85, "acts rightly"),
        at_most(rate(usual, acts_wrongly), 1, "wrongly"),
    ]
    return targets | {
        _MISLABELLED: [at_least(rate(ours(_MISLABELLED)), round(rate(usual) - 3, 1))],
        _DEVICES: [at_least(rate(ours(_DEVICES)), 90)],
        _FROM_TO: [at_least(rate(ours(_FROM_TO)), 95)],
    }


def run(bench: Bench) -> list[Table]:
    """Measure five seeded draws of each work."""
    sentences, arabic, digits = read_grid(bench), Arabic(bench), Digits(bench)
    jobs = [
        partial(_grid, bench, sentences),
        partial(_devices, bench, arabic),
        partial(_from_to, bench, digits),
    ]
    runs = list(product(range(len(jobs)), range(_DRAWS)))
    results = gathered(on_all_cores(lambda run: jobs[run[0]](run[1]), runs, "Words"))
    table = Table(
        ["Never-taught frames", "Best guess", "By slot", *GATE_COLUMNS, "HAC + NMF"]
    )
    for name, targets in _targets(results).items():
        ours = results[name, "ours"]
        slots = ", ".join(
            f"{s} {rate(ours, partial(_slot_is_right, s)):.1f}%" for s in ours[0].meant
        )
        cells = (
            counted(ours),
            slots,
            *gate_cells(ours),
            counted(results[name, "baseline"]),
        )
        table.add(name, *cells, targets=targets)
    checks = Table(["Check", "Own Words"])
    for name, key, select, bound in (
        (
            "`grid` sentences act whose digit was never taught",
            "unknown",
            acts,
            partial(at_most, bound=3),
        ),
        (
            "Found words have their middle in the right word",
            "found",
            lambda o: o.is_right,
            partial(at_least, bound=90),
        ),
        ("From and to are swapped", _FROM_TO, _is_swapped, partial(at_most, bound=1)),
    ):
        outcomes = results[key, "ours"]
        checks.add(
            name, counted(outcomes, select), targets=[bound(rate(outcomes, select))]
        )
    curves = {
        label: {count: rate(results[_grid_row(count), who]) for count in _BEST_GUESS}
        for label, who in (("Own Words", "ours"), ("HAC + NMF", "baseline"))
    }
    plot_curves("learning-words", "Never-taught GRID sentences", "Lessons", curves)
    return [table, checks]
