"""Writes encoder_reference.npz with the `transformers` implementation of Whisper.

It needs torch and transformers, which the product and the tests do not:
python tests/engine/make_encoder_reference.py
"""

from pathlib import Path

import numpy as np
import torch
from transformers import WhisperFeatureExtractor, WhisperModel

SOURCE = {
    "pretrained_model_name_or_path": "openai/whisper-base",
    "revision": "e37978b90ca9030d5170a5c07aadb050351a65bb",
}
EVERY = 16


def signal():
    """A gliding buzz in bursts, over a little noise."""
    time = np.arange(19_200) / 16_000
    phase = 2 * np.pi * (110 * time + 40 * time**2)
    buzz = sum(np.sin(k * phase) * np.cos(k * time) / k for k in range(1, 30))
    noise = np.random.default_rng(0).standard_normal(len(time))
    return np.rint(3000 * buzz * np.sin(8 * time) ** 2 + 60 * noise).astype(np.int16)


def main():
    samples = signal()
    extractor = WhisperFeatureExtractor.from_pretrained(**SOURCE)
    mel = extractor(
        samples / 32768, sampling_rate=16_000, padding="longest", return_tensors="pt"
    ).input_features
    encoder = WhisperModel.from_pretrained(**SOURCE).encoder.eval()
    # Shorten the window to the clip, which is all that our encoder does differently.
    frames = encoder.config.max_source_positions = mel.shape[-1] // 2
    positions = encoder.embed_positions.weight[:frames]
    encoder.embed_positions = torch.nn.Embedding.from_pretrained(positions)
    with torch.no_grad():
        output = encoder(mel, output_hidden_states=True)
    np.savez_compressed(
        Path(__file__).with_name("encoder_reference.npz"),
        samples=samples,
        mel=mel[0].T.numpy()[:, ::4],
        layers=np.stack([one[0, :, ::EVERY] for one in output.hidden_states[:6]]),
        final=output.last_hidden_state[0, :, ::EVERY].numpy(),
    )


if __name__ == "__main__":
    main()
