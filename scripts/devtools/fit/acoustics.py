"""Invented rooms, noises and microphones; the measured ones are kept for judging."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats
from scripts.devtools.simulation import at_level


def wander(
    length: int, knots: int, spread_db: float, rng: np.random.Generator
) -> Floats:
    """Return a smooth random gain."""
    decibels = rng.normal(0, spread_db, knots)
    curve = np.interp(np.linspace(0, knots - 1, length), np.arange(knots), decibels)
    return np.asarray(10 ** (curve / 20), np.float32)


def coloured(
    wave: Floats,
    spread_db: float,
    rng: np.random.Generator,
    tilt: float = 0,
    top: float = 8000,
) -> Floats:
    """Filter with a random response, a slope and a cut-off."""
    size = next_fast_len(len(wave))
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    bumps = wander(200, 9, spread_db, rng)[(199 * np.sqrt(hertz / 8000)).astype(int)]
    gain = bumps * (1 + hertz / 100) ** -tilt / (1 + (hertz / (top + 400)) ** 40)
    return at_level(
        irfft(rfft(wave, size) * gain, size)[: len(wave)], float(wave.std())
    )


def room(rng: np.random.Generator) -> Floats:
    """Return an impulse response: a direct path, early echoes and a decaying tail."""
    decay_seconds = rng.uniform(0.15, 1.0)
    time = np.arange(round(decay_seconds * SAMPLE_RATE)) / SAMPLE_RATE
    tail = coloured(
        rng.standard_normal(len(time), np.float32), 3, rng, rng.uniform(0, 0.4)
    )
    tail[rng.integers(30, 600, 8)] *= 6
    tail *= 10 ** (-3 * time / decay_seconds)
    tail *= 10 ** (rng.uniform(-10, 6) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail


def noise(length: int, rng: np.random.Generator) -> Floats:
    """Return a steady or wavering noise, at times with hum, clatter or a wail in it."""
    time = np.arange(length) / SAMPLE_RATE
    mixed = coloured(
        rng.standard_normal(length, np.float32), 5, rng, rng.uniform(-0.1, 1)
    )
    mixed *= wander(length, 2 + length // 3000, rng.choice([0, 0, 2, 5]), rng)
    extra = rng.choice(["none", "none", "hum", "clatter", "wail"])
    if extra == "clatter":
        for start in rng.integers(0, length, 1 + length // 5000):
            ring = np.sin(2 * np.pi * rng.uniform(500, 7000, (4, 1)) * time[:2400]).sum(
                0
            )
            ring += rng.standard_normal(len(ring))
            ring *= np.exp(-time[:2400] / rng.uniform(0.004, 0.05)) * rng.uniform(1, 6)
            mixed[start : start + 2400] += ring[: length - start]
    elif extra != "none":
        wails = extra == "wail"
        pitch = rng.uniform(350, 900) if wails else rng.uniform(45, 300)
        phase = np.cumsum(pitch * wander(length, 2 + length // 4000, 1.5 * wails, rng))
        tone = sum(
            np.sin(2 * np.pi * partial * phase / SAMPLE_RATE) * rng.random() / partial
            for partial in range(1, 8)
        )
        mixed += 4 * tone * wander(length, 2 + length // 5000, 9 * wails, rng)
    return mixed
