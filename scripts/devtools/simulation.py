"""Simulated rooms, noise and impairment, for fitting and for the benchmark."""

import av
import numpy as np
from scipy.ndimage import uniform_filter
from scipy.signal import butter, fftconvolve, istft, sosfilt, stft

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats
from custom_components.own_words.engine.voice import STEP, levels_db

_SLOWEST_TEMPO = 0.5


def silence(seconds: float) -> Floats:
    """Return digital silence."""
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def spoken_span(wave: Floats) -> slice:
    """Find the one word or phrase in a clean clip by its level."""
    levels = levels_db(wave)
    floor = min(np.percentile(levels, 10) + 5, levels.max() - 22)
    loud = np.flatnonzero(levels > max(levels.max() - 36, floor))
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > 8) + 1)  # noqa: PLR2004
    # A lone step is a click of the recording button.
    kept = np.concatenate([run for run in runs if len(run) > 2] or runs)  # noqa: PLR2004
    return slice(kept[0] * STEP, (kept[-1] + 1) * STEP)


def trimmed(wave: Floats) -> Floats:
    """Cut the silence from around a clean clip."""
    return wave[spoken_span(wave)]


def speech_level(wave: Floats) -> float:
    """Return the root mean square of the spoken part."""
    return float(trimmed(wave).std())


def at_speed(wave: Floats, speed: float) -> Floats:
    """Change the tempo and keep the pitch."""
    if speed < _SLOWEST_TEMPO:
        return at_speed(at_speed(wave, _SLOWEST_TEMPO), speed / _SLOWEST_TEMPO)
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=SAMPLE_RATE, format="flt", layout="mono")
    graph.link_nodes(source, graph.add("atempo", f"{speed}"), graph.add("abuffersink"))
    padded = np.concatenate([wave, silence(0.3)])[None]
    frame = av.AudioFrame.from_ndarray(padded, format="flt", layout="mono")
    frame.sample_rate = SAMPLE_RATE
    graph.push(frame)
    graph.push(None)
    parts = []
    try:
        while True:
            parts.append(graph.pull().to_ndarray()[0])
    except av.EOFError:
        return np.concatenate(parts, dtype=np.float32)[: round(len(wave) / speed)]


def slurred(
    wave: Floats, blur: tuple[int, int], breath: float, rng: np.random.Generator
) -> Floats:
    """Blur the spectral envelope over so many bins and frames, and add breathiness."""
    spectrum = stft(np.pad(wave, (0, 400)), nperseg=400, noverlap=300)[2]
    envelope = uniform_filter(np.log(np.abs(spectrum) ** 2 + 1e-12), (7, 1))
    blurred = uniform_filter(envelope, blur)
    phase = rng.normal(0, breath, spectrum.shape)
    spectrum *= np.exp((blurred - envelope) / 2 + 1j * phase)
    changed = istft(spectrum, nperseg=400, noverlap=300)[1][: len(wave)]
    return at_level(changed.astype(np.float32), float(wave.std()))


def faded(wave: Floats) -> Floats:
    """Soften the ends of a cut, so that a splice does not click."""
    from_end = np.minimum(np.arange(len(wave)), np.arange(len(wave))[::-1])
    return np.asarray(wave * np.minimum(1, from_end / 80), np.float32)


def spliced(parts: list[Floats], pause_seconds: float) -> Floats:
    """Join trimmed words with pauses between, and a little silence around them."""
    pause = silence(pause_seconds)
    joined = [piece for part in parts for piece in (pause, faded(part))]
    return np.concatenate([silence(0.3), *joined[1:], silence(0.3)])


def in_room(wave: Floats, response: Floats) -> Floats:
    """Play a clip through an impulse response, keeping its timing and level."""
    heard = fftconvolve(wave, response)[np.abs(response).argmax() :][: len(wave)]
    return np.asarray(heard * wave.std() / heard.std(), np.float32)


def excerpt(source: Floats, length: int, rng: np.random.Generator) -> Floats:
    """Take a stretch from anywhere, wrapping round at the end."""
    return source.take(np.arange(length) + rng.integers(len(source)), mode="wrap")


def at_level(wave: Floats, level: float, down_db: float = 0) -> Floats:
    """Scale to a root mean square that lies this far below a level."""
    return np.asarray(
        wave * level * 10 ** (-down_db / 20) / (wave.std() + 1e-9), np.float32
    )


def hiss(seconds: float, rng: np.random.Generator) -> Floats:
    """Return a drawn-out "s", "sh" or breath."""
    low = rng.uniform(1000, 4500)
    band = butter(
        3,
        [low, rng.uniform(low + 1500, 7900)],
        "bandpass",
        fs=SAMPLE_RATE,
        output="sos",
    )
    noise = sosfilt(band, rng.standard_normal(round(seconds * SAMPLE_RATE)))
    return np.asarray(noise * np.hanning(len(noise)) ** 0.25, np.float32)


def chime(rng: np.random.Generator) -> Floats:
    """Return a satellite's wake sound: up to three ringing or gliding notes."""
    time = np.arange(round(0.8 * SAMPLE_RATE)) / SAMPLE_RATE
    wave, start, key = (
        np.zeros(2 * len(time)),
        0,
        np.exp(rng.uniform(np.log(220), np.log(1800))),
    )
    for _ in range(rng.integers(1, 4)):
        pitch = key * rng.choice([0.75, 1, 1.25, 1.5, 2])
        phase = (
            2
            * np.pi
            * pitch
            * time
            * (1 + rng.choice([0, 0, 0.5]) * np.minimum(time, 0.2))
        )
        brightness = rng.choice([0, 0.3, 0.7])
        note = sum(
            brightness**partial * np.sin((partial + 1) * phase) for partial in range(4)
        )
        attack = np.minimum(1, time / rng.choice([0.002, 0.03]))
        wave[start : start + len(time)] += (
            note * attack * np.exp(-time / rng.uniform(0.04, 0.3))
        )
        start += int(rng.integers(1200, 2600))
    return faded(wave[: start + len(time) // 2].astype(np.float32))
