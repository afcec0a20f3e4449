"""Time and memory on one thread, with found words on."""

import pickle
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import cycle
from statistics import median

import numpy as np

from custom_components.own_words.engine.audio import Samples, to_samples
from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.recogniser import Recogniser
from scripts.devtools.model import model_folder
from scripts.devtools.parallel import progress

from .baselines import HacNmf, MfccDtw
from .bench import Bench, listen
from .grid import read_grid
from .report import Table, at_least, at_most
from .whisper import Transcriber

_RECORDED = 200
_CLIPS = 30
_MEGABYTES = {200: 200, 20_000: 500}


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def _enlarged(profile: Recogniser, count: int) -> Recogniser:
    """Repeat a profile's lessons, which makes its search no easier."""
    larger = Recogniser(profile.model)
    for number, one in zip(range(count), cycle(profile.examples.values())):
        larger.learn(Example(str(number), one.frame, one.sound))
    larger.finish_studying()
    return larger


def _longest_wait(profile: Recogniser) -> float:
    """Add a lesson, and return the longest job that a command could queue behind."""
    one = profile.examples["0"]
    jobs = [_milliseconds(partial(profile.learn, Example("new", one.frame, one.sound)))]
    started = time.perf_counter()
    while profile.study():
        jobs.append(1000 * (time.perf_counter() - started))
        started = time.perf_counter()
    return max(jobs)


def _memory(profile: Recogniser, clips: list[Samples]) -> Table:
    table = Table(["Lessons", "Added memory"])
    stored = [(dict(e.frame), e.sound.to_bytes()) for e in profile.examples.values()]
    with tempfile.NamedTemporaryFile() as file:
        pickle.dump((stored, clips), file)
        file.flush()
        command = [
            sys.executable,
            "-m",
            f"{__package__}.memory",
            str(model_folder()),
            file.name,
        ]
        for count, bound in _MEGABYTES.items():
            added = float(subprocess.check_output([*command, str(count)]))
            table.add(
                f"{count:,}",
                f"{added:.0f} MB",
                targets=[at_most(added, bound, unit=" MB")],
            )
    return table


def run(bench: Bench) -> list[Table]:
    """Time each clip with each contender in turn, so that a busy moment hits all."""
    sentences = read_grid(bench)
    order = np.random.default_rng(0).permutation(len(sentences))
    lessons = [(sentences[k].wave, sentences[k].frame) for k in order[:_RECORDED]]
    waves = [sentences[k].wave for k in order[-_CLIPS:]]
    small = bench.profile(lessons, bench.model)
    large = _enlarged(small, 10 * _RECORDED)
    transcribe, dtw, nmf = Transcriber(), MfccDtw(lessons), HacNmf(lessons)
    times = defaultdict(list)
    for wave in progress(waves, "Speed"):
        contenders: dict[str, Callable[[], object]] = {
            "faster-whisper base": partial(transcribe, wave, "en"),
            "Own Words, 200 lessons": partial(listen, small, to_samples(wave)),
            "Own Words, 2,000 lessons": partial(listen, large, to_samples(wave)),
            "MFCC + DTW, 200 lessons": partial(dtw.guess, wave),
            "HAC + NMF, 200 lessons": partial(nmf.guesses, [wave]),
        }
        for name, work in contenders.items():
            times[name].append(_milliseconds(work))
    whisper, ours, more, *_ = (median(found) for found in times.values())
    targets = {
        "Own Words, 200 lessons": [at_least(whisper / ours, 12, unit=" times")],
        "Own Words, 2,000 lessons": [at_most(more, round(2 * ours), unit=" ms")],
    }
    table = Table(
        ["Samples to decision", "Median", "Longest", "Faster than faster-whisper"]
    )
    for name, found in times.items():
        cells = (
            f"{median(found):.0f} ms",
            f"{max(found):.0f} ms",
            f"{whisper / median(found):.1f} times",
        )
        table.add(name, *cells, targets=targets.get(name, []))
    waits = Table(["After a new lesson", "Longest that a command can wait"])
    waits.add("2,000 lessons", f"{_longest_wait(large):.0f} ms")
    return [table, waits, _memory(small, [to_samples(wave) for wave in waves[:5]])]
