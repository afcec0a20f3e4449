"""Commands with no lesson, beside faster-whisper base and hassil."""

import multiprocessing
import os
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from custom_components.own_words.engine.audio import Floats, to_floats
from custom_components.own_words.engine.decision import Verdict
from custom_components.own_words.engine.layers import WIDTH
from custom_components.own_words.engine.names.reader import NameReader, NamesModel
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation
from scripts.devtools.model import model_folder
from scripts.devtools.parallel import on_all_cores, progress
from scripts.devtools.simulation import at_level, excerpt, in_room, speech_level
from scripts.devtools.voices import espeak, piper

from .bench import Bench, listen
from .names_houses import AWKWARD_NAMES, house_of, satellite_area
from .names_judge import Judge, Task
from .report import Table, at_least, at_most, percent, share
from .whisper import Transcriber

_LANGUAGES = {"en": ("English", 95), "fr": ("French", 88)}
_SIZE, _LARGE_SIZE = 200, 2000
_STRANGERS = 120
_BASELINE_SAMPLE = 16
_TIMED_CLIPS = 12
_VOICES: dict[str, Callable[[str], Floats]] = {
    "Piper cori": lambda text: to_floats(piper(text, "en_GB-cori-high")),
    "Piper cori, slow": lambda text: to_floats(piper(text, "en_GB-cori-high", 1.5)),
    "espeak-ng en-gb": lambda text: to_floats(espeak(text, "en-gb")),
}


@dataclass(frozen=True, slots=True)
class _Clip:
    wave: Floats
    language: str = "en"
    truth: Task | None = None


@dataclass(frozen=True, slots=True)
class _Result:
    guess: Task | None
    acts: bool


class _Home:
    """One house, heard by the product and by the baseline."""

    def __init__(
        self, bench: Bench, model: NamesModel, language: str, size: int
    ) -> None:
        house, self._area = house_of(language, size), satellite_area(language)
        self._reader = NameReader(model, house)
        self._recogniser = Recogniser(bench.model)
        self.judge = Judge(house, self._area)

    def covers(self, text: str) -> bool:
        return bool(self._reader.understand(text, self._area) and self.judge(text))

    def decide(self, wave: Floats) -> tuple[str | None, bool]:
        read = partial(self._reader.read, satellite_area=self._area)
        decision = listen(self._recogniser, wave, Situation(read_names=read)).decision
        return (
            decision.best.text if decision.best else None,
            decision.verdict is Verdict.ACT,
        )


class _Trial:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.model = bench, NamesModel(model_folder())
        self.homes = {
            each: _Home(bench, self.model, each, _SIZE) for each in _LANGUAGES
        }
        self._transcriber = Transcriber()

    def ours(self, clips: Sequence[_Clip], what: str) -> list[_Result]:
        def run(index: int) -> _Result:
            home = self.homes[clips[index].language]
            text, acts = home.decide(clips[index].wave)
            return _Result(home.judge(text), acts)

        return on_all_cores(run, range(len(clips)), what)

    def theirs(self, clips: Sequence[_Clip], what: str) -> list[_Result]:
        return [self.baseline(clip) for clip in progress(clips, f"{what}, baseline")]

    def baseline(self, clip: _Clip) -> _Result:
        task = self.homes[clip.language].judge(
            self._transcriber(clip.wave, clip.language)
        )
        return _Result(task, task is not None)


def run(bench: Bench) -> list[Table]:
    """Measure everything about commands by name."""
    trial = _Trial(bench)
    phrases = [
        (row["text"], _Clip(wave, row["language"]))
        for row, wave in bench.corpus("home_phrases")
    ]
    commands = [
        _Clip(clip.wave, clip.language, home.judge(text))
        for text, clip in phrases
        if text and (home := trial.homes[clip.language]).covers(text)
    ]
    spoken = [clip.language for text, clip in phrases if text]
    others = [
        _Clip(clip.wave, clip.language if clip.language in _LANGUAGES else "en")
        for text, clip in phrases
        if not text
    ]
    return [
        _recorded(trial, commands, spoken),
        _awkward(trial),
        _refusals(trial, others),
        _costs(trial, [clip for clip in commands if clip.language == "en"]),
    ]


def _right(
    clips: Sequence[_Clip],
    results: Sequence[_Result],
    part: Callable[[Task], object] = lambda task: task,
) -> int:
    return sum(
        bool(result.acts and result.guess and clip.truth)
        and part(result.guess) == part(clip.truth)  # type: ignore[arg-type]
        for clip, result in zip(clips, results, strict=True)
    )


def _recorded(trial: _Trial, commands: list[_Clip], spoken: list[str]) -> Table:
    table = Table(
        [
            "`home_phrases`, 200 entities",
            "Intent",
            "Device",
            "Task",
            "Best guess",
            "Wrong actions",
            "Baseline's task",
        ]
    )
    for language, (name, floor) in _LANGUAGES.items():
        clean = [clip for clip in commands if clip.language == language]
        covered = f"{name}: {len(clean)} of {spoken.count(language)} covered"
        distant = _distant(trial.bench, clean)
        for label, clips in ((covered, clean), (f"{name}, room and noise", distant)):
            ours, theirs = trial.ours(clips, name), trial.theirs(clips, name)
            total, right, rival = len(clips), _right(clips, ours), _right(clips, theirs)
            if clips is clean:
                clean_figure = percent(right, total)
                targets = [
                    at_least(clean_figure, floor, "task"),
                    at_most(total - right, (total - rival) / 2, "errors", unit=""),
                ]
            else:
                targets = [at_least(percent(right, total), clean_figure - 6, "task")]
            guesses = [_Result(result.guess, acts=True) for result in ours]
            table.add(
                label,
                share(_right(clips, ours, lambda task: task.intent), total),
                share(_right(clips, ours, lambda task: task.device), total),
                share(right, total),
                share(_right(clips, guesses), total),
                str(sum(result.acts for result in ours) - right),
                share(rival, total),
                targets=targets,
            )
    return table


def _distant(bench: Bench, clips: list[_Clip]) -> list[_Clip]:
    rng, rooms, noises = (
        np.random.default_rng(0),
        bench.corpus("rooms"),
        bench.corpus("noise"),
    )
    distant = []
    for index, clip in enumerate(clips):
        wave = in_room(clip.wave, rooms[index % len(rooms)][1])
        noise = excerpt(noises[index % len(noises)][1], len(wave), rng)
        wave += at_level(noise, speech_level(wave), down_db=10)
        distant.append(_Clip(wave, clip.language, clip.truth))
    return distant


def _awkward(trial: _Trial) -> Table:
    table = Table(
        ["Awkward names, synthesised", "Task", "Wrong device", "Baseline's task"]
    )
    judge = trial.homes["en"].judge
    for voice, say in _VOICES.items():
        clips = [
            _Clip(
                say(f"Turn {how} the {spoken}."), "en", judge(f"turn {how} {written}")
            )
            for written, spoken in AWKWARD_NAMES.items()
            for how in ("on", "off")
        ]
        ours, total = trial.ours(clips, voice), len(clips)
        right = _right(clips, ours)
        wrong = sum(r.acts for r in ours) - _right(
            clips, ours, lambda task: task.device
        )
        sample = _sample(clips, _BASELINE_SAMPLE)
        table.add(
            voice,
            share(right, total),
            share(wrong, total),
            share(_right(sample, trial.theirs(sample, voice)), len(sample)),
            targets=[
                at_least(percent(right, total), 95, "task"),
                at_most(percent(wrong, total), 0.5, "wrong"),
            ],
        )
    return table


def _refusals(trial: _Trial, others: list[_Clip]) -> Table:
    """Count commands that run. A plain yes or no is an answer, and runs nothing."""
    table = Table(["Speech that is no command", "Acts", "Baseline acts"])
    sets = {"`home_phrases`, out of grammar": others}
    for name in ("coffee_orders", "an4", "arabic_commands"):
        clips = [
            _Clip(wave)
            for row, wave in trial.bench.corpus(name)
            if name != "arabic_commands" or row["speaker"] > "s07"
        ]
        sets[f"`{name}`"] = _sample(clips, _STRANGERS)
    for label, clips in sets.items():
        done = [r.guess for r in trial.ours(clips, label) if r.acts and r.guess]
        sample = _sample(clips, _BASELINE_SAMPLE)
        table.add(
            label,
            share(len(done), len(clips)),
            share(sum(r.acts for r in trial.theirs(sample, label)), len(sample)),
            targets=[
                at_most(sum(bool(task.device) for task in done), 0, "devices", unit="")
                if clips is others
                else at_most(percent(len(done), len(clips)), 0.5)
            ],
        )
    return table


def _costs(trial: _Trial, commands: list[_Clip]) -> Table:
    clips = _sample(commands, _TIMED_CLIPS)

    def milliseconds(job: Callable[[_Clip], object]) -> float:
        job(clips[0])
        times = []
        for clip in progress(clips, "timing"):
            start = time.perf_counter()
            job(clip)
            times.append(1000 * (time.perf_counter() - start))
        return median(times)

    large = _Home(trial.bench, trial.model, "en", _LARGE_SIZE)
    ours = milliseconds(lambda clip: trial.homes["en"].decide(clip.wave))
    slower = milliseconds(lambda clip: large.decide(clip.wave)) / ours
    theirs = milliseconds(trial.baseline)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        megabytes, seconds = fresh.submit(_footprint).result()
    table = Table(["Cost, one thread", "Own Words", "Baseline"])
    faster = at_least(theirs / ours, 4, "faster", " times")
    table.add(
        "Median command, 200 entities",
        f"{ours:.0f} ms",
        f"{theirs:.0f} ms",
        targets=[faster],
    )
    table.add(
        "Median command, 2,000 entities",
        f"{ours * slower:.0f} ms",
        "",
        targets=[at_most(slower, 1.5, "slower", " times")],
    )
    table.add(
        "Taking in a change, 2,000 entities",
        f"{seconds:.2f} s",
        "",
        targets=[at_most(seconds, 1, unit=" s")],
    )
    table.add(
        "Added memory",
        f"{megabytes:.0f} MB",
        "",
        targets=[at_most(megabytes, 450, unit=" MB")],
    )
    return table


def _footprint() -> tuple[float, float]:
    """Return the large house's megabytes, and the seconds to rebuild it."""

    def resident() -> float:
        pages = int(Path("/proc/self/statm").read_text("ascii").split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    before, house = resident(), house_of("en", _LARGE_SIZE)
    model = NamesModel(model_folder())
    reader = NameReader(model, house)
    reader.finalists(np.zeros((150, WIDTH), np.float32), None)
    added, start = resident() - before, time.perf_counter()
    NameReader(model, house)
    return added, time.perf_counter() - start


def _sample(clips: list[_Clip], size: int) -> list[_Clip]:
    return random.Random(0).sample(clips, min(size, len(clips)))
