"""A plain Wyoming client at the wake program."""

import numpy as np
from scipy.signal import resample_poly
from wyoming.audio import AudioChunk, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info
from wyoming.ping import Ping
from wyoming.wake import Detect

from custom_components.own_words.provider import limits
from tests.harness.speech import clip, silence, takes


def connect(person):
    return AsyncTcpClient("127.0.0.1", person.entry.data["port"])


async def events_for(person, samples, request, rate=16000):
    """Return what the server sends until it has finished with a stream."""
    async with connect(person) as client:
        await client.write_event(request.event())
        for part in np.array_split(samples, 40):
            await client.write_event(AudioChunk(rate, 2, 1, part.tobytes()).event())
        await client.write_event(AudioStop().event())
        await client.write_event(Ping().event())
        events = []
        while (event := await client.read_event()).type != "pong":
            events.append(event)
        return events


async def test_it_reports_each_time_the_name_is_said_at_any_rate(person):
    await person.teach_name(*takes("time_to_read"))
    async with connect(person) as client:
        await client.write_event(Describe().event())
        (model,) = Info.from_event(await client.read_event()).wake[0].models
    name = clip("time_to_read", 4)
    stream = resample_poly(np.concatenate([name, silence(2), name]).astype(float), 3, 1)

    events = await events_for(person, stream.astype("<i2"), Detect([model.name]), 48000)

    assert [(one.type, one.data["name"]) for one in events] == [
        ("detection", model.name)
    ] * 2


async def test_other_speech_or_another_model_is_not_detected(person):
    await person.teach_name(*takes("time_to_read"))

    for phrase, request in (("lamp_on", Detect()), ("time_to_read", Detect(["other"]))):
        events = await events_for(person, clip(phrase, 4), request)
        assert [event.type for event in events] == ["not-detected"]


async def test_a_wake_stream_outlasts_the_limits_on_a_command(person, house):
    chunk = AudioChunk(16000, 2, 1, silence(25).tobytes())
    async with connect(person) as client:
        await client.write_event(Detect().event())
        for _ in range(limits.CONNECTION_SECONDS // 25 + 2):
            await client.write_event(chunk.event())
            await client.write_event(Ping().event())
            assert (await client.read_event()).type == "pong"
            await house.wait(25)
