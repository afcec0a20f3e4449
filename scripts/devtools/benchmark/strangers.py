"""Speech and noise that must not act."""

import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats
from custom_components.own_words.engine.frame import Frame
from scripts.devtools.parallel import on_all_cores
from scripts.devtools.simulation import excerpt, spliced, trimmed

from .arabic import TEST_TAKES, Arabic
from .bench import Bench
from .outcomes import (
    GATE_COLUMNS,
    Outcome,
    acts,
    gate_cells,
    gathered,
    rate,
    tried,
    worst_speaker,
)
from .report import Table, at_most

_NOTHING = Frame()
_UNFINISHED = "A taught word, 1.5 s, an untaught ending (spliced)"


def _with_endings(
    bench: Bench, arabic: Arabic, speaker: str
) -> dict[str, list[Outcome]]:
    def paused(first: str, second: str, number: int) -> Floats:
        return spliced(
            [trimmed(arabic.take(speaker, w, number)) for w in (first, second)], 1.5
        )

    taught, untaught = arabic.words[::2], arabic.words[1::2]
    slow = [
        (paused(first, second, number), Frame(word=f"{first} {second}"))
        for first, second in zip(taught[:3], taught[3:6], strict=True)
        for number in (1, 2)
    ]
    profile = bench.profile([*arabic.lessons(speaker, taught, 3), *slow])
    return {
        _UNFINISHED: [
            tried(
                profile,
                speaker,
                paused(word, untaught[(k + 3 * number) % len(untaught)], number),
                _NOTHING,
            )
            for k, word in enumerate(taught)
            for number in TEST_TAKES
        ]
    }


def run(bench: Bench) -> list[Table]:
    """Play each clip to every speaker's profile of 40 commands with 3 lessons each."""
    arabic, rng = Arabic(bench), np.random.default_rng(0)
    clips = [
        (name, wave)
        for name in ("coffee_orders", "an4")
        for _, wave in bench.corpus(name)
    ]
    for _, wave in bench.corpus("noise"):
        clips += [("noise", excerpt(wave, 3 * SAMPLE_RATE, rng)) for _ in range(8)]
    profiles = {
        s: bench.profile(arabic.lessons(s, arabic.words, 3)) for s in arabic.speakers
    }

    def play(index: int) -> dict[str, list[Outcome]]:
        name, wave = clips[index]
        return {
            f"`{name}`": [tried(one, s, wave, _NOTHING) for s, one in profiles.items()]
        }

    played = on_all_cores(play, range(len(clips)), "Strangers")
    played += on_all_cores(
        lambda s: _with_endings(bench, arabic, s), arabic.speakers, "Endings"
    )
    table = Table(["Input", "Acts", *GATE_COLUMNS[2:], "Acts, worst profile"])
    for name, outcomes in gathered(played).items():
        target = at_most(rate(outcomes, acts), 1 if name == _UNFINISHED else 0.3)
        table.add(
            name,
            *gate_cells(outcomes)[1:],
            worst_speaker(outcomes, acts),
            targets=[target],
        )
    return [table]
