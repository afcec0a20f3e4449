"""Scenes, heard and encoded by the product's own path."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats, to_samples
from custom_components.own_words.engine.encoder import FRAME_SAMPLES, Encoder
from custom_components.own_words.engine.endpointer import endpointed
from custom_components.own_words.engine.projection import network_inputs
from custom_components.own_words.engine.speech import find_speech

from .scenes import Setting, stage
from .sources import FIT_SPEAKERS, Take

_LONGEST_WORD = 1.3 * SAMPLE_RATE
_MOST_WORDS_PER_VOICE = 200


@dataclass(frozen=True, slots=True)
class Encoded:
    """One scene's rows, with the origin of each."""

    inputs: NDArray[np.float16]
    origin: NDArray[np.int64]
    progress: Floats
    positions: NDArray[np.int64]


type Plan = tuple[tuple[int, ...], Setting]


def _in_groups(
    indices: list[int], sizes: list[int], rng: np.random.Generator
) -> Iterator[tuple[int, ...]]:
    order = rng.permutation(indices).tolist()
    while len(order) >= (count := rng.choice(sizes)):
        yield tuple(order[:count])
        order = order[count:]


def projection_plans(takes: list[Take], rng: np.random.Generator) -> Iterator[Plan]:
    """Say each word in every setting, beside other words each time."""
    words, sentences = defaultdict(list), []
    for index, take in enumerate(takes):
        if len(take.wave) <= _LONGEST_WORD:
            words[take.voice].append(index)
        elif 2 < len(take.wave) / SAMPLE_RATE < 5:  # noqa: PLR2004
            sentences.append(index)
    for voice, found in words.items():
        if voice in FIT_SPEAKERS:
            continue
        indices = rng.permutation(found)[:_MOST_WORDS_PER_VOICE].tolist()
        for setting in (Setting.CLEAN, Setting.ROOM, Setting.NOISY, Setting.IMPAIRED):
            yield from (
                (group, setting) for group in _in_groups(indices, [1, 2, 2, 3, 4], rng)
            )
        for group in _in_groups(indices[: len(indices) // 2], [1, 1, 1, 2, 3], rng):
            yield group, Setting.TELEVISION
        yield from (((index,), Setting.CHIME) for index in indices[:12])
    yield from [((), Setting.CHIME)] * 300
    # Long talk by the person, so that length and fading alone do not mean a television.
    for index in rng.permutation(sentences)[:200]:
        yield (
            (int(index),),
            Setting(rng.choice([Setting.CLEAN, Setting.ROOM, Setting.IMPAIRED])),
        )


def encode(
    plan: Plan, takes: list[Take], encoder: Encoder, rng: np.random.Generator
) -> Encoded | None:
    """Stage and encode one scene; None if the end-pointer heard nothing."""
    indices, setting = plan
    voice = takes[rng.integers(len(takes))].voice
    talk = takes[0].wave
    if setting is Setting.TELEVISION:
        # One speaker recorded two of the languages, so compare the names' ends.
        while voice[-3:] in {"", takes[indices[0]].voice[-3:]} or voice in FIT_SPEAKERS:
            voice = takes[rng.integers(len(takes))].voice
        others = [take.wave for take in takes if take.voice == voice]
        talk = np.concatenate([others[i] for i in rng.integers(len(others), size=12)])
    scene = stage({index: takes[index] for index in indices}, setting, talk, rng)
    gain = 1 if setting is Setting.AS_RECORDED else 10 ** (rng.uniform(-20, 3) / 20)
    speech = find_speech(endpointed(to_samples(scene.wave * gain)))
    if speech is None:
        return None
    inputs = network_inputs(encoder.encode(speech.wave), speech).astype(np.float16)
    middles = np.minimum(
        speech.positions[1::2] - FRAME_SAMPLES // 2, len(scene.wave) - 1
    )
    return Encoded(
        inputs, scene.origin[middles], scene.progress[middles], speech.positions
    )
