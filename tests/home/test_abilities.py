"""Each kind of device: from a dashboard's call to a frame, to our call, and back."""

import asyncio

import pytest
from homeassistant.core import Context
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.own_words.home.actor import ActionError, Deed
from custom_components.own_words.home.change import net_changes

LIGHT = "light.ceiling_lights"
PLAYER = "media_player.walkman"

ROUND_TRIPS = {
    "light": [
        (LIGHT, "turn_off", {}, "turn off Ceiling Lights"),
        (LIGHT, "turn_on", {"brightness_pct": 0}, "turn off Ceiling Lights"),
        (LIGHT, "turn_on", {"brightness_step_pct": 20}, "set Ceiling Lights to 80%"),
        (LIGHT, "toggle", {}, "turn off Ceiling Lights"),
        (LIGHT, "turn_on", {"brightness_pct": 30}, "set Ceiling Lights to 30%"),
        (LIGHT, "turn_on", {"brightness": 51}, "set Ceiling Lights to 20%"),
        (LIGHT, "turn_on", {"color_name": "blue"}, "make Ceiling Lights blue"),
        (
            LIGHT,
            "turn_on",
            {"color_temp_kelvin": 4000},
            "set Ceiling Lights to 4000 kelvin",
        ),
    ],
    "switch": [("switch.ac", "turn_on", {}, "turn on AC")],
    "fan": [
        (
            "fan.living_room_fan",
            "set_percentage",
            {"percentage": 66},
            "set Living Room Fan to 66%",
        ),
    ],
    "cover": [("cover.kitchen_window", "open_cover", {}, "open Kitchen Window")],
    "climate": [
        (
            "climate.hvac",
            "set_temperature",
            {"temperature": 19.5},
            "set Hvac to 19.5 degrees",
        ),
        ("climate.hvac", "set_hvac_mode", {"hvac_mode": "heat"}, "set Hvac to heat"),
        ("climate.hvac", "set_hvac_mode", {"hvac_mode": "off"}, "set Hvac to off"),
    ],
    "media_player": [
        (PLAYER, "media_play_pause", {}, "pause Walkman"),
        (
            PLAYER,
            "volume_set",
            {"volume_level": 0.35},
            "set the volume of Walkman to 35%",
        ),
        (PLAYER, "volume_down", {}, "make Walkman quieter"),
        (PLAYER, "volume_mute", {"is_volume_muted": True}, "mute Walkman"),
        (
            "media_player.lounge_room",
            "select_source",
            {"source": "youtube"},
            "switch Lounge room to youtube",
        ),
    ],
    "humidifier": [
        (
            "humidifier.humidifier",
            "set_humidity",
            {"humidity": 50},
            "set Humidifier to 50%",
        ),
    ],
    "select": [
        ("select.speed", "select_next", {}, "set Speed to ludicrous_speed"),
        (
            "select.speed",
            "select_option",
            {"option": "light_speed"},
            "set Speed to light_speed",
        ),
    ],
    "number": [("number.pwm_1", "set_value", {"value": 0.25}, "set PWM 1 to 0.25")],
}


def snapshot(hass, entity_id):
    state = hass.states.get(entity_id)
    kept = (
        "brightness",
        "hs_color",
        "percentage",
        "temperature",
        "humidity",
        "volume_level",
        "is_volume_muted",
        "source",
    )
    return state.state, {key: state.attributes.get(key) or None for key in kept}


@pytest.mark.parametrize("domain", ROUND_TRIPS)
async def test_a_manual_change_is_read_repeated_and_undone(bench, domain):
    hass = bench.hass
    await bench.demo(domain)
    if domain == "light":
        await bench.call("light.turn_on", entity_id=LIGHT, brightness=153)
        bench.changes.clear()
    for entity_id, service, data, words in ROUND_TRIPS[domain]:
        earlier, before = hass.states.get(entity_id), snapshot(hass, entity_id)
        await bench.call(f"{domain}.{service}", entity_id=entity_id, **data)
        [change] = net_changes(bench.changes)
        assert bench.shown() == [words]
        after = snapshot(hass, entity_id)
        assert after != before

        deed = Deed(change.frame, change.entity_ids, earlier=(earlier,))
        await bench.actor.async_undo(deed, Context())
        deed = await bench.perform(change.frame, confirmed=True)
        assert deed.changed
        assert snapshot(hass, entity_id) == after
        await bench.actor.async_undo(deed, Context())
        assert snapshot(hass, entity_id) == before
        assert bench.shown() == []


async def test_a_light_undone_to_off_keeps_its_old_brightness_for_next_time(bench):
    await bench.demo("light")
    await bench.call("light.turn_on", entity_id=LIGHT, brightness=51)
    await bench.call("light.turn_off", entity_id=LIGHT)
    deed = await bench.perform(bench.frame("brightness", LIGHT, "100"))
    await bench.actor.async_undo(deed, Context())
    assert bench.hass.states.get(LIGHT).state == "off"
    await bench.call("light.turn_on", entity_id=LIGHT)
    assert bench.hass.states.get(LIGHT).attributes["brightness"] == 51


async def test_steps_stay_within_the_limits(bench):
    await bench.demo("light")
    await bench.call("light.turn_on", entity_id=LIGHT, brightness_pct=30)
    levels = []
    for step in ("less", "less", "more"):
        await bench.perform(bench.frame("brightness", LIGHT, step))
        levels.append(
            round(bench.hass.states.get(LIGHT).attributes["brightness"] / 2.55)
        )
    assert levels == [10, 1, 21]


async def test_a_cover_is_stopped_and_undone_to_its_position(bench):
    cover = {"supported_features": 15, "current_position": 40}
    bench.report("cover.blind", "open", **cover)
    calls = {
        service: async_mock_service(bench.hass, "cover", service)
        for service in ("close_cover", "stop_cover", "set_cover_position")
    }
    deed = await bench.perform(bench.frame("close", "cover.blind"))
    bench.report("cover.blind", "closing", **cover)
    assert await bench.actor.async_halt(Context())
    await bench.actor.async_undo(deed, Context())
    assert [len(made) for made in calls.values()] == [1, 1, 1]
    assert calls["set_cover_position"][0].data["position"] == 40


async def test_a_call_that_lasts_the_whole_journey_is_not_waited_for(bench):
    arrived = asyncio.Event()

    async def travel(_call):
        bench.report("cover.bed", "opening", supported_features=15)
        await arrived.wait()

    bench.report("cover.bed", "closed", supported_features=15)
    bench.hass.services.async_register("cover", "open_cover", travel)
    assert (await bench.perform(bench.frame("open", "cover.bed"))).changed
    arrived.set()


async def test_a_vacuum_is_started_stopped_and_sent_home(bench):
    bench.report("vacuum.robot", "docked")
    calls = [
        async_mock_service(bench.hass, "vacuum", service)
        for service in ("start", "stop", "return_to_base")
    ]
    deed = await bench.perform(bench.frame("start", "vacuum.robot"))
    bench.report("vacuum.robot", "cleaning")
    assert await bench.actor.async_halt(Context())
    await bench.actor.async_undo(deed, Context())
    assert [len(made) for made in calls] == [1, 1, 1]


async def test_a_scene_a_group_and_an_area_are_one_frame_each(bench):
    hass = bench.hass
    await bench.demo("light")
    lights = [LIGHT, "light.kitchen_lights"]
    await bench.set_up(
        "scene", [{"name": "Night", "entities": dict.fromkeys(lights, "off")}]
    )
    await bench.group("light", "Both", lights)
    hall = ar.async_get(hass).async_create("Hall")
    for light in lights:
        device_id = er.async_get(hass).async_get(light).device_id
        dr.async_get(hass).async_update_device(device_id, area_id=hall.id)

    await bench.call("scene.turn_on", entity_id="scene.night")
    assert bench.shown() == ["activate Night"]
    await bench.call("light.turn_on", entity_id="light.both")
    assert bench.shown() == ["turn on Both"]
    await bench.call("light.turn_off", area_id=hall.id)
    [change] = bench.changes
    assert bench.shown() == ["turn off the lights in Hall"]

    await bench.call("light.turn_on", entity_id=lights)
    assert bench.shown() == ["turn on Ceiling Lights and Kitchen Lights"]
    for frame in (change.frame, bench.frame("activate", "scene.night")):
        deed = await bench.perform(frame)
        assert {hass.states.get(light).state for light in lights} == {"off"}
        await bench.actor.async_undo(deed, Context())
        assert {hass.states.get(light).state for light in lights} == {"on"}
    assert bench.shown() == []


async def test_a_script_keeps_its_fields_but_never_a_code(bench):
    await bench.demo("light")
    ran = async_mock_service(bench.hass, "test", "ran")
    script = {
        "fields": {"word": {"selector": {"text": {"type": "password"}}}},
        "sequence": [
            {"action": "light.toggle", "target": {"entity_id": LIGHT}},
            {"action": "test.ran", "data": {"minutes": "{{ minutes }}"}},
        ],
    }
    await bench.set_up("script", {"nap": script})
    await bench.call("script.nap", minutes=20, door_code="1234", word="sesame")
    [change] = bench.changes
    assert dict(change.frame) == {
        **bench.frame("run", "script.nap"),
        "field:minutes": "20",
    }
    deed = await bench.perform(change.frame)
    assert [call.data["minutes"] for call in ran] == [20, 20]
    with pytest.raises(ActionError, match="cannot_undo"):
        await bench.actor.async_undo(deed, Context())


async def test_things_that_leave_no_state_are_read_from_the_call(bench):
    await bench.demo("remote", "button", "media_player")
    await bench.call("button.press", entity_id="button.push")
    await bench.call("media_player.media_next_track", entity_id=PLAYER)
    await bench.call(
        "remote.send_command",
        entity_id="remote.remote_one",
        command=["1", "ok"],
        device="tv",
    )
    frames = [change.frame for change in bench.changes]
    assert bench.shown() == [
        "press Push",
        "skip forward on Walkman",
        "send 1, ok with Remote One, tv",
    ]
    sent = async_mock_service(bench.hass, "remote", "send_command")
    for frame in frames:
        await bench.perform(frame)
    assert sent[0].data == {
        "entity_id": "remote.remote_one",
        "command": ["1", "ok"],
        "device": "tv",
    }
    assert bench.shown() == []


async def test_what_cannot_be_done_is_never_reported_as_done(bench):
    bench.report("light.dead", "unavailable")
    bench.report("light.plain", "off", supported_color_modes=["onoff"])
    bench.report("light.private", "off")
    bench.expose("light.private", exposed=False)
    async_mock_service(bench.hass, "light", "turn_on", raise_exception=OSError())
    for frame, reply in (
        (bench.frame("on", "light.dead"), "unavailable"),
        (bench.frame("brightness", "light.plain", "50"), "unsupported"),
        (bench.frame("on", "light.private"), "gone"),
        (bench.frame("on", "light.plain"), "failed"),
    ):
        with pytest.raises(ActionError, match=reply):
            await bench.perform(frame)
