"""What every part of the benchmark works with."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from custom_components.own_words.engine.audio import Floats, Samples, to_samples
from custom_components.own_words.engine.encoder import Encoding
from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.listening import Heard, hear
from custom_components.own_words.engine.model import SpeechModel
from custom_components.own_words.engine.projection import Projected
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation
from custom_components.own_words.engine.speech import Speech
from scripts.devtools.clips import manifest, read_wave
from scripts.devtools.model import model_folder

type Lessons = Sequence[tuple[Floats, Frame]]


class _RememberingModel(SpeechModel):
    """Encodes the same speech once, however many profiles hear it."""

    @cached_property
    def _known(self) -> dict[bytes, Projected]:
        return {}

    def analyse(self, speech: Speech) -> tuple[Projected, Encoding]:
        key = hashlib.sha256(
            speech.wave.tobytes() + speech.positions.tobytes()
        ).digest()
        if key in self._known:
            return self._known[key], self.encoder.encode(speech.wave)
        projected, encoding = super().analyse(speech)
        self._known[key] = projected
        return projected, encoding


class Bench:
    """The recordings and the model."""

    def __init__(self, speech: Path) -> None:
        self.speech = speech

    @cached_property
    def model(self) -> SpeechModel:
        """Return the model as the product loads it: use this one for timing."""
        return SpeechModel.load(model_folder())

    @cached_property
    def remembering_model(self) -> SpeechModel:
        """Return a model that gives the same results sooner, for accuracy alone."""
        return _RememberingModel.load(model_folder())

    def corpus(self, name: str) -> list[tuple[dict[str, str], Floats]]:
        """Read a whole corpus: each row of its manifest, with its wave."""
        folder = self.speech / name
        return [(row, read_wave(folder / row["path"])) for row in manifest(folder)]

    def profile(self, lessons: Lessons, model: SpeechModel | None = None) -> Recogniser:
        """Teach a new profile through the streaming path."""
        recogniser = Recogniser(model or self.remembering_model)
        untaught = Recogniser(self.remembering_model)
        for number, (wave, frame) in enumerate(lessons):
            if sound := listen(untaught, wave).sound:
                recogniser.learn(Example(str(number), frame, sound))
        recogniser.finish_studying()
        return recogniser


def listen(
    recogniser: Recogniser, wave: Floats | Samples, situation: Situation | None = None
) -> Heard:
    """Stream a clip at default settings."""
    samples = wave if wave.dtype.kind == "i" else to_samples(wave)  # type: ignore[arg-type]
    return hear(recogniser, samples, situation or Situation())  # type: ignore[arg-type]
