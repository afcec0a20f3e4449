"""Reading recordings."""

import csv
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats


def read_wave(path: Path, most_seconds: float = 600) -> Floats:
    """Read a file of any rate, depth and channel count as the engine's mono."""
    with soundfile.SoundFile(path) as file:
        rate = file.samplerate
        channels = file.read(round(most_seconds * rate), "float32", always_2d=True)
    mono = np.nan_to_num(channels.mean(axis=1), posinf=1, neginf=-1)
    return np.asarray(resample_poly(mono, SAMPLE_RATE, rate), np.float32)


def manifest(folder: Path) -> list[dict[str, str]]:
    """Return the rows of a corpus's manifest."""
    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
