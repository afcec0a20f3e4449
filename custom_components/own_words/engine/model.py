"""The loaded model, which all profiles share."""

from pathlib import Path

import numpy as np

from .audio import SAMPLE_RATE, Samples
from .encoder import FRAME_SAMPLES, Encoder, Encoding
from .endpointer import Endpointer, Patience, whole_steps
from .sound import Sound
from .speech import LEAD_SAMPLES, TAIL_SAMPLES, Speech, find_speech


class SpeechModel:
    """Turns speech into sounds."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        fitted = np.load(Path(__file__).with_name("projection.npz"))
        self._mean, self._matrix = fitted["mean"], fitted["matrix"]

    @classmethod
    def load(cls, folder: Path) -> SpeechModel:
        """Read the weights."""
        return cls(Encoder(folder / "model.safetensors"))

    def analyse(self, speech: Speech) -> tuple[Sound, Encoding]:
        """Make the one encoder pass."""
        encoding = self.encoder.encode(speech.wave)
        inside = slice(LEAD_SAMPLES // FRAME_SAMPLES, -TAIL_SAMPLES // FRAME_SAMPLES)
        rows = (encoding.layer(4)[inside] - self._mean) @ self._matrix
        rows *= 127 / np.abs(rows).max(axis=1, keepdims=True)
        seconds = len(speech.samples) / SAMPLE_RATE
        return Sound(
            rows.astype(np.int8), seconds, speech.longest_pause_seconds
        ), encoding

    def sound_of(self, samples: Samples) -> Sound | None:
        """Encode a stored lesson again."""
        stream = Endpointer(Patience())
        for step in whole_steps(samples):
            stream.push(step)
        speech = find_speech(stream)
        return self.analyse(speech)[0] if speech else None
