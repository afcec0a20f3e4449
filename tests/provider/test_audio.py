import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wyoming.audio import AudioChunk

from custom_components.own_words.provider.audio import Converter
from custom_components.own_words.provider.limits import RefusedError


def tone(hertz, rate):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(rate // 2) / rate)


def encode(wave, width, channels):
    values = np.repeat(np.rint(wave * 2**31).astype("<i4"), channels)
    top_bytes = values.view(np.uint8).reshape(-1, 4)[:, 4 - width :]
    return (top_bytes ^ 0x80 if width == 1 else top_bytes).tobytes()


def convert(audio, rate, width, channels, size):
    converter = Converter(AudioChunk(rate, width, channels, b""))
    parts = [converter.convert(audio[i : i + size]) for i in range(0, len(audio), size)]
    return np.frombuffer(b"".join(parts), "<i2") / 32768


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    rate=st.sampled_from([8000, 11025, 16000, 22050, 44100, 48000, 96000]),
    width=st.integers(1, 4),
    channels=st.integers(1, 8),
    size=st.integers(501, 9000),
)
def test_any_format_cut_anywhere_gives_the_same_sound(rate, width, channels, size):
    audio = encode(tone(440, rate), width, channels)

    heard = convert(audio, rate, width, channels, size)

    assert 7950 <= len(heard) <= 8000
    np.testing.assert_allclose(heard[50:7900], tone(440, 16000)[50:7900], atol=0.02)


def test_sound_too_high_for_16_khz_does_not_fold_into_the_speech():
    heard = convert(encode(tone(15000, 48000), 2, 1), 48000, 2, 1, 4096)

    assert np.abs(heard[50:]).max() < 0.01


@pytest.mark.parametrize(
    "audio_format",
    [
        (0, 2, 1),
        (10**9, 2, 1),
        (16000, 5, 1),
        (16000, 2, 0),
        ("16000", 2, 1),
        (16000.0, 2, 1),
    ],
)
def test_an_impossible_format_is_refused(audio_format):
    with pytest.raises(RefusedError, match="out of range"):
        Converter(AudioChunk(*audio_format, b""))
