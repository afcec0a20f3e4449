"""A plain Wyoming client at a profile's own port."""

import asyncio
import json
from contextlib import AsyncExitStack

import numpy as np
import pytest
from homeassistant.helpers import intent
from scipy.signal import resample_poly
from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.event import async_read_event
from wyoming.info import Describe, Info
from wyoming.intent import Intent, Recognize

from custom_components.own_words.provider import limits
from tests.harness.speech import clip
from tests.recordings import take

LAMP = "light.desk_lamp"


def connect(person):
    return AsyncTcpClient("127.0.0.1", person.entry.data["port"])


async def ask(client, message):
    await client.write_event(message.event())
    return await client.read_event()


async def transcribe(client, samples, rate=16000, channels=1):
    await client.write_event(AudioStart(rate, 2, channels).event())
    await client.write_event(AudioChunk(rate, 2, channels, samples.tobytes()).event())
    return Transcript.from_event(await ask(client, AudioStop())).text


async def recognise(person, samples, **audio_format):
    async with connect(person) as client:
        text = await transcribe(client, samples, **audio_format)
    async with connect(person) as client:
        result = Intent.from_event(await ask(client, Recognize(text)))
    return text, result.name, {entity.name: entity.value for entity in result.entities}


async def handle(hass, name, slots):
    values = {slot: {"value": value} for slot, value in slots.items()}
    return await intent.async_handle(hass, "test", name, values)


async def assert_still_serving(person):
    async with connect(person) as client:
        assert Info.is_type((await ask(client, Describe())).type)


@pytest.fixture
async def raw(person):
    reader, writer = await asyncio.open_connection(
        "127.0.0.1", person.entry.data["port"]
    )
    yield reader, writer
    writer.close()


async def test_it_describes_asr_with_its_own_end_pointing_and_intent(person):
    async with connect(person) as client:
        info = Info.from_event(await ask(client, Describe()))

    assert [program.requires_external_vad for program in info.asr] == [False]
    assert [program.installed for program in info.intent] == [True]


@pytest.mark.parametrize(("rate", "channels"), [(16000, 1), (48000, 2)])
async def test_a_recording_gives_its_intent_and_only_the_handler_acts(
    person, house, rate, channels
):
    await person.teach(take(1, "backward", 1), LAMP)
    mono = resample_poly(take(1, "backward", 2).astype(float), rate, 16000)
    samples = np.repeat(mono.clip(-32768, 32767).astype("<i2"), channels)

    text, name, slots = await recognise(person, samples, rate=rate, channels=channels)
    await house.settle()

    assert (name, slots["action"]) == ("OwnWordsCommand", "on")
    assert "desk lamp" in text.lower()
    assert slots["own_words_token"] not in text
    assert house.state(LAMP) == "off"

    await handle(house.hass, name, slots)
    assert house.state(LAMP) == "on"

    await house.wall(LAMP, "turn_off")
    again = await handle(house.hass, name, slots)
    assert again.response_type is intent.IntentResponseType.ERROR
    assert house.state(LAMP) == "off"


async def test_a_token_expires(person, house):
    await person.teach(clip("let_me_see", 1), LAMP)
    _text, name, slots = await recognise(person, clip("let_me_see", 1))
    assert name == "OwnWordsCommand"

    await house.wait(limits.CLAIM_SECONDS + 1)
    await handle(house.hass, name, slots)

    assert house.state(LAMP) == "off"


async def test_speech_at_the_port_alone_never_teaches(person, house):
    _text, name, slots = await recognise(person, clip("let_me_see", 1))
    assert (name, list(slots)) == ("OwnWordsNotUnderstood", ["own_words_token"])
    await house.wall(LAMP, "turn_on")
    await house.switch_off_later(LAMP)

    await person.say(clip("let_me_see", 1))

    assert house.state(LAMP) == "off"


async def test_twins_in_flight_teach_nothing(person, house):
    async with connect(person) as client:
        text = await transcribe(client, clip("let_me_see", 1))
        assert await transcribe(client, clip("unrelated", 1)) == text
        for _ in range(2):
            result = Intent.from_event(await ask(client, Recognize(text)))
            slots = {entity.name: entity.value for entity in result.entities}
            response = await handle(house.hass, result.name, slots)
            assert "again" in response.speech["plain"]["speech"]
    await house.wall(LAMP, "turn_on")
    await house.switch_off_later(LAMP)

    for phrase in ("let_me_see", "unrelated"):
        await person.say(clip(phrase, 1))
        assert house.state(LAMP) == "off"


async def test_text_that_was_never_heard_is_not_recognised(person):
    async with connect(person) as client:
        answer = await ask(client, Transcript("turn on Desk lamp"))

    assert answer.type == "not-recognized"


def line(**header):
    return json.dumps(header).encode() + b"\n"


def chunk_line(rate):
    return line(type="audio-chunk", data={"rate": rate, "width": 2, "channels": 1})


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (line(type="audio-chunk", payload_length=limits.PART_BYTES + 1), "too-large"),
        (line(type="describe", data_length=10**12), "too-large"),
        (b"x" * (limits.HEADER_BYTES + 1), "too-large"),
        (b"[1, 2]\n", "bad-event"),
        (line(data={}), "bad-event"),
        (line(type="describe", payload_length="many"), "bad-event"),
        (line(type="audio-chunk"), "bad-event"),
        (line(type="transcript", data=7), "bad-event"),
        (chunk_line(0), "bad-format"),
        (chunk_line(16000) + chunk_line(8000), "bad-format"),
        (line(type="audio-stop"), "no-audio"),
        (b"\xff\xfe not JSON\n", None),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_bad_input_gets_an_error_or_a_close(person, raw, sent, code):
    reader, writer = raw
    writer.write(sent)

    if code:
        assert (await async_read_event(reader)).data["code"] == code
    assert await reader.read() == b""
    await assert_still_serving(person)


async def test_a_client_that_half_closes_in_mid_event_is_closed(person, raw):
    reader, writer = raw
    writer.write(chunk_line(16000) + line(type="audio-chunk", payload_length=99) + b"1")
    writer.write_eof()

    assert await reader.read() == b""
    await assert_still_serving(person)


async def test_an_idle_client_is_told_and_closed(person, house):
    async with connect(person) as client:
        await ask(client, Describe())
        await house.wait(limits.IDLE_SECONDS + 2)

        assert (await client.read_event()).data["code"] == "idle"
        assert await client.read_event() is None


async def test_a_busy_client_cannot_stay_for_ever(person, house, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 2 * limits.CONNECTION_SECONDS)
    async with connect(person) as client:
        await ask(client, Describe())
        await house.wait(limits.CONNECTION_SECONDS + 1)

        assert (await client.read_event()).data["code"] == "too-long"


async def test_endless_audio_gets_its_transcript_and_then_an_error(person):
    minute = AudioChunk(16000, 2, 1, bytes(60 * 32000))
    async with connect(person) as client:
        assert (await ask(client, minute)).type == "transcript"
        for _ in range(limits.AUDIO_SECONDS // 60):
            await client.write_event(minute.event())

        assert (await client.read_event()).data["code"] == "too-long"


async def test_one_client_too_many_is_turned_away(person):
    async with AsyncExitStack() as stack:
        for _ in range(limits.CLIENTS):
            client = await stack.enter_async_context(connect(person))
            assert (await ask(client, Describe())).type == "info"

        async with connect(person) as extra:
            assert (await extra.read_event()).data["code"] == "busy"
        assert (await ask(client, Describe())).type == "info"
