"""The demo's synthesised speech. Run this module to make any missing clip."""

import subprocess
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

FOLDER = Path(__file__).parent / "clips"
RATE = 16_000

PHRASES = {
    "lamp_on": "lamp on",
    "lamp_off": "lamp off",
    "fan_on": "fan on",
    "fan_off": "fan off",
    "let_me_see": "let me see",
    "hey_marigold": "hey marigold",
    "time_to_read": "time to read",
    "yes": "yes",
    "no": "no",
    "unrelated": "the train to the coast leaves at seven",
    "turn_on_the_desk_lamp": "turn on the desk lamp",
    "turn_on_the_coffee_table_lamp": "turn on the coffee table lamp",
}

# Piper draws new timing and intonation for each take; the pace differs on top.
_LENGTH_SCALES = {1: 1.15, 2: 1.3, 3: 1.05, 4: 1.2}
_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


def clip(phrase: str, take: int) -> NDArray[np.int16]:
    """Return one take of a phrase, as mono samples at RATE."""
    samples, _rate = soundfile.read(_path(phrase, take), dtype="int16")
    return np.asarray(samples)


def _path(phrase: str, take: int) -> Path:
    return FOLDER / f"{phrase}_{take}.ogg"


def _synthesise() -> None:
    """Speak with Piper's LJ Speech voice. Needs piper-tts and ffmpeg."""
    from huggingface_hub import hf_hub_download  # noqa: PLC0415
    from piper import PiperVoice, SynthesisConfig  # noqa: PLC0415

    model, config = (
        hf_hub_download("rhasspy/piper-voices", _VOICE + suffix)
        for suffix in ("", ".json")
    )
    voice = PiperVoice.load(model, config)
    for phrase, text in PHRASES.items():
        for take, scale in _LENGTH_SCALES.items():
            if _path(phrase, take).exists():
                continue
            settings = SynthesisConfig(length_scale=scale, volume=0.5)
            (audio,) = voice.synthesize(f"{text}.", settings)
            source = f"-f s16le -ar {audio.sample_rate} -i -"
            target = f"-af adelay=300,apad=pad_dur=0.2 -ar {RATE} -q:a 4"
            command = f"ffmpeg -v error -y {source} {target}".split()
            subprocess.run(
                [*command, _path(phrase, take)],
                input=audio.audio_int16_bytes,
                check=True,
            )


if __name__ == "__main__":
    _synthesise()
