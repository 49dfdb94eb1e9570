"""The transformer's shape, and its forward pass in numpy, so that using it needs no PyTorch.

It reads bytes, so it has no vocabulary to outgrow. Each byte comes with hashed cues for the
n-grams and the word that it ends, which gives it most of the speed of learning from words.
Attention falls off with distance (ALiBi: Press et al., 2022).
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from orrin.native.hashing import Bytes, Floats, as_array, grams_and_word

WIDTH = 128
HIDDEN = 3 * WIDTH
HEADS = 4
CONTEXT = 64
BUCKETS = 8192
NORM_FLOOR = 1e-6

Weights = Mapping[str, Floats]

_STRIDE = CONTEXT // 2
_WINDOWS_AT_ONCE = 16


def cues(data: Bytes) -> NDArray[np.int64]:
    """The rows of the embedding that are summed at each place, along a new last axis."""
    hashed = [256 + (each >> np.uint64(20)) % BUCKETS for each in grams_and_word(data)]
    return np.stack([data, *hashed], axis=-1).astype(np.int64)


def attention_bias() -> Floats:
    distance = np.arange(CONTEXT)[:, None] - np.arange(CONTEXT)
    slopes = np.logspace(0, -7, HEADS, base=2)[:, None, None]
    return np.where(distance < 0, -1e4, -slopes * distance).astype(np.float32)


def depth_of(weights: Weights) -> int:
    return sum(name.endswith(".attend.weight") for name in weights)


def windows(length: int) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Overlapping rows of places that cover a text, and in which row each place is scored."""
    size = min(length, CONTEXT)
    starts = np.minimum(np.arange(0, length - size + _STRIDE, _STRIDE), length - size)
    places = starts[:, None] + np.arange(size)
    return places, places >= np.append(0, starts[:-1] + size)[:, None]


class Transformer:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._bias = attention_bias()

    def predict(self, data: Bytes) -> Floats:
        """For each place, the probability of every byte, given only the bytes before it."""
        # Whole windows, so that no prediction depends on where the text happens to end.
        length = len(data) if len(data) <= CONTEXT else -(-len(data) // _STRIDE) * _STRIDE
        inputs = cues(as_array((b"\n" + data.tobytes()).ljust(length)[:length]))
        places, is_scored = windows(length)
        predicted = np.empty((length, 256), np.float32)
        for start in range(0, len(places), _WINDOWS_AT_ONCE):
            some, scored = (each[start : start + _WINDOWS_AT_ONCE] for each in (places, is_scored))
            predicted[some[scored]] = softmax(self._logits(inputs[some])[scored.ravel()])
        return predicted[: len(data)]

    def bits(self, data: Bytes) -> Floats:
        return -np.log2(self.predict(data)[np.arange(len(data)), data])

    def _logits(self, inputs: NDArray[np.int64]) -> Floats:
        weights = self._weights
        x = weights["embedding.weight"][inputs].sum(axis=2).reshape(-1, WIDTH)
        for block in (f"blocks.{index}" for index in range(depth_of(weights))):
            x += self._attention(block, _norm(x).reshape(len(inputs), -1, WIDTH))
            hidden = np.maximum(_norm(x) @ weights[f"{block}.expand.weight"].T, 0)
            x += (hidden * hidden) @ weights[f"{block}.shrink.weight"].T
        logits: Floats = _norm(x) @ weights["head.weight"].T
        return logits

    def _attention(self, block: str, x: Floats) -> Floats:
        weights, (rows, size, _) = self._weights, x.shape
        x[:, 1:] += weights[f"{block}.echo"] * x[:, :-1]
        projected = x.reshape(-1, WIDTH) @ weights[f"{block}.attend.weight"].T
        query, key, value = projected.reshape(rows, size, 3, HEADS, -1).transpose(2, 0, 3, 1, 4)
        scores = query @ key.swapaxes(2, 3) * (WIDTH // HEADS) ** -0.5
        attended = softmax(scores + self._bias[:, :size, :size]) @ value
        merged: Floats = attended.swapaxes(1, 2).reshape(-1, WIDTH)
        return merged @ weights[f"{block}.merge.weight"].T


def softmax(scores: Floats) -> Floats:
    # The floor keeps every logarithm finite, and the arithmetic clear of slow denormal numbers.
    powers = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -40))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def _norm(x: Floats) -> Floats:
    normed: Floats = x / np.sqrt((x * x).mean(axis=-1, keepdims=True) + NORM_FLOOR)
    return normed
