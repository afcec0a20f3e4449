"""Commands with no lesson, through both doors, on synthesised speech."""

import pytest
from homeassistant.components import assist_pipeline
from homeassistant.components import intent as timers
from homeassistant.helpers import entity_registry as er

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.engine.names.reader import NameReader
from custom_components.own_words.teaching.objection import ObjectionError
from scripts.devtools.demo.demo_house.devices import Fan
from scripts.devtools.voices import espeak
from tests.harness.door import Door
from tests.harness.speech import clip
from tests.home.named.conftest import Lock
from tests.home.named.test_fallback import UsualEars
from tests.home.named.test_runner import add_trigger
from tests.teaching.words import CEILING, FAN, KETTLE, LAMP, READING, given, teach, word

UNKNOWN = "I don't know that yet. Show me."
DESK_LAMP_ON = "turn_on_the_desk_lamp"


def plain_yes():
    return clip("yes", 1)


def rename(door, entity_id, name):
    er.async_get(door.hass).async_update_entity(entity_id, name=name)
    return door.house.wait(1)


@pytest.fixture
def decodings(monkeypatch):
    done, read = [], NameReader.read

    def counted(*arguments):
        done.append(arguments)
        return read(*arguments)

    monkeypatch.setattr(NameReader, "read", counted)
    return done


async def test_a_device_answers_to_its_name_and_then_to_its_new_name(door, house):
    turn = await door.say(clip(DESK_LAMP_ON, 1))
    assert (turn.transcript, house.state(LAMP)) == ("Turn on Desk lamp", "on")
    await house.switch_off_later(LAMP)

    await rename(door, LAMP, "Coffee machine")
    await door.say(clip(DESK_LAMP_ON, 1))
    assert house.state(LAMP) == "off"
    await door.say(espeak("Turn on the coffee machine."))
    assert house.state(LAMP) == "on"
    await house.wait(30)
    assert not door.profile.library.lessons


async def test_a_lesson_outranks_a_name_and_never_waits_for_it(door, house, decodings):
    door.profile.teach_next(door.profile.frame_for("on", FAN))
    await door.say(clip(DESK_LAMP_ON, 1))
    await door.say(clip(DESK_LAMP_ON, 2))
    assert (house.state(LAMP), house.state(FAN)) == ("off", "on")
    assert not decodings


async def test_the_decoder_is_left_alone_when_off_or_for_a_language_it_lacks(
    person, house, decodings
):
    await person.set_options(use_names=False)
    assert person.profile.person.names is None
    await person.say(clip(DESK_LAMP_ON, 1))
    assert (house.state(LAMP), decodings) == ("off", [])

    await person.set_options(use_names=True, language="ga")
    assert person.profile.person.names is None


async def test_profiles_share_one_decoder(person, house, model_folder, decodings):
    other = await Door(house, "entities").set_up(model_folder, "Other")
    await house.settle()
    for door in (person, other):
        await door.say(clip(DESK_LAMP_ON, 1))
    assert len({reader for reader, *_ in decodings}) == 1
    assert len(decodings) == 2


async def test_a_corrected_named_command_becomes_a_lesson(door, house):
    await door.say(clip(DESK_LAMP_ON, 1))
    await house.wall(LAMP, "turn_off")
    await house.wall(READING, "turn_on")
    await house.switch_off_later(READING)
    assert given(door) == ["turn on Reading light"]

    await door.say(clip(DESK_LAMP_ON, 2))
    assert (house.state(LAMP), house.state(READING)) == ("off", "on")


async def test_a_housemate_does_not_rebind_a_sure_named_command(door, house):
    await door.say(clip(DESK_LAMP_ON, 1))
    await house.wall(READING, "turn_on")
    await house.wait(5)
    assert (house.state(LAMP), given(door)) == ("on", [])


async def test_a_number_is_exact_and_its_slider_corrects_it(door, house):
    await door.say(espeak("Set the reading light brightness to twenty percent."))
    assert house.hass.states.get(READING).attributes["brightness"] == 51
    await house.dashboard(READING, "turn_on", brightness_pct=60)
    await house.wait(4)
    assert given(door) == ["set Reading light to 60%"]


async def test_sentences_run_as_intents_and_can_be_undone(door, house):
    started, satellite = [], er.async_get(house.hass).async_get(house.office.entity_id)
    timers.async_register_timer_handler(
        house.hass, satellite.device_id, lambda _, timer: started.append(timer)
    )
    await door.say(espeak("Set a timer for twelve minutes."))
    assert [timer.seconds for timer in started] == [720]
    house.hass.data["intent.timer"].cancel_timer(started[0].id)

    await teach(door, "other", "undo")
    turn = await door.say(espeak("Turn on the lights in the office."))
    assert turn.reply == "Turned on the lights"
    assert [house.state(one) for one in (LAMP, READING, CEILING)] == ["on", "on", "off"]
    assert (await door.say(word("other", 2))).reply == "Undone."
    assert (house.state(LAMP), house.state(READING)) == ("off", "off")


async def test_a_trigger_runs_once_and_a_switch_corrects_it(door, house):
    await add_trigger(
        house.hass,
        "it is time to read",
        {"action": "light.toggle", "target": {"entity_id": LAMP}},
        {"set_conversation_response": "Enjoy"},
    )
    await house.wait(1)
    turn = await door.say(espeak("It is time to read."))
    assert (turn.reply, house.state(LAMP)) == ("Enjoy", "on")

    await house.wall(LAMP, "turn_off")
    await house.wall(READING, "turn_on")
    await house.wait(4)
    assert given(door, Trust.AGAINST) == ["it is time to read"]
    assert given(door) == ["turn on Reading light"]


@pytest.mark.parametrize(
    "said", ["Please unlock the front door.", "It is time to read."]
)
async def test_a_lock_needs_permission_and_the_persons_own_yes(door, house, said):
    lock = await house.add(Lock("Front door"), area="Hall")
    unlock = {"action": "lock.unlock", "target": {"entity_id": lock}}
    await add_trigger(house.hass, "it is time to read", unlock)
    await house.wait(1)
    turn = await door.say(espeak(said))
    assert (turn.transcript, turn.failed) == ("(to be confirmed)", True)
    assert "missing" not in turn.reply

    await door.set_options(allowed=[lock])
    assert (await door.say(espeak(said))).transcript == "(to be confirmed)"
    assert (await door.say(plain_yes())).reply == "That needs your own word for yes."
    assert house.state(lock) == "locked"

    await teach(door, "yes", "yes", takes=(1, 2))
    await door.say(espeak(said))
    await door.say(word("yes", 3))
    assert house.state(lock) == "unlocked"


async def test_a_plain_yes_makes_a_lesson_until_their_own_is_taught(door, house):
    await rename(door, KETTLE, "Coffee machine")
    await house.wall(KETTLE, "turn_on")
    turn = await door.say(espeak("Turn off the coffee machine."))
    assert turn.reply == "Shall I turn off Coffee machine?"
    await door.say(plain_yes())
    assert (house.state(KETTLE), given(door)) == ("off", ["turn off Coffee machine"])

    await house.wait(30)
    await door.teach(word("lamp"), CEILING)
    await teach(door, "yes", "yes")
    assert "Did you mean" in (await door.say(word("lamp", 2))).reply
    await door.say(plain_yes())
    assert house.state(CEILING) == "off"


async def test_a_duplicate_is_settled_by_the_room_or_by_a_question(door, house):
    other = await house.add(Fan("Other"), area="Bedroom")
    await rename(door, other, "Fan")
    said = espeak("Please turn on the fan.")
    await door.say(said)
    assert (house.state(FAN), house.state(other)) == ("on", "off")
    await house.switch_off_later(FAN)

    turn = await door.say(said, at=house.kitchen)
    assert (house.state(FAN), house.state(other)) == ("off", "off")
    await door.say(plain_yes(), at=house.kitchen)
    offered = {"Did you mean turn on Fan in Office?": [True, False]}
    offered["Did you mean turn on Fan in Bedroom?"] = [False, True]
    assert [house.state(one) == "on" for one in (FAN, other)] == offered[turn.reply]
    # The same words must go on meaning each room's own.
    assert given(door) == []


async def test_a_switch_teaches_words_that_were_taken_for_a_name(door, house):
    await door.say(plain_yes())
    await house.wall(READING, "turn_on")
    await house.wait(60)
    assert "Did you mean" in (await door.say(clip("fan_on", 1))).reply
    await house.wall(LAMP, "turn_on")
    await house.wait(4)
    assert given(door) == ["turn on Desk lamp", "turn on Reading light"]


async def test_any_sentence_can_be_the_meaning_of_a_sound(door, house):
    await house.hass.services.async_call(
        "own_words",
        "teach",
        {"config_entry_id": door.entry.entry_id, "sentence": "Is the desk lamp on?"},
        blocking=True,
    )
    assert (await door.say(word("lamp"))).reply == "Learned: Is the Desk lamp on."
    await rename(door, LAMP, "Anglepoise")
    await door.set_options(use_names=False)
    assert (await door.say(word("lamp", 2))).reply == "No, off"

    door.profile.teach_next(await door.profile.async_frame_for_sentence("lights on"))
    await door.say(word("fan"))
    await door.say(word("fan", 2), at=house.kitchen)
    assert (house.state(LAMP), house.state(CEILING)) == ("off", "on")
    assert await door.profile.async_forget_sentence("Lights on!") == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("purple monday", "does not understand"),
        ("{{ 1 + 1 }}", "does not understand"),
        ("unlock the front door", "risky"),
        (" ", "1 to 200"),
        ("a" * 201, "1 to 200"),
    ],
)
async def test_a_sentence_that_cannot_be_taught_says_why(person, house, text, reason):
    await house.add(Lock("Front door"), area="Hall")
    with pytest.raises(ObjectionError, match=reason):
        await person.profile.async_frame_for_sentence(text)


async def test_the_fallback_gets_only_what_we_reject_and_a_switch_still_teaches(
    door, house
):
    ears = UsualEars()
    await house.add(ears, expose=False)
    store = (
        await assist_pipeline.async_setup_pipeline_store(house.hass)
    ).pipeline_store
    settings = door.pipeline.to_json() | {
        "name": "Usual",
        "stt_engine": ears.entity_id,
        "conversation_engine": "conversation.home_assistant",
        "conversation_language": "en",
    }
    del settings["id"]
    usual = await store.async_create_item(settings)
    assert (await door.say(word("other"))).reply == UNKNOWN
    await door.set_options(fallback=usual.id)
    await door.say(clip(DESK_LAMP_ON, 1))
    assert ears.audio is None

    for number in (1, 2, 3):
        assert (await door.say(word("fan", number))).reply == "Turned on the switch"
    await house.wait(4)
    assert (house.state(KETTLE), given(door)) == ("on", [])
    await house.wall(FAN, "turn_on")
    await house.wait(4)
    assert set(given(door)) == {"turn on Fan"}

    ears.text = "purple monday"
    assert (await door.say(word("other"))).reply == UNKNOWN
