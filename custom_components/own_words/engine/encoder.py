"""Whisper-base's encoder, run on audio of its own length rather than on 30 s."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors import safe_open

from .audio import Floats
from .layers import HEAD_WIDTH, HEADS, WIDTH, Linear, attend, gelu, standardise
from .spectrogram import HOP, log_mel

LAYERS = 6
FRAME_SAMPLES = 2 * HOP
_WINDOW_FRAMES = 1500

type _Read = Callable[[str], Floats]


@dataclass(frozen=True, slots=True)
class _Block:
    query_key_value: Linear
    mix: Linear
    widen: Linear
    narrow: Linear

    @classmethod
    def load(cls, read: _Read, index: int) -> _Block:
        def pair(name: str) -> tuple[Floats, Floats]:
            prefix = f"layers.{index}.{name}"
            return read(f"{prefix}.weight").T, read(f"{prefix}.bias")

        query, query_bias = (
            part * HEAD_WIDTH**-0.5 for part in pair("self_attn.q_proj")
        )
        key = read(f"layers.{index}.self_attn.k_proj.weight").T
        value, value_bias = pair("self_attn.v_proj")
        joined = Linear(
            np.hstack([query, key, value]),
            np.hstack([query_bias, np.zeros_like(query_bias), value_bias]),
        )
        return cls(
            joined.after_norm(*pair("self_attn_layer_norm")),
            Linear(*pair("self_attn.out_proj")),
            Linear(*pair("fc1")).after_norm(*pair("final_layer_norm")),
            Linear(*pair("fc2")),
        )

    def __call__(self, frames: Floats) -> Floats:
        joined = self.query_key_value(standardise(frames))
        heads = joined.reshape(-1, 3, HEADS, HEAD_WIDTH).transpose(1, 2, 0, 3)
        mixed = self.mix(attend(*heads).swapaxes(0, 1).reshape(-1, WIDTH))
        mixed += frames
        output = self.narrow(gelu(self.widen(standardise(mixed))))
        output += mixed
        return output


def _convolution(read: _Read, name: str) -> Linear:
    return Linear(read(f"{name}.weight").reshape(WIDTH, -1).T, read(f"{name}.bias"))


def _neighbourhoods(rows: Floats, stride: int) -> Floats:
    windows = sliding_window_view(np.pad(rows, ((1, 1), (0, 0))), 3, axis=0)[::stride]
    return np.ascontiguousarray(windows).reshape(len(windows), -1)


class Encoder:
    """The weights."""

    def __init__(self, weights: Path) -> None:
        with safe_open(weights, "numpy") as tensors:

            def read(name: str) -> Floats:
                return np.asarray(tensors.get_tensor(f"model.encoder.{name}"))

            self._first = _convolution(read, "conv1")
            self._second = _convolution(read, "conv2")
            self._positions = read("embed_positions.weight")
            self.blocks = [_Block.load(read, index) for index in range(LAYERS)]
            self.gain, self.shift = read("layer_norm.weight"), read("layer_norm.bias")

    def encode(self, wave: Floats) -> Encoding:
        """Start a pass that yields one frame for every FRAME_SAMPLES."""
        return Encoding(self, wave)

    def embed(self, wave: Floats) -> list[Floats]:
        """Return the first layer's input, in windows that Whisper has positions for."""
        rows = gelu(self._first(_neighbourhoods(log_mel(wave), 1)))
        frames = gelu(self._second(_neighbourhoods(rows, 2)))
        windows = np.array_split(frames, -(-len(frames) // _WINDOW_FRAMES))
        return [part + self._positions[: len(part)] for part in windows]


class Encoding:
    """One pass, taken only as deep as somebody reads it."""

    def __init__(self, encoder: Encoder, wave: Floats) -> None:
        self._encoder = encoder
        self._wave = wave
        self._layers: list[list[Floats]] = []

    def layer(self, depth: int) -> Floats:
        """Return the frames after this many layers."""
        self._layers = self._layers or [self._encoder.embed(self._wave)]
        for block in self._encoder.blocks[len(self._layers) - 1 : depth]:
            self._layers.append([block(window) for window in self._layers[-1]])
        return np.concatenate(self._layers[depth])

    def final(self) -> Floats:
        """Return what Whisper's decoder reads."""
        frames = standardise(self.layer(LAYERS))
        return frames * self._encoder.gain + self._encoder.shift
