"""Makes the two fitted things in engine/names: the silence and the confidence weights.

python -m scripts.devtools.benchmark.names_tuning FOLDER

It writes silence.npy and prints WEIGHTS for confidence.py. It uses no voice, house or
recording that the benchmark reports on.
"""

import random
import re
import sys
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from custom_components.own_words.engine.audio import (
    SAMPLE_RATE,
    Floats,
    to_floats,
    to_samples,
)
from custom_components.own_words.engine.encoder import Encoder
from custom_components.own_words.engine.endpointer import (
    Endpointer,
    Patience,
    whole_steps,
)
from custom_components.own_words.engine.names.confidence import WEIGHTS, Finalist, weigh
from custom_components.own_words.engine.names.house import Entity, House
from custom_components.own_words.engine.names.languages import find_language
from custom_components.own_words.engine.names.reader import (
    SILENCE_FILE,
    NameReader,
    NamesModel,
)
from custom_components.own_words.engine.speech import find_speech
from scripts.devtools import simulation
from scripts.devtools.fit import acoustics, sources
from scripts.devtools.model import model_folder
from scripts.devtools.voices import espeak, piper

from .names_material import DIGITS, MATERIALS, Material, items

_PIPER_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
_NUMBERS = (2, 5, 12, 13, 15, 16, 20, 21, 30, 50, 60, 75)
_SWITCHED = ("light", "switch", "fan", "media_player")
_REAL_STRANGERS = 40
_REAL_TAKES = 3
_LONGEST_STRANGER = 4 * SAMPLE_RATE
_ANSWER = re.compile(r"/vm-(yes|no)\.")
_DIGIT = re.compile(r"en_\w+/digits/(\d)\.")
_SILENCE_FRAMES = slice(200, None, 24)
_COST_OF_A_MISTAKE = 1.5
_SHRINKAGE = 0.1


@dataclass(frozen=True, slots=True)
class Clip:
    """Encoded speech, and where it was said."""

    house: House
    area: str | None
    said: str
    """Empty if it is not known, and no command."""
    frames: Floats


@dataclass(frozen=True, slots=True)
class Trial:
    """What the search made of one clip."""

    said: str
    finalists: list[Finalist]
    truths: set[Hashable]
    """Empty if nothing should be understood."""


class Studio:
    """Speaks and distorts sentences, and encodes them."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._draw = folder, random.Random(0)
        self._encoder = Encoder(model_folder() / "model.safetensors")
        self._rng = np.random.default_rng(0)

    def silence(self) -> Floats:
        """Return a sample of the frames after a sentence in Whisper's own window."""
        wave = to_floats(espeak("This is a short sentence.")) * np.float32(0.5)
        padded = np.pad(wave, (0, 30 * SAMPLE_RATE - len(wave)))
        return self._encoder.encode(padded).final()[_SILENCE_FRAMES]

    def clips(self) -> Iterator[Clip]:
        """Yield synthesised commands and others, then real speech."""
        houses = {material.language: material.house() for material in MATERIALS}
        for material in MATERIALS:
            house, area = houses[material.language], items(material.areas)[0]
            for text in self._sentences(material):
                wave = self._distorted(self._spoken(text, material.language))
                yield from self._heard(house, text, wave, area)
        prompts = {take.word: take.wave for take in sources.prompt_takes()}
        if not prompts:
            sys.exit(f"Install these Debian packages first: {sources.PACKAGES}")
        for waves in (
            [take.wave for take in sources.arabic_takes(self._folder)],
            [take.wave for take in sources.toy_takes()],
            [
                wave
                for name, wave in prompts.items()
                if len(wave) < _LONGEST_STRANGER and not _ANSWER.search(name)
            ],
        ):
            for wave in self._draw.sample(waves, _REAL_STRANGERS):
                house = self._draw.choice([houses["en"], *houses.values()])
                yield from self._heard(house, "", self._distorted(wave), None)
        # Scenes answer to their bare names, so real digits can be real commands.
        scenes = House("en", tuple(Entity(word, "scene", (word,)) for word in DIGITS))
        for name, wave in [*prompts.items()] * _REAL_TAKES:
            language = find_language(name[:2])
            if language and name[:2] in houses and (found := _ANSWER.search(name)):
                text = language.yes if found[1] == "yes" else language.no
                house = houses[name[:2]]
                yield from self._heard(house, text, self._distorted(wave), None)
            elif found := _DIGIT.match(name):
                text = DIGITS[int(found[1])]
                yield from self._heard(scenes, text, self._distorted(wave), None)

    def _sentences(self, material: Material) -> Iterator[str]:
        choose, switching = self._draw.choice, items(material.switching)
        more = [item.split(":") for item in items(material.more_commands)]
        entities = material.house().entities
        others = entities[-len(items(material.others)) :]
        for _ in range(material.commands):
            entity = choose(choose([entities, others]))
            patterns = [text for domain, text in more if domain == entity.domain]
            patterns += switching if entity.domain in _SWITCHED else []
            general = [text for domain, text in more if not domain]
            yield choose(choose([patterns, patterns, general]) or general).format(
                name=entity.names[0], area=entity.area, number=choose(_NUMBERS)
            )
        for name in items(material.absent) * (2 if material.language == "en" else 1):
            yield choose(switching).format(name=name)
        yield from items(material.chat)

    def _spoken(self, text: str, language: str) -> Floats:
        slowness = self._draw.uniform(0.9, 1.2)
        voice = self._draw.choice([*_PIPER_VOICES * 2, None])
        if voice and language == "en":
            return to_floats(piper(f"{text}.", voice, slowness))
        variant = self._draw.choice(["", "+m3", "+f2"])
        return to_floats(
            espeak(text, language.replace("en", "en-us") + variant, slowness)
        )

    def _distorted(self, wave: Floats) -> Floats:
        wave = np.pad(wave, SAMPLE_RATE // 4)
        match self._draw.choice(["clean", "clean", "distant", "distant", "slow"]):
            case "distant":
                wave = simulation.in_room(wave, acoustics.room(self._rng))
                noise = acoustics.noise(len(wave), self._rng)
                level, down = simulation.speech_level(wave), self._draw.uniform(8, 20)
                return wave + simulation.at_level(noise, level, down)
            case "slow":
                return simulation.at_speed(wave, self._draw.uniform(0.45, 0.7))
        return wave

    def _heard(
        self, house: House, text: str, wave: Floats, area: str | None
    ) -> Iterator[Clip]:
        stream = Endpointer(Patience())
        for step in whole_steps(to_samples(wave)):
            stream.push(step)
        if speech := find_speech(stream):
            yield Clip(house, area, text, self._encoder.encode(speech.wave).final())


def trials_of(model: NamesModel, clips: Iterable[Clip]) -> Iterator[Trial]:
    """Search each clip."""
    reader_for = cache(partial(NameReader, model))
    for clip in clips:
        reader = reader_for(clip.house)
        truths = {meaning.key for meaning in reader.understand(clip.said, clip.area)}
        yield Trial(clip.said, reader.finalists(clip.frames, clip.area), truths)


def fit(trials: list[Trial]) -> list[float]:
    """Return the weights under which confidence best predicts being right."""

    def loss(weights: np.ndarray) -> float:
        total = _SHRINKAGE * float(np.square(weights[1:]).sum())
        for trial in trials:
            for meaning, chance in weigh(trial.finalists, weights.tolist())[:1]:
                is_right = meaning.key in trial.truths
                surprise = -np.log(max(chance if is_right else 1 - chance, 1e-6))
                total += surprise * (1 if is_right else _COST_OF_A_MISTAKE)
        return total

    bounds = [(None, None)] + [(0, None)] * (len(WEIGHTS) - 1)
    return [round(float(each), 2) for each in minimize(loss, WEIGHTS, bounds=bounds).x]


def main() -> None:
    """Write the silence, and print the weights that go with it."""
    studio = Studio(Path(sys.argv[1]))
    np.save(SILENCE_FILE, studio.silence().astype(np.float16))
    trials = trials_of(NamesModel(model_folder()), studio.clips())
    print("WEIGHTS =", tuple(fit(list(trials))))


if __name__ == "__main__":
    main()
