"""N-gram counts: of the corpus, and of the text so far.

A key is a context's hash with the next byte as its last eight bits. Two contexts that collide
merely share their counts, so the probabilities still sum to one.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from orrin.native.hashing import Bytes, Floats, Hashes, contexts

CORPUS_ORDERS = (1, 2, 3, 4, 5, 6, 8, 12)
RECENT_ORDERS = (0, 1, 2, 3, 4, 6, 9, 16)
DISCOUNT = 0.6

_EIGHT_BITS = np.uint64(8)
_EVERY_BYTE = np.arange(256, dtype=np.uint8)


class Tally(NamedTuple):
    """How one context has gone on."""

    hits: NDArray[Any]
    """Times that it went on with the byte in question."""
    total: NDArray[Any]
    kinds: NDArray[Any]
    """How many different bytes it went on with."""

    def probability(self) -> Floats:
        """It sums to one over the 256 bytes, or to nothing for a context never seen."""
        kept = np.maximum(self.total - DISCOUNT * self.kinds, 1 - DISCOUNT)
        share: Floats = (np.maximum(self.hits - DISCOUNT, 0) / kept).astype(np.float32)
        return share


@dataclass(frozen=True, slots=True)
class Counts:
    keys: Hashes
    """Sorted."""
    before: NDArray[np.uint32]
    """The sum of the counts of all earlier keys, and lastly of all."""

    @classmethod
    def of(cls, data: Bytes) -> Self:
        keys = np.concatenate([stem | data for stem in _stems(data, CORPUS_ORDERS)])
        keys.sort()
        starts = np.flatnonzero(_starts_a_run(keys))
        return cls(keys[starts], np.append(starts, len(keys)).astype(np.uint32))

    def along(self, data: Bytes) -> list[Tally]:
        """For each order, the tally of each byte in its context."""
        return [self._tally(stem, data) for stem in _stems(data, CORPUS_ORDERS)]

    def at_end(self, data: Bytes) -> list[Tally]:
        """For each order, the tallies of all the bytes that the last one might have been."""
        return [self._tally(stem[-1:], _EVERY_BYTE) for stem in _stems(data, CORPUS_ORDERS)]

    def _tally(self, stems: Hashes, data: Bytes) -> Tally:
        keys, before = self.keys, self.before
        first, end = keys.searchsorted(stems), keys.searchsorted(stems | np.uint64(255), "right")
        hits = before[keys.searchsorted(stems | data, "right")]
        hits -= before[keys.searchsorted(stems | data)]
        return Tally(hits, before[end] - before[first], end - first)


def recent_along(data: Bytes) -> list[Tally]:
    """As `Counts.along`, but each place counts only the text before it."""
    tallies = []
    for stems in _stems(data, RECENT_ORDERS):
        each = np.ones(len(data), np.int64)
        hits = _sum_of_earlier(stems | data, each)
        kinds = _sum_of_earlier(stems, (hits == 0).astype(np.int64))
        tallies.append(Tally(hits, _sum_of_earlier(stems, each), kinds))
    return tallies


def recent_at_end(data: Bytes) -> list[Tally]:
    followers = (data[:-1][stems[:-1] == stems[-1]] for stems in _stems(data, RECENT_ORDERS))
    counted = (np.bincount(each, minlength=256) for each in followers)
    return [Tally(hits, hits.sum(keepdims=True), (hits > 0).sum(keepdims=True)) for hits in counted]


def _stems(data: Bytes, orders: tuple[int, ...]) -> list[Hashes]:
    return [hashes << _EIGHT_BITS for hashes in contexts(data, orders)]


def _sum_of_earlier(keys: Hashes, values: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each place, the sum of the values at earlier places with the same key."""
    order = np.argsort(keys, kind="stable")
    running = np.cumsum(values[order]) - values[order]
    sums = np.empty_like(values)
    sums[order] = running - np.maximum.accumulate(running * _starts_a_run(keys[order]))
    return sums


def _starts_a_run(keys: Hashes) -> NDArray[np.bool_]:
    return np.append(True, keys[1:] != keys[:-1])
