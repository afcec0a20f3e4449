"""What Own Words costs a large and busy Home Assistant, and whether memory grows."""

import asyncio
import itertools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from custom_components.own_words.engine.frame import Frame

from ..demo.client import MissError
from ..demo.demo import PERSON
from ..model import model_folder
from .arabic import TEST_TAKES
from .bench import Bench
from .live import DEVICES, Live, Speech, live_instance
from .microphone import speak
from .report import Table, at_most

ENTITIES = 5000
LESSONS = 20_000
COMMANDS = 5000
RELOADS = 50
_PEOPLE = (PERSON, "Second", "Third", "Fourth", "Fifth")
_AT_ONCE = 4
_CHANGES_A_SECOND = 200
_SAMPLE_SECONDS = 8
_ADDED_ENTITIES = 200
_LONGEST_HOLD_MS = 50
_MOST_MS_A_CHANGE = 0.1
_MOST_GROWTH_MB = 30


def run(bench: Bench) -> list[Table]:
    """Measure a large house, and then a long life in a small one."""
    speech = Speech(bench)
    return [*asyncio.run(large_house(speech)), asyncio.run(long_life(speech))]


async def large_house(speech: Speech) -> list[Table]:
    """Time the event loop, with Own Words stopped and then with five people."""
    holds = Table(
        ("While", "Longest hold of the event loop", "Less garbage collection")
    )
    async with live_instance() as live:
        await _add_people(live, speech)

        @asynccontextmanager
        async def timing(what: str, *, is_ours: bool = True) -> AsyncIterator[None]:
            await live.probe("watch")
            yield
            whole, rest = (1000 * one for one in await live.probe("longest_holds"))
            target = at_most(whole, _LONGEST_HOLD_MS, unit=" ms")
            holds.add(
                what, f"{whole:.0f} ms", f"{rest:.0f} ms", targets=[target] * is_ours
            )

        await live.probe("churn", per_second=_CHANGES_A_SECOND)
        async with timing(
            "Own Words is stopped, and entities are added", is_ours=False
        ):
            await live.probe("add_entities", count=_ADDED_ENTITIES)
            await asyncio.sleep(_SAMPLE_SECONDS)
        alone = await live.probe("cost_of_a_change", seconds=_SAMPLE_SECONDS)
        async with timing(f"Five people start, one with {LESSONS:,} lessons"):
            ready_seconds = await live.probe("reload")
            await live.probe("until_idle")
        with_us = await live.probe("cost_of_a_change", seconds=_SAMPLE_SECONDS)
        async with timing(f"{_ADDED_ENTITIES} entities are added"):
            await live.probe("add_entities", count=_ADDED_ENTITIES)
            await asyncio.sleep(1)
            await live.probe("until_idle")
        async with timing("Four people speak at once"):
            await _speak_at_once(live, speech)
        megabytes, _objects = await live.probe("memory")

    added_ms = 1000 * (with_us - alone)
    costs = Table((f"With {ENTITIES:,} entities and 200 changes a second", "Figure"))
    costs.add(
        "Processor time for a change, without Own Words", f"{1000 * alone:.3f} ms"
    )
    costs.add(
        "What five people add to that",
        f"{added_ms:.3f} ms",
        targets=[at_most(added_ms, _MOST_MS_A_CHANGE, unit=" ms")],
    )
    costs.add("Until all five can listen", f"{ready_seconds:.1f} s")
    costs.add("Memory of the whole Home Assistant", f"{megabytes:,.0f} MB")
    return [holds, costs]


async def long_life(speech: Speech) -> Table:
    """Compare memory after the first fifth of some work with memory at its end."""
    table = Table(("Over", "Memory of Home Assistant", "Objects of Own Words"))
    speaker = speech.speakers[0]
    takes = itertools.cycle(
        [speech.take(speaker, one, number) for number in TEST_TAKES for one in DEVICES]
    )
    async with live_instance() as live:
        await live.store(speech.lessons(speaker, await live.commands("toggle")))
        await live.probe("reload")
        assistant, actions = await live.demo.assistant(), 0

        async def command() -> None:
            nonlocal actions
            outcome = await speak(live.client, assistant, next(takes), is_live=False)
            actions += outcome.called is not None

        async def reload() -> None:
            await live.probe("reload")
            await command()

        for name, count, work in (
            ("commands", COMMANDS, command),
            ("reloads", RELOADS, reload),
        ):
            readings = []
            for repeats in (count // 5, count - count // 5):
                for _ in range(repeats):
                    await work()
                await live.probe("until_idle")
                readings.append(await live.probe("memory"))
            (early, objects_early), (late, objects_late) = readings
            table.add(
                f"{count:,} {name}",
                f"{early:,.0f} MB, then {late:,.0f} MB",
                f"{objects_early:,}, then {objects_late:,}",
                targets=[at_most(late - early, _MOST_GROWTH_MB, "growth", " MB")],
            )
    if actions < COMMANDS / 2:
        raise MissError(f"Only {actions} of {COMMANDS} commands acted.")
    return table


async def _add_people(live: Live, speech: Speech) -> None:
    """Build the house and store everybody's lessons, and leave them all stopped."""
    for person in _PEOPLE[1:]:
        await live.demo.add_person(person, model_folder())
    await live.probe("unload")
    lights = await live.probe("add_entities", count=ENTITIES)
    others = [Frame(action=a, target=light) for light in lights for a in ("on", "off")]
    frames = await live.commands("toggle")
    for person, speaker in zip(_PEOPLE, speech.speakers, strict=False):
        own = speech.lessons(speaker, frames)
        filler = speech.filler(others, LESSONS - len(own)) if person == PERSON else []
        await live.store(filler + own, person)


async def _speak_at_once(live: Live, speech: Speech) -> None:
    assistants = [await live.demo.assistant(person) for person in _PEOPLE[:_AT_ONCE]]
    for number in TEST_TAKES:
        outcomes = await asyncio.gather(
            *(
                speak(live.client, one, speech.take(who, device, number), is_live=True)
                for one, who, device in zip(
                    assistants, speech.speakers, DEVICES, strict=False
                )
            )
        )
        if not any(outcome.called for outcome in outcomes):
            raise MissError("Nobody's command acted.")
