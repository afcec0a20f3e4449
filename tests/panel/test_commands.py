import asyncio

from tests.harness.speech import clip
from tests.panel.client import as_file

LAMP, FAN = "light.desk_lamp", "fan.fan"


async def teach(panel, phrase, action, entity_id, *takes):
    frame = dict(panel.person.profile.frame_for(action, entity_id))
    results = [await panel.take(as_file(clip(phrase, take)), frame) for take in takes]
    return frame, [result["lesson_id"] for result in results]


async def measured(panel):
    while (summary := await panel.ask("commands"))["is_measuring"]:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    return summary


async def test_a_wrong_lesson_is_pointed_out_and_reassigning_it_can_be_undone(panel):
    lamp, _ = await teach(panel, "let_me_see", "on", LAMP, 1, 2, 3)
    fan, _ = await teach(panel, "time_to_read", "on", FAN, 1, 2, 3)
    _, (wrong,) = await teach(panel, "let_me_see", "on", FAN, 4)

    row = (await measured(panel))["commands"][1]
    assert (row["room"], row["recognised"], row["tried"]) == ("Office", 3, 4)
    assert (row["suspects"], row["confused"]) == (1, ["turn on Desk lamp"])
    first = (await panel.ask("lessons", frame=fan, page=0))["lessons"][0]
    assert (first["id"], first["sounds_like"]) == (wrong, "turn on Desk lamp")

    change = await panel.ask("reassign", lesson_id=wrong, frame=lamp)
    rows = (await measured(panel))["commands"]
    assert [(one["recognised"], one["suspects"]) for one in rows] == [(4, 0), (3, 0)]
    await panel.ask("undo", token=change["undo"])
    assert panel.person.profile.library.lessons[wrong].frame == fan


async def test_found_words_and_what_they_unlock_are_shown(panel):
    frame, _ = await teach(panel, "lamp_on", "on", LAMP, 1)
    await teach(panel, "lamp_off", "off", LAMP, 1)
    await teach(panel, "fan_on", "on", FAN, 1)

    assert (await measured(panel))["untaught"] == ["turn off Fan"]
    (lesson,) = (await panel.ask("lessons", frame=frame, page=0))["lessons"]
    assert lesson["words"]["target"][0] < lesson["words"]["action"][0]


async def test_the_week_counts_what_came_of_speaking(person, panel):
    await person.teach(clip("let_me_see", 1), LAMP)
    await person.say(clip("let_me_see", 2))
    await person.restart()

    weeks = (await panel.ask("commands"))["weeks"].values()

    assert [sum(week[key] for week in weeks) for key in ("missed", "understood")] == [
        1,
        1,
    ]
