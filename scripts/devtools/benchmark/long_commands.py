"""Long commands that differ in one short word, spliced from `digits`."""

from collections import defaultdict
from functools import partial

import numpy as np

from custom_components.own_words.engine.frame import Frame
from scripts.devtools.parallel import on_all_cores

from .baselines import MfccDtw
from .bench import Bench
from .digits import Digits
from .outcomes import (
    GATE_COLUMNS,
    Outcome,
    acts,
    counted,
    gate_cells,
    gathered,
    rate,
    tried,
    worst_speaker,
)
from .report import Table, at_least, at_most

_CARRIERS = 6
_CARRIER_WORDS = 4


def _speaker(bench: Bench, digits: Digits, speaker: str) -> dict[str, list[Outcome]]:
    rng = np.random.default_rng(digits.speakers.index(speaker))
    lessons, tries = [], []
    for carrier in range(_CARRIERS):
        words = rng.permutation(10).tolist()
        shared, place = (
            words[:_CARRIER_WORDS],
            (_CARRIER_WORDS, _CARRIER_WORDS, 2)[carrier % 3],
        )
        for variant, word in enumerate(words[_CARRIER_WORDS:]):
            said = [*shared[:place], word, *shared[place:]]
            frame, is_taught = Frame(command=str(said)), variant < 2  # noqa: PLR2004
            if is_taught:
                lessons += [
                    (digits.say(speaker, said, rng, lesson=True), frame)
                    for _ in range(2)
                ]
            tries += [
                (is_taught, digits.say(speaker, said, rng, lesson=False), frame)
                for _ in range(5 if is_taught else 2)
            ]
    profile, dtw, results = bench.profile(lessons), MfccDtw(lessons), defaultdict(list)
    for is_taught, wave, frame in tries:
        results["taught" if is_taught else "untaught"].append(
            tried(profile, speaker, wave, frame)
        )
        if is_taught:
            results["baseline"].append(Outcome(speaker, frame, dtw.guess(wave)[0]))
    return results


def run(bench: Bench) -> list[Table]:
    """Teach two variants of each five-word command twice; try those and four more."""
    digits = Digits(bench)
    results = gathered(
        on_all_cores(partial(_speaker, bench, digits), digits.speakers, "Long commands")
    )
    taught, untaught = results["taught"], results["untaught"]
    table = Table(
        [
            "Five words, one differs",
            "Best guess",
            "Worst speaker",
            *GATE_COLUMNS,
            "Untaught variant acts",
            "MFCC + DTW",
        ]
    )
    table.add(
        *(
            "2 lessons each",
            counted(taught),
            worst_speaker(taught),
            *gate_cells(taught),
        ),
        *(counted(untaught, acts), counted(results["baseline"])),
        targets=[
            at_least(rate(taught), 98),
            at_most(rate(untaught, acts), 3, "untaught"),
        ],
    )
    return [table]
