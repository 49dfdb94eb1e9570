"""The shipped model: the transformer and the counts, weighed at each byte by a small network.

The weights depend only on what came before, so the mixture is a true distribution (Neubig and
Dyer, 2016).
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from orrin.native import arrays
from orrin.native.counts import Counts, Tally, recent_along, recent_at_end
from orrin.native.hashing import Bytes, Floats, as_array
from orrin.native.transformer import CONTEXT, Transformer, Weights, softmax

UNSEEN = -1e4
"""Added to the score of an expert that has never seen the context."""

_LATELY = 32
_FLOOR = 1e-4
"""The share of a uniform guess, which bounds what any one byte can cost."""


class Opinions(NamedTuple):
    """By place. The experts are the transformer, a uniform guess, and the counts of each order."""

    probabilities: Floats
    """What each expert gave to the byte that came."""
    features: Floats
    """What could be known, before it came, of whom to trust."""
    has_seen: NDArray[np.bool_]


def consult(predicted: Floats, counts: Counts, data: Bytes) -> Opinions:
    tallies = [*counts.along(data), *recent_along(data)]
    probabilities = _experts(predicted[np.arange(len(data)), data], tallies)
    features = [
        -(predicted * np.log(predicted)).sum(axis=1) / 2,
        predicted.max(axis=1),
        *(np.log1p(each.total) / 4 for each in tallies),
        *(np.log1p(each.kinds) / 2 for each in tallies),
        *_lately(np.log(probabilities + 0.01) / -2).T,
    ]
    always = np.ones(len(data), bool)
    has_seen = np.stack([always, always, *(each.total > 0 for each in tallies)], axis=1)
    return Opinions(probabilities, np.stack(features, axis=1, dtype=np.float32), has_seen)


@dataclass(frozen=True, slots=True)
class Mixture:
    weights: Weights
    mixer: Weights
    counts: Counts
    vocabulary: NDArray[np.uint64]
    """The hashes of the corpus's words, sorted."""

    @classmethod
    def load(cls, file: Path) -> Self:
        parts = arrays.load(file)
        counts = Counts(**parts["counts"])
        return cls(parts["weights"], parts["mixer"], counts, parts["words"]["hashes"])

    def save(self, file: Path) -> None:
        counts = {"keys": self.counts.keys, "before": self.counts.before}
        words = {"hashes": self.vocabulary}
        arrays.save(file, weights=self.weights, mixer=self.mixer, counts=counts, words=words)

    def bits(self, text: bytes) -> tuple[float, float]:
        """The length of a code for the text: by the mixture, and by the transformer alone."""
        data = as_array(text)
        opinions = consult(Transformer(self.weights).predict(data), self.counts, data)
        mixed = (self._trust(opinions) * opinions.probabilities).sum(axis=1)
        alone = opinions.probabilities[:, 0]
        return -float(np.log2(mixed).sum(dtype=float)), -float(np.log2(alone).sum(dtype=float))

    def following(self, text: bytes) -> Floats:
        """The probability of each byte that may come next."""
        data = as_array(text[1 - CONTEXT :] + b"?")  # nothing reads the byte in the last place
        predicted = Transformer(self.weights).predict(data)
        trust = self._trust(consult(predicted, self.counts, data))[-1]
        tallies = [*self.counts.at_end(data), *recent_at_end(data)]
        mixed: Floats = _experts(predicted[-1], tallies) @ trust
        return mixed

    def _trust(self, opinions: Opinions) -> Floats:
        mixer = self.mixer
        hidden = np.maximum(opinions.features @ mixer["0.weight"].T + mixer["0.bias"], 0)
        scores = hidden @ mixer["2.weight"].T + mixer["2.bias"]
        trust = (1 - _FLOOR) * softmax(np.where(opinions.has_seen, scores, UNSEEN))
        trust[:, 1] += _FLOOR
        return trust


def _experts(transformer: Floats, tallies: list[Tally]) -> Floats:
    uniform = np.full_like(transformer, 1 / 256)
    return np.stack([transformer, uniform, *(each.probability() for each in tallies)], axis=1)


def _lately(values: Floats) -> NDArray[np.float64]:
    """For each row, the mean of the few rows before it."""
    rows = np.arange(len(values))
    before = np.cumsum(values, axis=0, dtype=float) - values
    means = (before - before[np.maximum(rows - _LATELY, 0)]) / np.clip(rows, 1, _LATELY)[:, None]
    return np.asarray(means)
