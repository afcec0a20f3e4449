"""What the entities rely on Home Assistant's chat session for."""

import asyncio
from unittest.mock import patch

from homeassistant.components import conversation
from homeassistant.core import Context

from tests.harness.speech import clip

LAMP = "light.desk_lamp"


async def test_overlapping_runs_keep_their_own_satellite_and_utterance(person, house):
    profile, hear = person.profile, person.profile.async_hear
    heard = {}

    async def note(audio, satellite_id):
        heard[satellite_id] = await hear(audio, satellite_id)
        return heard[satellite_id]

    with (
        patch.object(profile, "async_hear", note),
        patch.object(profile, "async_respond", wraps=profile.async_respond) as respond,
    ):
        await asyncio.gather(
            person.say(clip("unrelated", 1)),
            person.say(clip("fan_on", 1), at=house.kitchen),
        )

    assert set(heard) == {house.office.entity_id, house.kitchen.entity_id}
    assert respond.call_count == 2
    for utterance, caller in (call.args for call in respond.call_args_list):
        assert heard[caller.satellite_id] is utterance


async def test_the_call_is_made_as_the_user_who_spoke(person, house, hass):
    await person.teach(clip("let_me_see", 1), LAMP)

    await person.say(clip("let_me_see", 1), context=Context(user_id=house.user.id))

    assert house.state(LAMP) == "on"
    assert hass.states.get(LAMP).context.user_id == house.user.id


async def speak_in_the_app(door, client, samples):
    """Stream as the phone app and the browser do: a user, and no satellite."""
    await client.send_json_auto_id(
        {
            "type": "assist_pipeline/run",
            "pipeline": door.pipeline.id,
            "start_stage": "stt",
            "end_stage": "intent",
            "input": {"sample_rate": 16000},
        }
    )
    assert (await client.receive_json())["success"]
    event = (await client.receive_json())["event"]
    handler = bytes([event["data"]["runner_data"]["stt_binary_handler_id"]])
    await client.send_bytes(handler + samples.tobytes())
    await client.send_bytes(handler)
    while event["type"] != "run-end":
        event = (await client.receive_json())["event"]
        assert event["type"] != "error"
    await door.house.settle()


async def test_the_phone_app_teaches_and_uses_a_command(door, house, hass_ws_client):
    client = await hass_ws_client(house.hass)
    await speak_in_the_app(door, client, clip("let_me_see", 1))
    await house.dashboard(LAMP, "turn_on")
    await house.wait(5)
    await house.hass.services.async_call(
        "light", "turn_off", {"entity_id": LAMP}, blocking=True
    )
    assert house.state(LAMP) == "off"

    await speak_in_the_app(door, client, clip("let_me_see", 2))

    assert house.state(LAMP) == "on"


async def test_typing_a_transcript_does_nothing(door, house, hass):
    await door.teach(clip("let_me_see", 1), LAMP)
    turn = await door.say(clip("let_me_see", 1))
    await house.switch_off_later(LAMP)

    result = await conversation.async_converse(
        hass, turn.transcript, None, Context(), "en", door.pipeline.conversation_engine
    )

    assert result.response.error_code is not None
    assert house.state(LAMP) == "off"
