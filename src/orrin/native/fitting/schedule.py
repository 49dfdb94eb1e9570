"""How large a model to train, on what, and how hard: all from the corpus and the time given."""

from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import NDArray

from orrin.native.corpus import Corpus
from orrin.native.hashing import LONGEST_WORD, as_array
from orrin.native.transformer import CONTEXT, cues

SHALLOWEST = 2
DEEPEST = 12

PASSES = 40
"""Over new text, at most. More would only teach it by rote."""

OLD_PASSES = 20
"""Over what it has learned before, so that the new does not push that out."""

_WARM_UP = 20
_FEWEST_STEPS = 100


def depth_for(corpus_bytes: int, seconds: float) -> int:
    """A block more for each doubling of the text, as long as there has been time to train it.

    >>> depth_for(30_000, 600), depth_for(400_000, 60), depth_for(400_000, 600)
    (2, 2, 3)
    """
    deserved = min(log2(corpus_bytes / 50_000), log2(seconds / 60))
    return min(max(round(deserved), SHALLOWEST), DEEPEST)


def pace(step: int, share_done: float) -> float:
    """The learning rate rises, holds, and falls to nearly nothing over the last 70% of a run."""
    return min((step + 1) / _WARM_UP, 1.0, (1 - share_done) / 0.7 + 0.02)


def dropout(passes: float) -> float:
    """Text seen once needs none. It rises in steps as the text comes round again."""
    return 0.025 * min(int(log2(1 + passes)), 5)


@dataclass(frozen=True, slots=True)
class Batch:
    cues: NDArray[np.int64]
    targets: NDArray[np.int64]


class Sampler:
    """Draws windows from the old text and the new, in proportion to the passes due to each."""

    def __init__(self, corpus: Corpus, seconds: float, seed: int) -> None:
        old, new = len(corpus.old), len(corpus.new)
        self._random = np.random.default_rng(seed)
        self._old, self._size = old, old + new
        self._data = as_array(b"\n" * LONGEST_WORD + corpus.training)
        due = OLD_PASSES * old + PASSES * new
        # Much old text must not drown a little new, but repeating that little has its limit too.
        self._new_share = min(max(PASSES * new / due, 0.25), 8 * new / (old + new))
        self._rows = 32 if seconds >= 30 and self._size >= 100_000 else 16
        self.steps = max(due // (self._rows * CONTEXT), _FEWEST_STEPS)
        """How many batches the text is good for."""

    def passes(self, steps: float) -> float:
        return steps * self._rows * CONTEXT / self._size

    def draw(self) -> Batch:
        is_new = self._random.random(self._rows) < self._new_share
        lowest, highest = np.where(is_new, self._old, 0), np.where(is_new, self._size, self._old)
        starts = self._random.integers(lowest, highest)[:, None]
        rows = self._data.take(starts + np.arange(LONGEST_WORD + CONTEXT), mode="wrap")
        inputs = cues(rows[:, :-1])[:, LONGEST_WORD - 1 :]
        return Batch(inputs, rows[:, LONGEST_WORD:].astype(np.int64))
