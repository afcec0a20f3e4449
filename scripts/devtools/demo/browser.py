"""The demo's panel in Chromium, with a file as its microphone."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Page, async_playwright

from .demo import Demo

_PATIENCE_MS = 60_000


def microphone_file(demo: Demo) -> Path:
    """Return the WAV file that is played each time the page opens the microphone."""
    return demo.instance.folder / "microphone.wav"


@asynccontextmanager
async def open_panel(demo: Demo) -> AsyncIterator[Page]:
    """Log in as a person would, and wait for the panel."""
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone_file(demo)}%noloop",
    ]
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags
        ) as browser,
    ):
        page = await browser.new_page(locale="en-GB", service_workers="block")
        page.set_default_timeout(_PATIENCE_MS)
        await page.goto(f"{demo.instance.url}/own-words")
        for name, text in zip(("username", "password"), demo.client.login, strict=True):
            await page.locator(f"input[name={name}]").first.fill(text)
        await page.keyboard.press("Enter")
        await page.get_by_role("heading", name="A device").wait_for()
        yield page
