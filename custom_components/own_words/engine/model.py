"""The loaded model, which all profiles share."""

from pathlib import Path

import numpy as np

from .audio import Samples
from .chance import fitted
from .encoder import Encoder, Encoding
from .endpointer import endpointed
from .projection import Projected, Projection, network_inputs
from .sound import Sound
from .speech import Speech, find_speech


class SpeechModel:
    """Turns speech into sounds."""

    def __init__(self, encoder: Encoder, projection: Projection) -> None:
        self.encoder = encoder
        self._projection = projection

    @classmethod
    def load(cls, folder: Path) -> SpeechModel:
        """Read Whisper's weights from a folder, and our own from beside this file."""
        fitted()
        with np.load(Path(__file__).with_name("projection.npz")) as weights:
            return cls(Encoder(folder / "model.safetensors"), Projection(weights))

    def analyse(self, speech: Speech) -> tuple[Projected, Encoding]:
        """Make the one encoder pass."""
        encoding = self.encoder.encode(speech.wave)
        return self.project(speech, encoding), encoding

    def project(self, speech: Speech, encoding: Encoding) -> Projected:
        """Read a pass that has been started."""
        return self._projection(network_inputs(encoding, speech), speech.positions)

    def sound_of(self, samples: Samples) -> Sound | None:
        """Encode a stored lesson again."""
        speech = find_speech(endpointed(samples))
        return self.analyse(speech)[0].sound if speech else None
