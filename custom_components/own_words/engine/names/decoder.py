"""Whisper-base's decoder, growing a tree of hypotheses over one encoder pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from ..audio import Floats
from ..layers import HEAD_WIDTH, HEADS, WIDTH, gelu, standardise
from .vocabulary import END

_LAYERS = 6
_FEW_ROWS = 8
_BLOCK_BYTES = 2**19
_ROWS_COPIED = 2048
_UNSEEN = -1e4

type _Read = Callable[[str], Floats]


def _project(weight: Floats, rows: Floats) -> Floats:
    """Multiply a few rows by a large [outputs, inputs] matrix.

    BLAS repacks the whole matrix for every matrix product. For very few rows it is
    quicker to take vector products of one cached block at a time.
    """
    if len(rows) > _FEW_ROWS:
        return np.asarray((weight @ rows.T).T, order="C")
    products = np.empty((len(rows), len(weight)), np.float32)
    height = _BLOCK_BYTES // weight[0].nbytes
    for start in range(0, len(weight), height):
        block = slice(start, start + height)
        np.matvec(weight[block], rows, out=products[:, block])
    return products


@dataclass(frozen=True, slots=True)
class _Map:
    """As a Linear, but laid out for a handful of rows."""

    weight: Floats
    bias: Floats

    @classmethod
    def load(cls, read: _Read, *names: str, norm: str | None = None) -> _Map:
        weights, biases = [], []
        for name in names:
            scale = np.float32(HEAD_WIDTH**-0.5 if name.endswith("q_proj") else 1)
            weights.append(read(f"{name}.weight") * scale)
            has_bias = not name.endswith("k_proj")
            bias = read(f"{name}.bias") if has_bias else np.zeros(WIDTH, np.float32)
            biases.append(bias * scale)
        weight, bias = np.vstack(weights), np.hstack(biases)
        if norm:
            bias += weight @ read(f"{norm}.bias")
            weight *= read(f"{norm}.weight")
        return cls(weight, bias)

    def __call__(self, rows: Floats) -> Floats:
        return _project(self.weight, rows) + self.bias


class _Layer:
    def __init__(self, read: _Read) -> None:
        own = [f"self_attn.{part}_proj" for part in "qkv"]
        self.query_key_value = _Map.load(read, *own, norm="self_attn_layer_norm")
        self.mix = _Map.load(read, "self_attn.out_proj")
        self.audio_query = _Map.load(
            read, "encoder_attn.q_proj", norm="encoder_attn_layer_norm"
        )
        self.audio_key_value = _Map.load(
            read, "encoder_attn.k_proj", "encoder_attn.v_proj"
        )
        self.audio_mix = _Map.load(read, "encoder_attn.out_proj")
        self.widen = _Map.load(read, "fc1", norm="final_layer_norm")
        self.narrow = _Map.load(read, "fc2")


class Decoder:
    """The weights."""

    def __init__(self, weights: Path) -> None:
        with safe_open(weights, "numpy") as tensors:

            def reader(prefix: str) -> _Read:
                return lambda name: np.asarray(tensors.get_tensor(prefix + name))

            read = reader("model.decoder.")
            stored = tensors.get_slice("model.decoder.embed_tokens.weight")
            self.embeddings = np.empty(stored.get_shape(), np.float32)
            # In pieces, because the event loop stands still while one is copied.
            for start in range(0, len(self.embeddings), _ROWS_COPIED):
                end = min(start + _ROWS_COPIED, len(self.embeddings))
                self.embeddings[start:end] = stored[start:end]
            self.positions = read("embed_positions.weight")
            self.gain, self.shift = read("layer_norm.weight"), read("layer_norm.bias")
            self.layers = [
                _Layer(reader(f"model.decoder.layers.{index}."))
                for index in range(_LAYERS)
            ]

    def memory_of(self, frames: Floats) -> list[Floats]:
        """Return each layer's keys and values for some of the encoder's frames."""
        return [_heads(layer.audio_key_value(frames)) for layer in self.layers]


class Decoding:
    """The keys and values of every token tried so far, each computed once.

    A token is known by its place in the order of feeding. It sees only its own
    ancestors, so hypotheses share their beginnings and nothing is ever copied.
    """

    def __init__(
        self, decoder: Decoder, memory: list[Floats], frame_bias: Floats, capacity: int
    ) -> None:
        self._decoder = decoder
        self._audio = memory
        self._frame_bias = frame_bias
        self._cache = np.empty((_LAYERS, 2, HEADS, capacity, HEAD_WIDTH), np.float32)
        self._sees = np.zeros((capacity, capacity), bool)
        self._outputs = np.empty((capacity, WIDTH), np.float32)
        self._size = 0

    def feed(self, tokens: Sequence[int], parents: Sequence[int | None]) -> range:
        """Run one pass over the weights. A parent may be among these tokens."""
        start, end = self._size, self._size + len(tokens)
        for place, parent in enumerate(parents, start):
            if parent is not None:
                self._sees[place] = self._sees[parent]
            self._sees[place, place] = True
        sees = self._sees[start:end, :end]
        mask = np.where(sees, np.float32(0), np.float32(_UNSEEN))
        decoder = self._decoder
        rows = decoder.embeddings[tokens] + decoder.positions[sees.sum(axis=1) - 1]
        for layer, cache, audio in zip(
            decoder.layers, self._cache, self._audio, strict=True
        ):
            heads = _heads(layer.query_key_value(standardise(rows)))
            cache[:, :, start:end] = heads[1:]
            rows += layer.mix(_attend(heads[0], cache[:, :, :end], mask))
            (queries,) = _heads(layer.audio_query(standardise(rows)))
            rows += layer.audio_mix(_attend(queries, audio, self._frame_bias))
            rows += layer.narrow(gelu(layer.widen(standardise(rows))))
        self._outputs[start:end] = standardise(rows) * decoder.gain + decoder.shift
        self._size = end
        return range(start, end)

    def logits(self, places: range) -> Floats:
        """Return, for each of some places, the scores of the token that follows."""
        return _project(self._decoder.embeddings[: END + 1], self._outputs[places])


def _heads(rows: Floats) -> Floats:
    return rows.reshape(len(rows), -1, HEADS, HEAD_WIDTH).transpose(1, 2, 0, 3)


def _attend(queries: Floats, keys_values: Floats, bias: Floats) -> Floats:
    keys, values = keys_values
    weights = queries @ keys.swapaxes(-1, -2) + bias
    weights -= weights.max(axis=-1, keepdims=True)
    # Lower weights would be subnormal floats, which are very slow to multiply.
    np.exp(np.maximum(weights, -60, out=weights), out=weights)
    mixed = weights @ values / weights.sum(axis=-1, keepdims=True)
    return np.asarray(mixed.swapaxes(0, 1).reshape(-1, WIDTH), np.float32)
