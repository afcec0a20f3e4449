"""Real Chromium against a real Home Assistant. The speech is synthesised."""

import zipfile

import soundfile
from playwright.async_api import expect

from scripts.devtools.demo.speech import RATE, clip

LAMP = "light.desk_lamp"
READING_LIGHT = "light.reading_light"


async def test_a_command_is_taught_and_practised_by_keyboard_alone(carer):
    carer.has_pointer = False
    await carer.audit()
    await carer.panel.get_by_role("textbox").press_sequentially("fly me to the moon\n")
    await carer.see('Assist does not understand "fly me to the moon".')
    await carer.press("Desk lamp")
    await carer.see("What should Desk lamp do?")
    await carer.audit()
    await carer.press("Turn on Desk lamp")
    await carer.see("Before")
    await expect(carer.panel).not_to_contain_text("turn on", ignore_case=True)

    await carer.record("let_me_see", 1)
    await expect(carer.panel.locator("meter")).not_to_have_js_property("value", 0)
    await carer.see("Saved, and it works now")
    await carer.record("let_me_see", 2, "Record another take")
    await carer.see("That is enough")
    await carer.press("Discard this take")
    await carer.press("Undo")
    await carer.see("That is enough")
    await carer.until_lessons(2)
    await carer.audit()

    await carer.go("Practice")
    await carer.record("let_me_see", 3)
    await carer.see("It understood: turn on Desk lamp")
    await carer.audit()
    assert await carer.state(LAMP) == "off"
    await carer.say("let_me_see", 4)
    assert await carer.state(LAMP) == "on"


async def test_a_mistake_is_corrected_from_heard(carer):
    await carer.go("Heard")
    await carer.see("Nothing yet")
    await carer.audit()
    await carer.say("time_to_read", 1)
    await carer.press("It meant…")
    await carer.see("What did it mean?")
    await carer.audit()
    await carer.press("Desk lamp")
    await carer.press("Turn on Desk lamp")
    await carer.see("Learned: turn on Desk lamp. Done.")
    await carer.demo.client.post("/api/events/demo_reset", {"entity_id": LAMP})

    await carer.say("time_to_read", 2)
    await carer.see("Did: turn on Desk lamp")
    await carer.press("Play")
    await carer.audit()
    await carer.press("It meant…")
    await carer.press("Reading light")
    await carer.press("Turn on Reading light")
    await carer.see("Learned: turn on Reading light")

    assert (await carer.state(LAMP), await carer.state(READING_LIGHT)) == ("off", "on")
    turn = await carer.say("time_to_read", 3)
    assert "Reading light" in turn.transcript + turn.reply
    assert await carer.state(LAMP) == "off"


async def test_a_profile_is_exported_erased_and_imported_onto_another_lamp(
    carer, tmp_path
):
    hostile = "<img src=x onerror=alert(1)>"
    recording, archive = tmp_path / "take.flac", tmp_path / "export.zip"
    soundfile.write(recording, clip("let_me_see", 1), RATE)
    await carer.press("Desk lamp")
    await carer.press("Turn on Desk lamp")
    await carer.choose_file("Upload a recording", recording)
    await carer.see("Saved")
    await carer.demo.client.command(
        "config/entity_registry/update", entity_id=LAMP, name=hostile
    )

    await carer.go("Commands")
    await carer.see(f"Turn on {hostile}")
    await carer.audit()
    await carer.press(f"1 lesson: Turn on {hostile}")
    await carer.press("Delete")
    await carer.until_lessons(0)
    await carer.press("Undo")
    await carer.see("back as it was")
    await carer.audit()
    assert await carer.panel.locator("img").count() == 0

    await carer.go("Your data")
    async with carer.page.expect_download() as download:
        await carer.press("Export lessons")
    await (await download.value).save_as(archive)
    assert len(zipfile.ZipFile(archive).namelist()) == 2
    await carer.press("Erase everything…")
    await carer.audit()
    await carer.press("Yes, erase")
    await carer.until_lessons(0)
    await carer.choose_file("Choose an archive", recording)
    await carer.see("That is not a zip file")
    await carer.choose_file("Choose an archive", archive)
    await carer.panel.get_by_role("combobox").select_option(label="Reading light")
    await carer.audit()
    await carer.press("Import")
    await carer.until_lessons(1)

    await carer.say("let_me_see", 2)
    assert (await carer.state(LAMP), await carer.state(READING_LIGHT)) == ("off", "on")


async def test_the_guided_start_can_be_left_and_resumed(carer):
    await carer.press("Start")
    await carer.press("Try it")
    await carer.see("and then speak")
    await carer.audit()
    await carer.say("turn_on_the_desk_lamp", 1)
    await carer.see("The satellite woke")
    assert await carer.state(LAMP) == "off"

    await carer.see("Agreeing")
    await carer.panel.get_by_role("combobox").select_option(index=1)
    await carer.press("Record")
    await carer.see("and then speak")
    await carer.say("yes", 1)
    await carer.see("Saved")
    await carer.press("Stop for now")
    await carer.page.reload()

    await carer.press("Carry on")
    for title in ("Disagreeing", "Halting"):
        await carer.see(title)
        await carer.press("Skip this")
    await carer.see("Before")
    await carer.audit()


async def test_a_page_that_is_refused_the_microphone_offers_the_satellite(carer):
    # This is all that a browser changes for a page on plain HTTP.
    await carer.page.evaluate("delete Navigator.prototype.mediaDevices")

    await carer.go("Practice")

    await carer.see("only to pages on HTTPS")
    source = carer.panel.get_by_role("combobox")
    assert (await source.input_value()).startswith("assist_satellite.")
