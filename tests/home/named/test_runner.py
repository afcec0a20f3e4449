import pytest
from homeassistant.components import intent as timers
from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.home.actor import ActionError
from custom_components.own_words.home.named.errand import async_resolve
from custom_components.own_words.home.named.runner import SentenceRunner
from custom_components.own_words.home.safety import Clearance, Guard
from custom_components.own_words.home.targets import key_of
from custom_components.own_words.teaching.exchange import Caller
from scripts.devtools.demo.demo_house.devices import Light

OFFICE_LIGHTS = {"light.desk_lamp", "light.reading_light"}


def sentence(text, **more):
    return Frame(action="sentence", text=text, **more)


@pytest.fixture
def allowed():
    return set()


@pytest.fixture
def claimed():
    return []


@pytest.fixture
def runner(house, allowed, claimed):
    guard = Guard(house.hass, (), allowed, (), lambda _key: False)
    return SentenceRunner(house.hass, "en", guard, lambda by, _ids: claimed.append(by))


@pytest.fixture
def caller(house):
    device_id = er.async_get(house.hass).async_get(house.office.entity_id).device_id
    return Caller(Context(user_id=house.user.id), house.office.entity_id, device_id)


@pytest.fixture
def run(runner, caller):
    return lambda frame, confirmed=False: runner.async_perform(
        frame, caller, confirmed=confirmed
    )


async def add_trigger(hass, command, *actions):
    trigger = {"trigger": "conversation", "command": command}
    config = {"automation": {"triggers": trigger, "actions": list(actions)}}
    assert await async_setup_component(hass, "automation", config)


@pytest.mark.parametrize(
    ("text", "intent", "entity_ids"),
    [
        ("turn on the lights", "HassTurnOn", OFFICE_LIGHTS),
        ("turn off the Kitchen lights", "HassTurnOff", {"light.ceiling_light"}),
        ("set Desk lamp brightness to 20%", "HassLightSet", {"light.desk_lamp"}),
        ("unlock the Front door", "HassTurnOff", {"lock.front_door"}),
        ("unlock the Front door in 5 minutes", "HassStartTimer", {"lock.front_door"}),
        ("is the Front door locked", "HassGetState", set()),
        ("set a timer for 5 minutes", "HassStartTimer", set()),
    ],
)
async def test_targets_are_known_before_anything_runs(
    house, front_door, text, intent, entity_ids
):
    errand = await async_resolve(house.hass, sentence(text), "en", "office")
    assert (errand.intent, errand.entity_ids) == (intent, entity_ids)
    assert house.state(front_door) == "locked"


async def test_a_sentence_runs_as_the_caller_and_can_be_undone(
    house, run, caller, claimed
):
    outcome = await run(sentence("turn on the lights"))
    assert outcome.speech == "Turned on the lights"
    for entity_id in OFFICE_LIGHTS:
        state = house.hass.states.get(entity_id)
        assert (state.state, state.context) == ("on", caller.context)
    assert house.state("light.ceiling_light") == "off"
    assert claimed == [caller.context]
    earlier = {state.entity_id: state.state for state in outcome.deed.earlier}
    assert earlier == dict.fromkeys(OFFICE_LIGHTS, "off")


async def test_a_question_is_answered(run):
    assert (await run(sentence("is the Desk lamp on"))).speech == "No, off"


async def test_a_timer_starts_on_the_satellite(house, run, caller):
    started = []
    timers.async_register_timer_handler(
        house.hass,
        caller.device_id,
        lambda _event, timer: started.append(timer.seconds),
    )
    await run(sentence("set a timer for 12 minutes"))
    assert started[0] == 720
    await run(sentence("cancel the timer"))


async def test_a_target_settles_a_duplicate_and_survives_a_rename(house, run):
    other = await house.add(Light("Other"), area="Kitchen")
    text = "set Desk lamp brightness to 20%"
    await run(sentence(text, target=key_of(house.hass, other), name="Desk lamp"))
    assert house.hass.states.get(other).attributes["brightness"] == 51
    assert house.state("light.desk_lamp") == "off"


async def test_a_lock_opens_only_when_allowed_and_confirmed(
    house, run, runner, front_door, allowed
):
    unlock = sentence("unlock the Front door")
    await runner.async_prepare([unlock], None)
    assert runner.clearance(unlock, None) is Clearance.FORBIDDEN
    with pytest.raises(ActionError, match="not_allowed"):
        await run(unlock, confirmed=True)
    allowed.add(front_door)
    with pytest.raises(ActionError, match="not_allowed"):
        await run(unlock)
    assert house.state(front_door) == "locked"
    await run(unlock, confirmed=True)
    assert house.state(front_door) == "unlocked"


async def test_a_sentence_is_free_only_once_it_is_resolved(runner):
    lights = sentence("turn on the lights")
    assert runner.clearance(lights, "office") is Clearance.NEEDS_YES
    await runner.async_prepare([Frame(action="yes"), lights], "office")
    assert runner.clearance(lights, "office") is Clearance.FREE
    assert runner.clearance(lights, "kitchen") is Clearance.NEEDS_YES


async def test_a_sentence_trigger_runs_and_replies(house, run):
    await add_trigger(
        house.hass,
        "[it is] time to read",
        {"action": "light.turn_on", "target": {"entity_id": "light.reading_light"}},
        {"set_conversation_response": "Enjoy"},
    )
    assert (await run(sentence("time to read"))).speech == "Enjoy"
    assert house.state("light.reading_light") == "on"


@pytest.mark.parametrize(
    "action",
    [
        {"action": "lock.unlock", "target": {"area_id": "hall"}},
        {"action": "script.open"},
    ],
)
async def test_a_trigger_that_reaches_a_lock_is_risky(house, run, front_door, action):
    unlock = {"action": "lock.unlock", "target": {"entity_id": front_door}}
    scripts = {"script": {"open": {"sequence": [unlock]}}}
    assert await async_setup_component(house.hass, "script", scripts)
    await add_trigger(house.hass, "let them in", action)
    with pytest.raises(ActionError, match="not_allowed"):
        await run(sentence("let them in"))
    assert house.state(front_door) == "locked"


async def test_a_sentence_about_something_that_is_gone_fails_plainly(run):
    with pytest.raises(ActionError, match="gone"):
        await run(sentence("is the Toaster on"))
