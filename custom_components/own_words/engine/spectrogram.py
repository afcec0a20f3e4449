"""Whisper's log-mel spectrogram."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from .audio import SAMPLE_RATE, Floats

BANDS = 80
HOP = 160
_WINDOW = 400
_RANGE_BELS = 8.0

# Slaney's mel scale: linear below the knee, logarithmic above it.
_KNEE_HZ = 1000.0
_KNEE_MEL = 15.0
_LOG_STEP = np.log(6.4) / 27


def _mel_filters() -> Floats:
    top = _KNEE_MEL + np.log(SAMPLE_RATE / 2 / _KNEE_HZ) / _LOG_STEP
    mels = np.linspace(0, top, BANDS + 2)
    edges = np.where(
        mels < _KNEE_MEL,
        mels * _KNEE_HZ / _KNEE_MEL,
        _KNEE_HZ * np.exp(_LOG_STEP * (mels - _KNEE_MEL)),
    )
    hertz = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE)[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    rising, falling = (hertz - low) / (middle - low), (high - hertz) / (high - middle)
    triangles = np.maximum(0, np.minimum(rising, falling))
    return np.asarray(triangles * 2 / (high - low), np.float32)


_FILTERS = _mel_filters()
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)


def log_mel(wave: Floats) -> Floats:
    """Return one row of BANDS values for every HOP samples."""
    padded = np.pad(wave, _WINDOW // 2, mode="reflect")
    windows = sliding_window_view(padded, _WINDOW)[::HOP][:-1]
    spectrum = rfft(windows * _HANN)
    power = spectrum.real**2 + spectrum.imag**2
    bels = np.log10(np.maximum(power @ _FILTERS, 1e-10))
    return np.asarray((np.maximum(bels, bels.max() - _RANGE_BELS) + 4) / 4, np.float32)
