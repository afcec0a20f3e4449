"""The event entity, sensors and switch, and the logbook and diagnostics beside them."""

import json

from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.own_words import logbook
from custom_components.own_words.diagnostics import async_get_config_entry_diagnostics
from tests.harness.speech import clip

LAMP = "light.desk_lamp"
LEARNING = "switch.own_words_tester_learning"


async def test_events_and_logbook_lines_tell_what_happened(door, hass):
    changes = async_capture_events(hass, "state_changed")
    activity = async_capture_events(hass, "own_words_activity")

    await door.teach(clip("let_me_see", 1), LAMP)
    await door.say(clip("let_me_see", 1))

    events = [
        change.data["new_state"].attributes
        for change in changes
        if change.data["entity_id"] == "event.own_words_tester_activity"
    ]
    assert [e["event_type"] for e in events][:4] == [
        "heard",
        "learned",
        "heard",
        "acted",
    ]
    assert [events[0]["understood"], events[2]["understood"]] == [False, True]
    assert (events[3]["action"], events[3]["targets"]) == ("on", [LAMP])
    assert events[3]["satellite_id"] == door.house.office.entity_id

    describers = {}
    logbook.async_describe_events(
        hass, lambda _, kind, how: describers.update({kind: how})
    )
    assert [describers[e.event_type](e)["message"] for e in activity] == [
        'learned "turn on Desk lamp"',
        'carried out "turn on Desk lamp"',
    ]


async def test_the_sensors_count_what_was_taught(person, house):
    sensors = ("sensor.own_words_tester_commands", "sensor.own_words_tester_lessons")
    assert [house.state(sensor) for sensor in sensors] == ["0", "0"]

    await person.teach(clip("let_me_see", 1), LAMP)
    await person.teach(clip("time_to_read", 1), LAMP)

    assert [house.state(sensor) for sensor in sensors] == ["1", "2"]


async def test_the_pause_outlasts_a_restart_and_stops_lessons(person, house):
    await house.dashboard(LEARNING, "turn_off")
    await person.restart()
    assert house.state(LEARNING) == "off"

    await person.teach(clip("let_me_see", 1), LAMP)
    assert not person.profile.library.lessons

    await house.dashboard(LEARNING, "turn_on")
    await person.teach(clip("let_me_see", 1), LAMP)
    assert len(person.profile.library.lessons) == 1


async def test_diagnostics_name_nobody_and_nothing(person, house, hass):
    await person.teach(clip("let_me_see", 1), LAMP)
    await person.set_options(
        essential=["switch.kettle"],
        ignored_users=[house.user.id],
        carer_action=[{"action": "notify.carers_phone"}],
    )

    report = await async_get_config_entry_diagnostics(hass, person.entry)

    assert report["lessons"]["by_action"] == {"on": 1}
    text = json.dumps(report).lower()
    for private in ("tester", "lamp", "kettle", "office", "phone", house.user.id, "/"):
        assert private not in text
