"""Two-word names spliced from real takes, in continuous streams."""

import itertools
import resource
import time
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from custom_components.own_words.engine.audio import (
    SAMPLE_RATE,
    Floats,
    Samples,
    to_samples,
)
from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.wake.detector import Detector, finished
from custom_components.own_words.engine.wake.name import Name
from scripts.devtools.parallel import on_all_cores
from scripts.devtools.simulation import at_level, hiss, spliced, trimmed

from .arabic import TEST_TAKES, Arabic
from .bench import Bench
from .report import Table, at_least, at_most, percent, share
from .surroundings import Surroundings

_BATCH = 2048
_LEVEL = 0.04
_TIMED_SECONDS = 60
_MEMORY_MINUTES = 120

type _Key = tuple[str, str, str]
"""A speaker and the two words of a name."""


class _Trial:
    """Two names for each speaker, of words that nothing was fitted on."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.arabic = Arabic(bench)
        self.around = Surroundings(bench)
        rng = np.random.default_rng(0)
        self.names: dict[_Key, Name] = {}
        for speaker in self.arabic.speakers:
            words = rng.permutation(self.arabic.unseen_words).tolist()
            for key in ((speaker, words[0], words[1]), (speaker, words[2], words[3])):
                takes = (to_samples(self.said(key, (n, n))) for n in (1, 2, 3))
                sounds = filter(None, map(bench.model.sound_of, takes))
                self.names[key] = Name(Example("", Frame(), one) for one in sounds)

    def word(self, speaker: str, word: str, number: int) -> Floats:
        return at_level(trimmed(self.arabic.take(speaker, word, number)), _LEVEL)

    def said(self, key: _Key, numbers: tuple[int, int], *more: Floats) -> Floats:
        speaker, *words = key
        name = [self.word(speaker, *one) for one in zip(words, numbers, strict=True)]
        return spliced([*name, *more], 0.08)

    def wakes(self, detector: Detector[_Key], wave: Floats, *keys: _Key) -> int:
        names = {key: self.names[key] for key in keys}
        return sum(bool(finished(detector.feed(part, names))) for part in _cut(wave))

    def detected(self, key: _Key) -> dict[str, list[bool]]:
        """Say one name nine ways in each condition, all to one detector."""
        rng = np.random.default_rng(list(self.names).index(key))
        detector: Detector[_Key] = Detector(self.bench.model)
        found: dict[str, list[bool]] = {"quiet": [], "breath": [], "noisy": []}
        for first, second in itertools.product(TEST_TAKES, repeat=2):
            alone = self.said(key, (first, second))
            tries = {"quiet": alone, "noisy": self.around.in_noisy_room(alone, 10, rng)}
            if first == second:
                command = (self.word(key[0], w, first) for w in self.arabic.words[:2])
                tries["breath"] = self.said(key, (first, second), *command)
            for condition, wave in tries.items():
                stream = np.concatenate([wave, _quiet_room(2, rng)])
                found[condition].append(self.wakes(detector, stream, key) > 0)
        return found

    def talk(self, corpus: str) -> Floats:
        clips = self.bench.corpus(corpus)
        return spliced([at_level(trimmed(wave), _LEVEL) for _, wave in clips], 0.2)

    def false_wakes(self, source: str) -> tuple[int, float]:
        """Count them over a corpus, or a speaker's other words; and count the hours."""
        if keys := [key for key in self.names if key[0] == source]:
            others = [w for w in self.arabic.words if not any(w in key for key in keys)]
            words = [self.word(source, w, n) for n in TEST_TAKES for w in others]
            order = np.random.default_rng(0).permutation(len(words))
            wave = spliced([words[place] for place in order], 0.1)
        else:
            keys, wave = list(self.names), self.talk(source)
        count = self.wakes(Detector(self.bench.model), wave, *keys)
        return count, len(wave) / SAMPLE_RATE / 3600

    def long_stream(self, minutes: int) -> tuple[int, float]:
        """Count the wakes, and the MB that peak memory rises after the first tenth."""
        key, peaks, count = next(iter(self.names)), [], 0
        name = self.said(key, (4, 4))
        minute = _quiet_room(60, np.random.default_rng(0))
        minute[: len(name)] += name
        detector: Detector[_Key] = Detector(self.bench.model)
        for _ in range(minutes):
            count += self.wakes(detector, minute, key)
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        return count, (peaks[-1] - peaks[minutes // 10]) / 1024


def _quiet_room(seconds: float, rng: np.random.Generator) -> Floats:
    return at_level(hiss(seconds, rng), _LEVEL, 45)


def _cut(wave: Floats) -> Iterator[Samples]:
    samples = to_samples(wave)
    return (samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH))


def _load(
    bench: Bench, wave: Floats, names: Mapping[_Key, Name]
) -> tuple[float, float]:
    """Return the share of a core in percent, and the longest unbroken step in ms."""
    detector: Detector[_Key] = Detector(bench.model)
    marks = [time.process_time()]
    for part in _cut(wave):
        marks += (time.process_time() for _ in detector.feed(part, names))
        marks.append(time.process_time())
    seconds = len(wave) / SAMPLE_RATE
    return 100 * (marks[-1] - marks[0]) / seconds, 1000 * float(np.diff(marks).max())


def _detection_table(results: Iterable[dict[str, list[bool]]]) -> Table:
    results = list(results)
    table = Table(["A two-word name, three takes", "Detected", "Worst name"])
    for condition, title, bound in (
        ("quiet", "Quiet", 95),
        ("breath", "Quiet, with more words in the same breath", 95),
        ("noisy", "Rooms, noise at 10 dB", 90),
    ):
        counts = [(sum(one[condition]), len(one[condition])) for one in results]
        hits, tries = map(sum, zip(*counts, strict=True))
        targets = [at_least(percent(hits, tries), bound)]
        table.add(title, share(hits, tries), share(*min(counts)), targets=targets)
    return table


def _false_wake_table(trial: _Trial) -> Table:
    sources = ["coffee_orders", "an4", *trial.arabic.speakers]
    coffee, an4, *own = on_all_cores(trial.false_wakes, sources, "False wakes")
    names = len(trial.names)
    table = Table(
        ["Other speech", "Minutes", f"False wakes, all {names} names", "An hour"]
    )
    for title, parts in {
        "`coffee_orders`": [coffee],
        "`an4`": [an4],
        "The same speaker's other words": own,
        "All": [coffee, an4, *own],
    }.items():
        count, hours = map(sum, zip(*parts, strict=True))
        targets = [at_most(count / hours, 1, unit="")] if title == "All" else []
        cells = (f"{60 * hours:.0f}", str(count), f"{count / hours:.1f}")
        table.add(title, *cells, targets=targets)
    return table


def _cost_table(trial: _Trial) -> Table:
    table = Table(
        ["One stream, one name", "Share of a core", "Longest wait for a command"]
    )
    names = dict([next(iter(trial.names.items()))])
    for title, wave, bound in (
        ("A quiet room", _quiet_room(_TIMED_SECONDS, np.random.default_rng(0)), 6),
        ("Constant talk", trial.talk("coffee_orders"), 25),
    ):
        load, wait = _load(trial.bench, wave[: _TIMED_SECONDS * SAMPLE_RATE], names)
        table.add(
            title, f"{load:.1f}%", f"{wait:.0f} ms", targets=[at_most(load, bound)]
        )
    return table


def _memory_table(trial: _Trial) -> Table:
    # In a new process, whose peak is its own.
    ((count, growth),) = on_all_cores(trial.long_stream, [_MEMORY_MINUTES], "Memory")
    table = Table(["Stream", "Wakes", "Growth of peak memory after its first tenth"])
    title = f"{_MEMORY_MINUTES} minutes, with the name once a minute"
    table.add(
        title, str(count), f"{growth:.1f} MB", targets=[at_most(growth, 5, unit=" MB")]
    )
    return table


def run(bench: Bench) -> list[Table]:
    """Measure detection, false wakes, processor time and memory."""
    trial = _Trial(bench)
    return [
        _detection_table(on_all_cores(trial.detected, list(trial.names), "Names")),
        _false_wake_table(trial),
        _cost_table(trial),
        _memory_table(trial),
    ]
