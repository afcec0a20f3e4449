import pytest
from homeassistant.core import Context
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.own_words.home.actor import ActionError
from custom_components.own_words.home.safety import Clearance


@pytest.mark.parametrize(
    ("entity_id", "action", "device_class"),
    [
        ("lock.door", "unlock", None),
        ("cover.car", "open", "garage"),
        ("cover.drive", "open", "gate"),
        ("valve.gas", "open", None),
        ("alarm_control_panel.house", "disarm", None),
        ("siren.hall", "on", None),
        ("switch.ventilator", "off", None),
    ],
)
async def test_a_risky_thing_needs_permission_and_then_a_yes(
    bench, entity_id, action, device_class
):
    bench.essential.add("switch.ventilator")
    bench.report(entity_id, "idle", device_class=device_class)
    frame = bench.frame(action, entity_id)
    with pytest.raises(ActionError, match="not_allowed"):
        await bench.perform(frame, confirmed=True)
    bench.allowed.add(entity_id)
    assert bench.actor.clearance(frame) is Clearance.NEEDS_YES
    with pytest.raises(ActionError, match="not_allowed"):
        await bench.perform(frame)
    bench.no_confirmation.add(entity_id)
    assert bench.actor.clearance(frame) is Clearance.FREE


async def test_no_group_scene_or_script_gets_round_the_check(bench):
    bench.essential.add("switch.ventilator")
    bench.report("switch.ventilator", "on")
    await bench.group("switch", "All", ["switch.ventilator"])
    await bench.set_up("scene", [{"name": "Night", "entities": {"switch.all": "off"}}])
    await bench.set_up(
        "script",
        {
            "inner": {"sequence": [{"scene": "scene.night"}]},
            "outer": {"sequence": [{"action": "script.inner"}]},
            "open": {
                "sequence": [
                    {"action": "switch.turn_off", "target": {"entity_id": "{{ it }}"}}
                ]
            },
        },
    )
    frames = [
        bench.frame("off", "switch.all"),
        bench.frame("activate", "scene.night"),
        bench.frame("run", "script.outer"),
        bench.frame("run", "script.open"),
    ]
    assert {bench.actor.clearance(frame) for frame in frames} == {Clearance.FORBIDDEN}
    bench.allowed.add("switch.ventilator")
    assert {bench.actor.clearance(frame) for frame in frames} == {Clearance.NEEDS_YES}


async def test_a_plug_that_was_never_taught_asks_before_it_goes_off(bench):
    bench.report("switch.plug", "on")
    off, on = (bench.frame(action, "switch.plug") for action in ("off", "on"))
    assert bench.actor.clearance(on) is Clearance.FREE
    assert bench.actor.clearance(off) is Clearance.NEEDS_YES
    bench.taught.add("switch.plug")
    assert bench.actor.clearance(off) is Clearance.FREE


async def test_undo_locks_but_never_unlocks(bench):
    bench.allowed.add("lock.door")
    bench.no_confirmation.add("lock.door")
    locks = async_mock_service(bench.hass, "lock", "lock")
    unlocks = async_mock_service(bench.hass, "lock", "unlock")

    bench.report("lock.door", "unlocked")
    deed = await bench.perform(bench.frame("lock", "lock.door"))
    bench.report("lock.door", "locked")
    with pytest.raises(ActionError, match="cannot_undo"):
        await bench.actor.async_undo(deed, Context())
    assert not unlocks

    deed = await bench.perform(bench.frame("unlock", "lock.door"))
    bench.report("lock.door", "unlocked")
    await bench.actor.async_undo(deed, Context())
    assert len(locks) == 2


async def test_a_code_is_no_part_of_a_frame(bench):
    async_mock_service(bench.hass, "lock", "unlock")
    bench.report("lock.door", "locked")
    await bench.call("lock.unlock", entity_id="lock.door", code="4711")
    bench.report("lock.door", "unlocked")
    assert [change.frame for change in bench.changes] == [
        bench.frame("unlock", "lock.door")
    ]
