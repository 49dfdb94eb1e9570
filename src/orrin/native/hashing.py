"""Hashes of what leads up to each place in a text."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Hashes = NDArray[np.uint64]
Floats = NDArray[np.float32]

LONGEST_WORD = 12
"""Of a longer word, only this many bytes from its end count."""

IS_LETTER = np.array([byte > 127 or chr(byte).isalpha() or byte == 39 for byte in range(256)])
"""By byte. The apostrophe counts, and so does all that is not ASCII."""

_LOWER_CASE = np.uint8(32)
_ODD = np.uint64(0x9E3779B97F4A7C15)


def as_array(data: bytes) -> Bytes:
    return np.frombuffer(data, np.uint8)


def contexts(data: Bytes, orders: tuple[int, ...]) -> list[Hashes]:
    """For each order, rising, the hash of that many bytes before each place."""
    hashes, found = np.zeros(data.shape, np.uint64), []
    for order in range(orders[-1] + 1):
        if order:
            hashes = _stir(hashes, _delayed(data, order))
        if order in orders:
            found.append(hashes)
    return found


def grams_and_word(data: Bytes) -> list[Hashes]:
    """Of the two bytes, the three bytes and the word that end at each place."""
    pair = _stir(_stir(np.zeros(data.shape, np.uint64), data), _delayed(data, 1))
    word, in_word = (
        _stir(np.ones(data.shape, np.uint64), data | _LOWER_CASE),
        np.ones(data.shape, bool),
    )
    for back in range(1, LONGEST_WORD):
        earlier = _delayed(data, back)
        in_word &= IS_LETTER[earlier]
        word = np.where(in_word, _stir(word, earlier | _LOWER_CASE), word)
    return [pair, _stir(pair, _delayed(data, 2)), word]


def _delayed(data: Bytes, by: int) -> Bytes:
    """Along the last axis. What comes before the start reads as line breaks."""
    delayed = np.full(data.shape, ord("\n"), np.uint8)
    delayed[..., by:] = data[..., : max(data.shape[-1] - by, 0)]
    return delayed


def _stir(hashes: Hashes, data: Bytes) -> Hashes:
    stirred: Hashes = (hashes + data + np.uint64(1)) * _ODD
    return stirred ^ (stirred >> np.uint64(29))
