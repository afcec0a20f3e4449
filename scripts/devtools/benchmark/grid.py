"""The sentences of `grid`, with command, colour and digit as the frame."""

import json
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from custom_components.own_words.engine.audio import Floats
from custom_components.own_words.engine.frame import Frame

from .bench import Bench

SLOTS = ("command", "color", "digit")


@dataclass(frozen=True, slots=True, eq=False)
class GridSentence:
    """One recording."""

    wave: Floats
    frame: Frame
    times: dict[str, tuple[float, float]]
    """When each slot's word begins and ends."""


def read_grid(bench: Bench) -> list[GridSentence]:
    """Read the whole corpus."""
    sentences = []
    for row, wave in bench.corpus("grid"):
        slots = json.loads(row["slots"])
        spans = {word: (start, end) for word, start, end in json.loads(row["words"])}
        frame = Frame({slot: slots[slot] for slot in SLOTS})
        sentences.append(
            GridSentence(wave, frame, {slot: spans[frame[slot]] for slot in SLOTS})
        )
    return sentences


def draw_lessons(
    sentences: list[GridSentence], count: int, rng: np.random.Generator
) -> list[GridSentence]:
    """Draw so that each digit occurs equally often."""
    by_digit = defaultdict(list)
    for index in rng.permutation(len(sentences)):
        by_digit[sentences[index].frame["digit"]].append(sentences[index])
    return [
        one for found in by_digit.values() for one in found[: count // len(by_digit)]
    ]
