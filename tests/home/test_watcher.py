"""Only people teach."""

from datetime import timedelta

import pytest
from homeassistant.core import Context, CoreState
from homeassistant.exceptions import Unauthorized
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import (
    async_fire_time_changed,
    async_mock_service,
)

LAMP = "light.bed_light"
LAMP_ON = {"action": "light.turn_on", "target": {"entity_id": LAMP}}
BLIND = {"supported_features": 15}


async def automate(bench, trigger, *actions):
    await bench.demo("light")
    await bench.set_up("automation", {"triggers": trigger, "actions": list(actions)})


async def test_a_wall_switch_counts(bench):
    bench.report("light.hall", "off")
    bench.report("light.hall", "on", brightness=255, color_mode="brightness")
    assert bench.shown() == ["turn on hall"]
    bench.report("light.hall", "on", brightness=51, color_mode="brightness")
    assert bench.changes[0].before == "100"
    assert bench.shown() == ["set hall to 20%"]


async def test_restarts_reconnections_and_private_devices_do_not(bench):
    bench.report("light.hall", "unavailable")
    bench.report("light.hall", "off")
    bench.report("light.hall", "on")
    bench.skip(10)
    bench.hass.set_state(CoreState.starting)
    bench.report("light.hall", "off")
    bench.hass.set_state(CoreState.running)
    bench.expose("light.hall", exposed=False)
    bench.report("light.hall", "on")
    assert bench.shown() == []


@pytest.mark.parametrize(
    ("source", "device_class", "expected"),
    [
        ("event.remote", "button", ["turn on Bed Light"]),
        ("sensor.remote_action", None, ["turn on Bed Light"]),
        ("event.remote_action", None, ["turn on Bed Light"]),
        ("event.backup", None, []),
        ("event.hall", "motion", []),
        ("event.door", "doorbell", []),
        ("binary_sensor.hall", "motion", []),
    ],
)
async def test_an_automation_counts_only_for_a_button(
    bench, source, device_class, expected
):
    bench.report(source, "0", device_class=device_class)
    await automate(bench, {"trigger": "state", "entity_id": source}, LAMP_ON)
    bench.report(source, "1", device_class=device_class)
    await bench.hass.async_block_till_done()
    assert bench.hass.states.get(LAMP).state == "on"
    assert bench.shown() == expected


async def test_a_timer_does_not_count(bench):
    await automate(bench, {"trigger": "time_pattern", "minutes": "/1"}, LAMP_ON)
    async_fire_time_changed(bench.hass, dt_util.utcnow() + timedelta(seconds=61))
    await bench.hass.async_block_till_done()
    assert bench.hass.states.get(LAMP).state == "on"
    assert bench.shown() == []
    await bench.call("automation.turn_off", entity_id="all")


@pytest.mark.parametrize(
    ("source", "delay", "expected"),
    [
        ("mqtt topic zigbee2mqtt/Remote/action", 0, ["turn on Bed Light"]),
        ("event 'zha_event'", 0, ["turn on Bed Light"]),
        ("event 'zha_event'", 60, []),
        ("mqtt topic zigbee2mqtt/Hall sensor", 0, []),
        ("webhook", 0, []),
    ],
)
async def test_triggers_with_no_parent_are_told_apart(bench, source, delay, expected):
    await bench.demo("light")
    context = Context()
    bench.hass.bus.async_fire(
        "automation_triggered", {"source": source}, context=context
    )
    bench.skip(delay)
    await bench.call("light.turn_on", entity_id=LAMP, context=context)
    assert bench.shown() == expected


async def test_programs_do_not_count_but_homekit_does(bench):
    await bench.demo("light")
    bench.programs.add(bench.user_id)
    await bench.call("light.toggle", entity_id=LAMP)
    await bench.call("light.toggle", entity_id=LAMP, context=Context())
    assert bench.shown() == []
    context = Context()
    bench.hass.bus.async_fire("homekit_state_change", context=context)
    await bench.call("light.toggle", entity_id=LAMP, context=context)
    assert bench.shown() == ["turn on Bed Light"]


async def test_a_call_that_is_not_permitted_does_not_count(bench, hass_read_only_user):
    await bench.demo("light", "remote")
    for action, data in (
        ("light.turn_on", {"entity_id": LAMP}),
        ("remote.send_command", {"entity_id": "remote.remote_one", "command": "1"}),
    ):
        with pytest.raises(Unauthorized):
            await bench.call(action, context=Context(hass_read_only_user.id), **data)
    await bench.hass.async_block_till_done()
    assert bench.shown() == []


async def test_a_wall_switch_that_carries_our_context_is_still_a_person(bench):
    await bench.demo("light")
    context = Context(bench.user_id)
    await bench.perform(bench.frame("on", LAMP), context=context)
    assert bench.shown() == []
    bench.report(LAMP, "off", context=context, friendly_name="Bed Light")
    assert bench.shown() == ["turn off Bed Light"]


async def test_a_slow_device_that_obeys_an_automation_is_not_a_person(bench):
    bench.report("cover.blind", "closed", current_position=0, **BLIND)
    bench.report("light.cloud", "off")
    for action, entity_id in (
        ("cover.open_cover", "cover.blind"),
        ("light.turn_on", "light.cloud"),
    ):
        async_mock_service(bench.hass, *action.split("."))
        await bench.call(action, entity_id=entity_id, context=Context(parent_id="x"))
    bench.skip(10)
    bench.report("light.cloud", "on")
    for state, position in (("opening", 20), ("open", 60), ("open", 100)):
        bench.report("cover.blind", state, current_position=position, **BLIND)
        bench.skip(20)
    assert bench.shown() == []
    bench.report("cover.blind", "closing", current_position=100, **BLIND)
    bench.report("cover.blind", "open", current_position=40, **BLIND)
    assert bench.shown() == ["open blind to 40%"]


async def test_a_fade_that_an_automation_began_is_not_a_person(bench):
    lit = {"color_mode": "brightness"}
    bench.report("light.dawn", "on", brightness=3, **lit)
    async_mock_service(bench.hass, "light", "turn_on")
    await bench.call(
        "light.turn_on",
        entity_id="light.dawn",
        brightness=255,
        transition=600,
        context=Context(),
    )
    for brightness in range(15, 256, 40):
        bench.skip(80)
        bench.report("light.dawn", "on", brightness=brightness, **lit)
    assert bench.shown() == []


async def test_a_group_stands_for_its_members_only_if_all_of_them_changed(bench):
    for light in ("light.left", "light.right"):
        bench.report(light, "off", supported_color_modes=["onoff"])
    await bench.group("light", "Both", ["light.left", "light.right"])

    async def flip(state, *lights):
        for light in lights:
            bench.report(light, state, supported_color_modes=["onoff"])
        await bench.hass.async_block_till_done()
        return bench.shown()

    assert await flip("on", "light.left", "light.right") == ["turn on Both"]
    assert await flip("off", "light.left") == ["turn off left"]
    assert await flip("off", "light.right") == ["turn off right"]


async def test_a_television_gives_way_to_a_switch(bench):
    bench.report("light.hall", "off")
    bench.report("media_player.tv", "playing")
    bench.report("media_player.tv", "idle")
    assert bench.shown() == []
    bench.report("media_player.tv", "off")
    assert bench.changes[0].maybe_itself
    bench.report("light.hall", "on")
    assert bench.shown() == ["turn on hall"]


@pytest.mark.parametrize("junk", [None, 7, {"a": 1}, [None], "", "no such"])
async def test_a_malformed_call_is_passed_over(bench, junk, caplog):
    await bench.demo("light")
    for key in ("entity_id", "area_id", "brightness_pct", "hs_color", "transition"):
        data = {"entity_id": LAMP, key: junk}
        bench.hass.bus.async_fire(
            "call_service",
            {"domain": "light", "service": "turn_on", "service_data": data},
            context=Context(bench.user_id),
        )
    assert bench.shown() == []
    assert "Traceback" not in caplog.text
