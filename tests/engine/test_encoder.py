"""The NumPy encoder against values from the `transformers` implementation."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from scipy.special import ndtr

from custom_components.own_words.engine import encoder
from custom_components.own_words.engine.audio import SAMPLE_RATE, to_floats
from custom_components.own_words.engine.encoder import FRAME_SAMPLES
from custom_components.own_words.engine.spectrogram import log_mel

EVERY = 16


@pytest.fixture(scope="module")
def reference():
    return dict(np.load(Path(__file__).with_name("encoder_reference.npz")))


def relative_error(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def test_the_spectrogram_is_whispers(reference):
    mel = log_mel(to_floats(reference["samples"]))
    np.testing.assert_allclose(mel[:, ::4], reference["mel"], atol=1e-3)


def worst_layer_error(model, reference):
    encoding = model.encoder.encode(to_floats(reference["samples"]))
    ours = [*map(encoding.layer, range(6)), encoding.final()]
    theirs = [*reference["layers"], reference["final"]]
    return max(
        relative_error(one[:, ::EVERY], other)
        for one, other in zip(ours, theirs, strict=True)
    )


def test_every_layer_is_whispers_given_the_exact_gelu(model, reference):
    with patch.object(encoder, "gelu", lambda values: values * ndtr(values)):
        assert worst_layer_error(model, reference) < 1e-4


def test_the_quick_gelu_costs_about_a_hundredth(model, reference):
    assert worst_layer_error(model, reference) < 0.015


def test_audio_longer_than_whispers_window_is_encoded_whole(model):
    wave = np.random.default_rng(0).normal(0, 0.01, 31 * SAMPLE_RATE)
    frames = model.encoder.encode(wave.astype(np.float32)).layer(0)
    assert len(frames) == len(wave) // FRAME_SAMPLES
