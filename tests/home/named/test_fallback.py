import numpy as np
import pytest
from homeassistant.components import assist_pipeline, stt
from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er

from custom_components.own_words.home.named.fallback import Fallback
from custom_components.own_words.teaching.exchange import Caller

SAMPLES = np.arange(5000, dtype=np.int16)


class UsualEars(stt.SpeechToTextEntity):
    _attr_name = "Usual ears"
    supported_languages = ("en",)
    supported_formats = (stt.AudioFormats.WAV,)
    supported_codecs = (stt.AudioCodecs.PCM,)
    supported_bit_rates = (stt.AudioBitRates.BITRATE_16,)
    supported_sample_rates = (stt.AudioSampleRates.SAMPLERATE_16000,)
    supported_channels = (stt.AudioChannels.CHANNEL_MONO,)
    text = "turn on the kettle"
    audio = None

    async def async_process_audio_stream(self, metadata, stream):
        self.audio = b"".join([chunk async for chunk in stream])
        return stt.SpeechResult(self.text, stt.SpeechResultState.SUCCESS)


@pytest.fixture
async def ears(house):
    ears = UsualEars()
    await house.add(ears, expose=False)
    return ears


async def ask(hass, stt_engine):
    pipeline = assist_pipeline.async_get_pipeline(hass)
    await assist_pipeline.async_update_pipeline(
        hass, pipeline, stt_engine=stt_engine, stt_language="en"
    )
    return await Fallback(hass, pipeline.id).async_answer(SAMPLES, Caller(Context()))


async def test_the_usual_assistant_gets_the_audio_and_acts(house, ears):
    assert await ask(house.hass, ears.entity_id) == "Turned on the switch"
    assert ears.audio == SAMPLES.tobytes()
    assert house.state("switch.kettle") == "on"


async def test_speech_that_it_does_not_understand_has_no_answer(house, ears):
    ears.text = "purple monday"
    assert await ask(house.hass, ears.entity_id) is None


async def test_a_deleted_pipeline_is_not_replaced_by_another(house, ears):
    await ask(house.hass, ears.entity_id)
    ears.audio = None
    fallback = Fallback(house.hass, "deleted")
    assert await fallback.async_answer(SAMPLES, Caller(Context())) is None
    assert ears.audio is None


async def test_it_never_falls_back_to_own_words(house, caplog):
    ours = er.async_get(house.hass).async_get_or_create("stt", "own_words", "tester")
    assert await ask(house.hass, ours.entity_id) is None
    assert "is itself an Own Words assistant" in caplog.text
