"""Distorted utterances in which the origin of every sample is known."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

from custom_components.own_words.engine.audio import Floats
from custom_components.own_words.engine.voice import STEP, levels_db
from scripts.devtools import simulation

from . import acoustics
from .sources import Take

NOBODY, TELEVISION = -1, -2


class Setting(StrEnum):
    """What is done to the speech."""

    AS_RECORDED = "recorded"
    CLEAN = "clean"
    ROOM = "room"
    NOISY = "noisy"
    IMPAIRED = "impaired"
    TELEVISION = "television"
    CHIME = "chime"


@dataclass(frozen=True, slots=True)
class Scene:
    """A wave and, for each sample, which take it is from and how far through it."""

    wave: Floats
    origin: NDArray[np.int64]
    """An index into the takes, NOBODY or TELEVISION."""
    progress: Floats


def _filler(wave: Floats) -> Scene:
    return Scene(wave, np.full(len(wave), NOBODY), np.zeros(len(wave), np.float32))


def _spoken(
    take: Take, index: int, rng: np.random.Generator, *, impaired: bool
) -> list[Scene]:
    wave = simulation.at_level(take.wave, 0.05)
    wave = resample_poly(wave, 40 + int(rng.integers(-2, 3)), 40).astype(np.float32)
    if impaired and rng.random() < 0.6:  # noqa: PLR2004
        blur = (int(rng.integers(1, 14)), int(rng.integers(2, 16)))
        wave = simulation.slurred(wave, blur, rng.uniform(0, 1.2), rng)
    wave *= acoustics.wander(
        len(wave), 2 + len(wave) // 6000, 4.5 if impaired else 1.5, rng
    )
    cuts = [0, rng.uniform(0.3, 0.7), 1] if impaired else [0, 1]
    pieces = []
    for start, end in pairwise(cuts):
        speed = np.exp(rng.uniform(-1.0, 0.45) if impaired else rng.normal(0, 0.12))
        part = simulation.at_speed(
            wave[int(start * len(wave)) : int(end * len(wave))], speed
        )
        progress = np.linspace(start, end, len(part), dtype=np.float32)
        if start and rng.random() < 0.3:  # noqa: PLR2004
            pieces.append(_filler(simulation.silence(rng.uniform(0.1, 1))))
        pieces.append(
            Scene(simulation.faded(part), np.full(len(part), index), progress)
        )
    return pieces


def _with_television(scene: Scene, talk: Floats, rng: np.random.Generator) -> Scene:
    behind = simulation.excerpt(talk, len(scene.wave), rng)
    levels = np.repeat(levels_db(np.pad(behind, (0, STEP))), STEP)[: len(behind)]
    talking = (scene.origin == NOBODY) & (levels > levels.max() - 30)
    behind = acoustics.coloured(behind, 4, rng)
    if rng.random() < 0.5:  # noqa: PLR2004
        behind = simulation.in_room(behind, acoustics.room(rng))
    wave = scene.wave + simulation.at_level(behind, 0.05, rng.uniform(2, 15))
    return Scene(wave, np.where(talking, TELEVISION, scene.origin), scene.progress)


def stage(
    takes: dict[int, Take], setting: Setting, talk: Floats, rng: np.random.Generator
) -> Scene:
    """Say some takes one after another. `talk` is what a television would play."""
    if setting is Setting.AS_RECORDED:
        return _filler(
            np.concatenate(
                [t.recording for t in takes.values() if t.recording is not None]
            )
        )
    impaired = setting is Setting.IMPAIRED or (
        setting is Setting.NOISY and rng.random() < 0.15  # noqa: PLR2004
    )
    around = (0.1, 2.2) if setting is Setting.TELEVISION else (0.2, 0.7)
    pieces = [_filler(simulation.silence(rng.uniform(*around)))]
    if setting is Setting.CHIME:
        rung = simulation.at_level(simulation.chime(rng), 0.05, rng.uniform(-8, 12))
        pieces = [_filler(rung), _filler(simulation.silence(rng.uniform(0, 0.6)))]
    if impaired and rng.random() < 0.35:  # noqa: PLR2004
        breath = simulation.hiss(rng.uniform(0.4, 1.5), rng)
        pieces.append(_filler(simulation.at_level(breath, 0.05, rng.uniform(0, 18))))
    for index, take in takes.items():
        if setting is Setting.CLEAN:
            wave = simulation.faded(simulation.at_level(take.wave, 0.05))
            progress = np.linspace(0, 1, len(wave), dtype=np.float32)
            pieces.append(Scene(wave, np.full(len(wave), index), progress))
        else:
            pieces += _spoken(take, index, rng, impaired=impaired)
        pieces.append(_filler(simulation.silence(rng.choice([0, 0, 0.05, 0.2, 0.7]))))
    pieces.append(_filler(simulation.silence(rng.uniform(*around) + 0.2)))
    scene = Scene(
        np.concatenate([piece.wave for piece in pieces]),
        np.concatenate([piece.origin for piece in pieces]),
        np.concatenate([piece.progress for piece in pieces]),
    )
    wave = scene.wave
    chance_of_room = {Setting.CLEAN: 0, Setting.ROOM: 0.9, Setting.NOISY: 0.85}.get(
        setting, 0.3
    )
    if rng.random() < chance_of_room:
        wave = simulation.in_room(wave, acoustics.room(rng))
    if setting is not Setting.CLEAN:
        wave = acoustics.coloured(
            wave, 3, rng, top=rng.choice([3400, 6000, 8000, 8000, 8000])
        )
    ratios_db = {Setting.CLEAN: (35, 70), Setting.ROOM: (8, 25), Setting.NOISY: (-3, 8)}
    down_db = rng.uniform(*ratios_db.get(setting, (18, 55)))
    wave = wave + simulation.at_level(acoustics.noise(len(wave), rng), 0.05, down_db)
    scene = Scene(wave, scene.origin, scene.progress)
    return (
        _with_television(scene, talk, rng) if setting is Setting.TELEVISION else scene
    )
