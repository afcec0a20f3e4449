"""Somebody at the panel, with a pointer or with a keyboard alone."""

import soundfile
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from scripts.devtools.demo.browser import microphone_file
from scripts.devtools.demo.client import eventually
from scripts.devtools.demo.speech import RATE, clip

PATIENCE_MS = 60_000
PHONE, DESKTOP = {"width": 320, "height": 700}, {"width": 1280, "height": 800}

_MOST_TABS = 80
_IS_FOCUSED = "node => node.getRootNode().activeElement === node"
_MISFITS = """({ shadowRoot }) =>
    [...shadowRoot.querySelectorAll("a, button, input, select")]
    .filter((node) => {
        const { width, height, right } = node.getBoundingClientRect();
        return !node.hidden && (width < 48 || height < 48 || right > innerWidth);
    })
    .map((node) => node.outerHTML)"""


class Carer:
    def __init__(self, demo, page, satellite):
        self.demo = demo
        self.page = page
        self.satellite = satellite
        self.panel = page.locator("own-words-panel")
        self.has_pointer = True

    def control(self, name, role="button"):
        return self.panel.get_by_role(role, name=name, exact=True).first

    async def press(self, name, role="button"):
        control = self.control(name, role)
        if self.has_pointer:
            await control.click()
            return
        await control.wait_for()
        for _ in range(_MOST_TABS):
            if await control.evaluate(_IS_FOCUSED):
                await self.page.keyboard.press("Enter")
                return
            await self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    async def go(self, tab):
        await self.press(tab, "link")
        await expect(self.control(tab, "link")).to_have_attribute(
            "aria-current", "page"
        )

    async def see(self, text):
        await expect(self.panel).to_contain_text(text, timeout=PATIENCE_MS)

    async def record(self, phrase, take, button="Record"):
        soundfile.write(microphone_file(self.demo), clip(phrase, take), RATE)
        await self.press(button)

    async def choose_file(self, button, path):
        async with self.page.expect_file_chooser() as chooser:
            await self.press(button)
        await (await chooser.value).set_files(path)

    async def say(self, phrase, take):
        """The person speaks at the satellite."""
        await self.demo.client.until_state("assist_satellite", "idle")
        return await self.satellite.say(clip(phrase, take))

    async def state(self, entity_id):
        return (await self.demo.client.state(entity_id))["state"]

    async def until_lessons(self, count):
        async def has_them():
            (profile,) = await self.demo.client.command("own_words/profiles")
            return (profile["lessons"], profile["waiting"]) == (count, 0)

        await eventually(f"{count} lessons", has_them)

    async def audit(self):
        """Check this view at both widths, in both themes."""
        for size, theme in ((PHONE, "dark"), (DESKTOP, "light")):
            await self.page.set_viewport_size(size)
            await self.page.emulate_media(color_scheme=theme)
            await self.page.wait_for_timeout(400)
            panel = {"fromShadowDom": ["home-assistant", "home-assistant-main"]}
            panel["fromShadowDom"].append("own-words-panel")
            rules = {"rules": {"target-size": {"enabled": True}}}
            report = await Axe().run(self.page, context=panel, options=rules)
            assert report.response["passes"]
            assert not report.violations_count, report.generate_report()
            assert await self.panel.evaluate(_MISFITS) == []
