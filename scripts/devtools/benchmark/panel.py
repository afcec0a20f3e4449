"""From a press in Chromium to its result on the page."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable
from statistics import median

from playwright.async_api import Page

from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.teaching.store import to_wav

from ..demo.browser import open_panel
from .bench import Bench
from .live import DEVICES, Live, Speech, live_instance
from .report import Table, at_most

_SIZES = (30, 2000)
_REPEATS = 3
_QUICK_SECONDS = 1
_LONG_JOBS = ("Measure every lesson's reliability", "Export", "Erase", "Import")


class _Visit:
    """A carer who goes through every view."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._panel = page.locator("own-words-panel")
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def browse(self, take: bytes) -> None:
        await self._time("Open Commands", self._go("Commands"), "Reliability is")
        began = time.perf_counter()
        await self._panel.get_by_text("Measuring…").wait_for(state="hidden", timeout=0)
        self.seconds[_LONG_JOBS[0]].append(time.perf_counter() - began)
        await self._panel.get_by_role("searchbox").fill("turn on desk")
        lessons = self._press("lessons: Turn on Desk lamp")
        await self._time("Open a command's lessons", lessons, "Back to all")
        await self._time("Delete a lesson", self._press("Delete"), "is deleted")
        await self._time("Undo that", self._press("Undo"), "back as it was")
        await self._time("Open Heard", self._go("Heard"), "Heard lately")
        await self._go("Practice")
        await self._time("Recognise an upload", self._upload(take), "Nearest guesses")
        await self._time("Open Teach", self._go("Teach"), "A word for the")
        await self._press("Desk lamp")
        await self._press("Turn on Desk lamp")
        await self._time("Teach from an upload", self._upload(take), "Saved")

    async def move(self) -> None:
        await self._go("Your data")
        async with self._page.expect_download() as download:
            await self._time("Export", self._press("Export lessons"), "your downloads")
        archive = await (await download.value).path()
        await self._press("Erase everything")
        await self._time("Erase", self._press("Yes, erase"), "is erased")
        await self._panel.locator("input[type=file]").set_input_files(archive)
        await self._time("Import", self._press("Import"), "were added")

    async def _time(self, what: str, press: Awaitable[None], result: str) -> None:
        began = time.perf_counter()
        await press
        # Playwright's own waits look ever less often.
        while not await self._panel.get_by_text(result).count():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        self.seconds[what].append(time.perf_counter() - began)

    def _go(self, tab: str) -> Awaitable[None]:
        return self._panel.get_by_role("link", name=tab).click()

    def _press(self, name: str) -> Awaitable[None]:
        return self._panel.get_by_role("button", name=name).first.click()

    def _upload(self, take: bytes) -> Awaitable[None]:
        return self._panel.locator("input[type=file]").set_input_files(
            {"name": "take.wav", "mimeType": "audio/wav", "buffer": take}
        )


async def _visit(live: Live, speech: Speech, size: int) -> dict[str, list[float]]:
    speaker, frames = speech.speakers[0], await live.commands("on")
    own = speech.lessons(speaker, frames)
    dimming = [
        Frame(frames[light], action="brightness", value=str(percent))
        for percent in range(1, 101)
        for light in DEVICES[:3]
    ]
    await live.store(speech.filler(dimming, size - len(own)) + own)
    await live.probe("reload")
    await live.probe("until_idle")
    async with open_panel(live.demo) as page:
        visit = _Visit(page)
        for number in range(4, 4 + _REPEATS):
            await visit.browse(to_wav(speech.take(speaker, DEVICES[0], number)))
        await visit.move()
    return visit.seconds


async def _measure(speech: Speech) -> list[dict[str, list[float]]]:
    async with live_instance() as live:
        return [await _visit(live, speech, size) for size in _SIZES]


def run(bench: Bench) -> list[Table]:
    """Time each thing that a carer does, with few lessons and with many."""
    small, large = asyncio.run(_measure(Speech(bench)))
    table = Table(["In the panel", *(f"{size:,} lessons" for size in _SIZES)])
    for what in small:
        few, many = median(small[what]), median(large[what])
        quick = [] if what in _LONG_JOBS else [at_most(many, _QUICK_SECONDS, unit=" s")]
        table.add(what, f"{few:.2f} s", f"{many:.2f} s", targets=quick)
    return [table]
