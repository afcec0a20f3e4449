import pytest

from custom_components.own_words.teaching import journal
from tests.harness.speech import clip
from tests.panel.client import RefusedError

LAMP = "light.desk_lamp"


async def entries(panel):
    return (await panel.ask("heard"))["entries"]


async def test_repeated_tries_are_one_entry_and_all_become_lessons(person, panel):
    frame = dict(person.profile.frame_for("on", LAMP))
    for number in (1, 2):
        await person.say(clip("let_me_see", number))
    (entry,) = await entries(panel)
    assert len(entry["recordings"]) == 2

    await panel.ask(
        "explain", heard_id=entry["id"], frame=frame, carry_out=True, confirmed=False
    )

    assert person.house.state(LAMP) == "on"
    assert [one.frame for one in person.profile.library.lessons.values()] == [frame] * 2


async def test_repeated_tries_outlast_one_off_wakes(person, panel, monkeypatch):
    monkeypatch.setattr(journal, "MOST_ENTRIES", 3)
    for number in (1, 2):
        await person.say(clip("let_me_see", number))

    for phrase in ("unrelated", "time_to_read", "hey_marigold"):
        await person.say(clip(phrase, 1))

    assert [len(one["recordings"]) for one in await entries(panel)] == [1, 1, 2]


async def test_a_recording_is_gone_after_a_day(person, panel):
    await person.say(clip("let_me_see", 1))
    (entry,) = await entries(panel)
    await panel.request("get", f"recording/{entry['recordings'][0]}")
    desk = person.hass.data["own_words_desks"][person.entry.entry_id]

    await person.house.wait(journal.KEPT_SECONDS + 1)

    assert desk.journal.entries == []


async def test_a_risky_meaning_is_refused_and_once_allowed_needs_a_yes(person, panel):
    frame = dict(person.profile.frame_for("on", "switch.kettle"))
    meant = {"frame": frame, "carry_out": True}
    await person.set_options(essential=[frame["target"]])
    await person.say(clip("let_me_see", 1))
    (entry,) = await entries(panel)
    with pytest.raises(RefusedError, match="risky"):
        await panel.ask("explain", heard_id=entry["id"], confirmed=True, **meant)

    await person.set_options(allowed=[frame["target"]])
    await person.say(clip("let_me_see", 1))
    (entry,) = await entries(panel)
    asked = await panel.ask("explain", heard_id=entry["id"], confirmed=False, **meant)
    assert (asked["needs_yes"], person.house.state("switch.kettle")) == (True, "off")

    await panel.ask("explain", heard_id=entry["id"], confirmed=True, **meant)
    assert person.house.state("switch.kettle") == "on"
