"""Synthesised speech, for sentences that nobody has recorded."""

import io
import subprocess
from functools import cache
from typing import TYPE_CHECKING

import soundfile
from scipy.signal import resample_poly

from custom_components.own_words.engine.audio import SAMPLE_RATE, Samples, to_samples

if TYPE_CHECKING:
    from piper import PiperVoice

_PIPER_REPOSITORY = "rhasspy/piper-voices"
_ESPEAK_WORDS_A_MINUTE = 160


def espeak(text: str, voice: str = "en-us", slowness: float = 1.0) -> Samples:
    """Speak with espeak-ng: robotic, the same every time, in many languages."""
    speed = str(round(_ESPEAK_WORDS_A_MINUTE / slowness))
    spoken = subprocess.run(
        ["espeak-ng", "-v", voice, "-s", speed, "--stdout"],
        input=text.encode(),
        capture_output=True,
        check=True,
    )
    wave, rate = soundfile.read(io.BytesIO(spoken.stdout))
    return to_samples(resample_poly(wave, SAMPLE_RATE, rate))


def piper(text: str, voice: str, slowness: float = 1.0) -> Samples:
    """Speak with a Piper voice such as en_GB-cori-high, the same every time."""
    from piper import SynthesisConfig  # noqa: PLC0415  only the benchmark has Piper

    steady = SynthesisConfig(length_scale=slowness, noise_scale=0, noise_w_scale=0)
    (sentence,) = _piper_voice(voice).synthesize(text, steady)
    wave = resample_poly(sentence.audio_float_array, SAMPLE_RATE, sentence.sample_rate)
    return to_samples(wave / 2)


@cache
def _piper_voice(voice: str) -> PiperVoice:
    from huggingface_hub import hf_hub_download  # noqa: PLC0415
    from piper import PiperVoice  # noqa: PLC0415

    locale, speaker, quality = voice.split("-")
    path = f"{locale[:2]}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return PiperVoice.load(
        hf_hub_download(_PIPER_REPOSITORY, path),
        hf_hub_download(_PIPER_REPOSITORY, f"{path}.json"),
    )
