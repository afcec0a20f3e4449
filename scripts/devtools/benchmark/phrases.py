"""Taught words in a quiet room."""

from collections import defaultdict
from difflib import SequenceMatcher
from itertools import batched, product

import numpy as np

from scripts.devtools.parallel import on_all_cores

from .arabic import TEST_TAKES, Arabic
from .baselines import HacNmf, MfccDtw
from .bench import Bench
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
    worst_speaker,
)
from .plot import plot_curves
from .report import Table, Target, at_least, at_most
from .whisper import Transcriber, converted_model

_LEARNERS = ("Own Words", "MFCC + DTW", "HAC + NMF")
_BEST_GUESS = {1: 98, 3: 99.4}
_GATE = {3: (92, 0.3, 1), 1: (75, 1, 2)}
"""By lessons: acts rightly, acts wrongly, untaught words act."""

type _Results = dict[tuple[str, int], list[Outcome]]


def _all_taught(bench: Bench, arabic: Arabic, speaker: str) -> _Results:
    tries, results = arabic.said(speaker, arabic.words, TEST_TAKES), {}
    for count in (1, 2, 3):
        lessons = arabic.lessons(speaker, arabic.words, count)
        profile, dtw = bench.profile(lessons), MfccDtw(lessons)
        results["Own Words", count] = [tried(profile, speaker, *one) for one in tries]
        results["MFCC + DTW", count] = [
            Outcome(speaker, f, dtw.guess(w)[0]) for w, f in tries
        ]
        guesses = HacNmf(lessons).guesses([wave for wave, _ in tries])
        results["HAC + NMF", count] = [
            Outcome(speaker, frame, guess)
            for (_, frame), guess in zip(tries, guesses, strict=True)
        ]
    return results


def _some_taught(bench: Bench, arabic: Arabic, speaker: str) -> _Results:
    tries, results = arabic.said(speaker, arabic.words, TEST_TAKES), defaultdict(list)
    for count, half in product(_GATE, (arabic.words[::2], arabic.words[1::2])):
        profile = bench.profile(arabic.lessons(speaker, half, count))
        for wave, frame in tries:
            kind = "taught" if frame["word"] in half else "untaught"
            results[kind, count].append(tried(profile, speaker, wave, frame))
    rng = np.random.default_rng(arabic.speakers.index(speaker))
    for size in (1, 2, 3):
        for taught in batched(
            rng.permutation(arabic.words)[:18].tolist(), size, strict=True
        ):
            profile = bench.profile(arabic.lessons(speaker, taught, 1))
            own = [one for one in tries if one[1]["word"] in taught]
            others = [one for one in tries if one[1]["word"] not in taught]
            results["first taught", size] += [
                tried(profile, speaker, *one) for one in own
            ]
            for index in rng.permutation(len(others))[: 5 * size]:
                results["first untaught", size].append(
                    tried(profile, speaker, *others[index])
                )
    return results


def _transcribed(arabic: Arabic, speaker: str) -> _Results:
    """Match transcripts. It is slow, so it gets one lesson and one try of ten words."""
    transcribe, words = Transcriber(), arabic.unseen_words[::2]
    taught = {
        frame: transcribe(wave, "ar")
        for wave, frame in arabic.lessons(speaker, words, 1)
    }
    outcomes = []
    for wave, frame in arabic.said(speaker, words, TEST_TAKES[:1]):
        text = transcribe(wave, "ar")
        likeness = {
            f: SequenceMatcher(None, text, lesson).ratio()
            for f, lesson in taught.items()
        }
        outcomes.append(
            Outcome(speaker, frame, max(likeness, key=likeness.__getitem__))
        )
    return {("faster-whisper", 1): outcomes}


def _best_guesses(results: _Results, arabic: Arabic) -> Table:
    table = Table(
        [
            "Best guess of 40",
            "Own Words",
            "Worst speaker",
            "Unseen words",
            *_LEARNERS[1:],
            "faster-whisper",
        ]
    )
    for count, bound in _BEST_GUESS.items():
        ours, *baselines = (results[learner, count] for learner in _LEARNERS)
        unseen = [one for one in ours if one.meant["word"] in arabic.unseen_words]
        whisper = results["faster-whisper", count]
        table.add(
            f"{count} lesson{'s' * (count > 1)} each",
            *(
                counted(ours),
                worst_speaker(ours),
                counted(unseen),
                *map(counted, baselines),
            ),
            f"{counted(whisper)}, of 10 words" if whisper else "",
            targets=[at_least(rate(ours), bound)],
        )
    return table


def _gate(results: _Results, arabic: Arabic) -> Table:
    table = Table(
        [
            "Through the gate",
            *GATE_COLUMNS,
            "Untaught words act",
            "Worst speaker: right; untaught",
        ]
    )

    def add(
        name: str, taught: list[Outcome], untaught: list[Outcome], targets: list[Target]
    ) -> None:
        worst = (
            f"{worst_speaker(taught, acts_rightly)}; {worst_speaker(untaught, acts)}"
        )
        table.add(
            name, *gate_cells(taught), counted(untaught, acts), worst, targets=targets
        )

    for count, (right, wrong, stray) in _GATE.items():
        taught, untaught = results["taught", count], results["untaught", count]
        targets = [
            at_least(rate(taught, acts_rightly), right, "right"),
            at_most(rate(taught, acts_wrongly), wrong, "wrong"),
            at_most(rate(untaught, acts), stray, "untaught"),
        ]
        add(
            f"20 taught, {count} lesson{'s' * (count > 1)} each",
            taught,
            untaught,
            targets,
        )
        unseen = [
            [o for o in part if o.meant["word"] in arabic.unseen_words]
            for part in (taught, untaught)
        ]
        add("The unseen words of those", unseen[0], unseen[1], [])
    for size in (1, 2, 3):
        taught, untaught = (
            results["first taught", size],
            results["first untaught", size],
        )
        targets = [
            at_least(rate(taught, acts_rightly), 75, "right"),
            at_most(rate(untaught, acts), 2, "untaught"),
        ]
        add(f"Only {size} taught, 1 lesson each", taught, untaught, targets)
    return table


def run(bench: Bench) -> list[Table]:
    """Measure best guesses and the gate."""
    arabic = Arabic(bench)
    converted_model()
    results = gathered(
        on_all_cores(
            lambda one: (
                _all_taught(bench, arabic, one)
                | _some_taught(bench, arabic, one)
                | (_transcribed(arabic, one) if one in arabic.speakers[:3] else {})
            ),
            arabic.speakers,
            "Phrases",
        )
    )
    curves = {one: {n: rate(results[one, n]) for n in (1, 2, 3)} for one in _LEARNERS}
    plot_curves(
        "learning-phrases", "40 Arabic commands", "Lessons for each command", curves
    )
    return [_best_guesses(results, arabic), _gate(results, arabic)]
