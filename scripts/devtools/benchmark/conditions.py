"""Taught clean; heard in rooms, under a television, with simulated impairment."""

from collections.abc import Callable
from functools import partial

import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats, to_samples
from custom_components.own_words.engine.endpointer import Patience, whole_steps
from custom_components.own_words.engine.listening import Listening
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation
from custom_components.own_words.engine.voice import STEP_SECONDS
from scripts.devtools.parallel import on_all_cores
from scripts.devtools.simulation import at_level, at_speed, hiss, spliced, trimmed

from .arabic import TEST_TAKES, Arabic
from .baselines import MfccDtw
from .bench import Bench
from .outcomes import (
    GATE_COLUMNS,
    Outcome,
    counted,
    gate_cells,
    gathered,
    rate,
    tried,
    worst_speaker,
)
from .report import Table, at_least, share
from .surroundings import Surroundings

_CLEAN = "Clean"
_WITHIN_POINTS = 3
_LESSON_SLACK_SECONDS = 1.2

type _Change = Callable[[Floats], Floats]


def _impairments(rng: np.random.Generator) -> dict[str, _Change]:
    def stuttered(wave: Floats) -> Floats:
        word = trimmed(wave)
        opening = word[: min(len(word) * 2 // 5, SAMPLE_RATE // 4)]
        return spliced([opening, opening, word], 0.12)

    def hissed(wave: Floats) -> Floats:
        word = trimmed(wave)
        return spliced([at_level(hiss(1.2, rng), float(word.std()), 6), word], 0.05)

    return {
        "Half speed": partial(at_speed, speed=0.5),
        "1.5 times the speed": partial(at_speed, speed=1.5),
        "A 1 s pause inside": lambda wave: spliced(np.array_split(trimmed(wave), 2), 1),
        "The first syllable repeated": stuttered,
        "The word said twice": lambda wave: spliced(
            [trimmed(wave), at_speed(trimmed(wave), 0.9)], 0.4
        ),
        "A long hiss first": hissed,
    }


def _changes(
    around: Surroundings, rng: np.random.Generator
) -> dict[str, tuple[_Change, float | None]]:
    """Name each change with its target; None means within a few points of clean."""
    changes: dict[str, tuple[_Change, float | None]] = {
        _CLEAN: (lambda wave: wave, None)
    }
    for down_db, bound in ((10, 98), (0, 92)):
        noisy = partial(around.in_noisy_room, down_db=down_db, rng=rng)
        changes[f"Rooms, noise at {down_db} dB"] = (noisy, bound)
    for down_db, bound in ((10, 92), (3, 75)):
        talk = partial(around.with_television, down_db=down_db, rng=rng)
        changes[f"Television {down_db} dB down"] = (talk, bound)
    return changes | {
        f"{name} (simulated)": (one, None) for name, one in _impairments(rng).items()
    }


def _speaker(
    bench: Bench, arabic: Arabic, around: Surroundings, speaker: str
) -> dict[tuple[str, bool], list[Outcome]]:
    lessons = arabic.lessons(speaker, arabic.words, 3)
    profile, dtw = bench.profile(lessons), MfccDtw(lessons)
    tries, results = arabic.said(speaker, arabic.words, TEST_TAKES), {}
    rng = np.random.default_rng(arabic.speakers.index(speaker))
    for name, (change, _) in _changes(around, rng).items():
        changed = [(change(wave), frame) for wave, frame in tries]
        results[name, True] = [tried(profile, speaker, *one) for one in changed]
        results[name, False] = [
            Outcome(speaker, f, dtw.guess(w)[0]) for w, f in changed[::5]
        ]
    return results


def _under_television(
    bench: Bench, arabic: Arabic, around: Surroundings, speaker: str
) -> dict[int, list[tuple[float, bool]]]:
    """Return how long it listened after a new word, and whether the lesson is clean."""
    rng = np.random.default_rng(arabic.speakers.index(speaker))
    results: dict[int, list[tuple[float, bool]]] = {10: [], 3: []}
    for down_db, found in results.items():
        for wave, _ in arabic.said(speaker, arabic.words[::5], TEST_TAKES[:1]):
            stream = to_samples(
                around.with_television(wave, down_db, rng, seconds_after=45)
            )
            listening = Listening(Recogniser(bench.model), Situation(), Patience())
            fed = next(
                n for n, step in enumerate(whole_steps(stream)) if listening.feed(step)
            )
            kept, word = listening.finish().samples, trimmed(wave)
            loudest = round(1.5 * SAMPLE_RATE) + int(np.abs(wave).argmax())
            holds_it = stream[loudest : loudest + 64].tobytes() in kept.tobytes()
            is_alone = len(kept) <= len(word) + _LESSON_SLACK_SECONDS * SAMPLE_RATE
            found.append(
                (
                    fed * STEP_SECONDS - 1.5 - len(wave) / SAMPLE_RATE,
                    holds_it and is_alone,
                )
            )
    return results


def run(bench: Bench) -> list[Table]:
    """Measure each condition against 40 commands with 3 lessons each."""
    arabic, around = Arabic(bench), Surroundings(bench)
    job = partial(_speaker, bench, arabic, around)
    results = gathered(on_all_cores(job, arabic.speakers, "Conditions"))
    table = Table(
        ["Condition", "Best guess", "Worst speaker", *GATE_COLUMNS, "MFCC + DTW"]
    )
    near_clean = round(rate(results[_CLEAN, True]) - _WITHIN_POINTS, 1)
    for name, (_, bound) in _changes(around, np.random.default_rng()).items():
        ours = results[name, True]
        table.add(
            *(name, counted(ours), worst_speaker(ours), *gate_cells(ours)),
            counted(results[name, False]),
            targets=[]
            if name == _CLEAN
            else [at_least(rate(ours), bound or near_clean)],
        )
    endings = Table(
        [
            "A new word under endless talk",
            "Listening ends after: median, longest",
            "The lesson is the word alone",
        ]
    )
    listened = on_all_cores(
        partial(_under_television, bench, arabic, around),
        arabic.speakers,
        "Endless talk",
    )
    for down_db, found in gathered(listened).items():
        seconds, alone = zip(*found, strict=True)
        ends = f"{np.median(seconds):.1f} s, {max(seconds):.1f} s"
        endings.add(f"{down_db} dB down", ends, share(sum(alone), len(alone)))
    return [table, endings]
