"""From the last word to the service call, spoken live to a real Home Assistant."""

import asyncio
import math
import statistics
from collections import defaultdict

import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, Samples
from custom_components.own_words.engine.frame import Frame

from ..demo.client import Json
from .bench import Bench
from .live import DEVICES, Live, Speech, live_instance
from .microphone import speak
from .report import Table, at_most, share

SPEAKER_COUNT = 3
MANY_LESSONS = 2000
_TARGET_SECONDS = 0.5
_TEST_TAKE = 4
_WINDOW = SAMPLE_RATE // 100
_AUDIBLE = 10 ** (-25 / 10)


def last_word_seconds(samples: Samples) -> float:
    """Return the end of the last 10 ms within 25 dB of the loudest."""
    windows = samples[: len(samples) // _WINDOW * _WINDOW].reshape(-1, _WINDOW)
    power = np.square(windows, dtype=float).mean(axis=1)
    last = int(np.flatnonzero(power >= _AUDIBLE * power.max())[-1])
    return (last + 1) * _WINDOW / SAMPLE_RATE


async def _wait_for(live: Live, assistant: Json, take: Samples, device: str) -> float:
    """Return the wait for the right action, which is endless if none came."""
    outcome = await speak(live.client, assistant, take, is_live=True)
    await live.client.post("/api/events/demo_reset", {"entity_id": list(DEVICES)})
    if outcome.called is None or outcome.entity_id != device:
        return math.inf
    return outcome.called - outcome.began - last_word_seconds(take)


async def _measure(speech: Speech) -> dict[tuple[str, int], list[float]]:
    waits = defaultdict(list)
    async with live_instance() as live:
        assistants = {
            "entities": await live.demo.assistant(),
            "Wyoming": await live.demo.add_wyoming_assistant(),
        }
        # Or the second door would hear takes that the first had kept as uses.
        learning = await live.client.until_state("switch.own_words", "on")
        await live.client.post("/api/services/switch/turn_off", {"entity_id": learning})
        frames = await live.commands("on")
        dimming = [
            Frame(frames[light], action="brightness", value=str(percent))
            for percent in range(20, 101, 20)
            for light in DEVICES[:3]
        ]
        for speaker in speech.speakers[:SPEAKER_COUNT]:
            few = speech.lessons(speaker, frames)
            for lessons in (few, speech.filler(dimming, MANY_LESSONS - len(few)) + few):
                await live.store(lessons)
                await live.probe("reload")
                await live.demo.until_wyoming_is_ready()
                await live.probe("until_idle")
                for door, assistant in assistants.items():
                    for device in DEVICES:
                        take = speech.take(speaker, device, _TEST_TAKE)
                        wait = await _wait_for(live, assistant, take, device)
                        waits[door, len(lessons)].append(wait)
    return waits


def run(bench: Bench) -> list[Table]:
    """Time five commands, each taught three times, through both doors."""
    table = Table(("Through", "Lessons", "Acted rightly", "Median", "Slowest action"))
    for (door, count), waits in asyncio.run(_measure(Speech(bench))).items():
        acted = [wait for wait in waits if math.isfinite(wait)]
        median = statistics.median(waits)
        table.add(
            door,
            f"{count:,}",
            share(len(acted), len(waits)),
            f"{median:.2f} s",
            f"{max(acted, default=math.inf):.2f} s",
            targets=[at_most(median, _TARGET_SECONDS, "median", " s")],
        )
    return [table]
