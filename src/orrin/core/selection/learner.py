"""The value of one arm, as a function of context that may change over time.

This is LinUCB (Li et al., 2010) in its dual form, as a Gaussian process over past experiences,
with the time-varying kernel of Bogunovic, Scarlett and Cevher (2016). Keeping experiences
instead of weights lets a reward that arrives late revise exactly the one that earned it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from zlib import crc32

import numpy as np

CAPACITY = 128
DIMENSIONS = 2048
NOISE = 0.2
PERSISTENCE = 0.99
"""How alike the arm's values are from one of its pulls to the next."""

EXPLORATION = 0.15


@dataclass(frozen=True, slots=True)
class Context:
    """A sparse unit vector. Names are hashed, so a stored context holds no words."""

    indices: tuple[int, ...]
    values: tuple[float, ...]

    @staticmethod
    def of(features: Mapping[str, float]) -> "Context":
        hashed: dict[int, float] = {}
        for name, value in features.items():
            sign, index = divmod(crc32(name.encode()) % (2 * DIMENSIONS), DIMENSIONS)
            hashed[index] = hashed.get(index, 0.0) + (value if sign else -value)
        length = sqrt(sum(value * value for value in hashed.values())) or 1.0
        return Context(tuple(hashed), tuple(round(v / length, 4) for v in hashed.values()))


def similarities(contexts: Sequence[Context]) -> np.ndarray:
    """Of each with each."""
    dense = np.zeros((len(contexts), DIMENSIONS), dtype=np.float32)
    for row, context in zip(dense, contexts, strict=True):
        row[list(context.indices)] = context.values
    return dense @ dense.T


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    doubt: float
    """One standard deviation: 1 for a context unlike any seen."""

    @property
    def exploration(self) -> float:
        return EXPLORATION * self.doubt


class Learner:
    """
    >>> learner, day, night = Learner(), Context.of({"day": 1}), Context.of({"night": 1})
    >>> for key in range(10):
    ...     learner.learn(key, *((day, 1.0) if key % 2 else (night, -1.0)))
    >>> round(learner.estimate(day).value, 1), round(learner.estimate(night).value, 1)
    (0.9, -0.9)
    """

    def __init__(self) -> None:
        self._slots: dict[int, int] = {}
        self._free = list(range(CAPACITY))
        self._step = 0
        self._contexts = np.zeros((DIMENSIONS, CAPACITY), dtype=np.float32)
        self._steps = np.zeros(CAPACITY)
        self._rewards = np.zeros(CAPACITY)
        self._weights = np.zeros(CAPACITY)
        self._precision = np.zeros((CAPACITY, CAPACITY))
        self._latest: tuple[Context, Estimate] | None = None

    def estimate(self, context: Context) -> Estimate:
        """Idle cycles ask about one context again and again."""
        if self._latest is None or self._latest[0] is not context:
            self._latest = context, self._estimate(context)
        return self._latest[1]

    def learn(self, key: int, context: Context, reward: float, weight: float = 1.0) -> None:
        """Add an experience, in place of any with the same key. When full, the oldest goes."""
        if key in self._slots:
            self._forget(key)
        elif not self._free:
            self._forget(next(iter(self._slots)))
        covariance = self._covariance(context)
        influence = self._precision @ covariance
        residual = 1 + NOISE / weight - float(influence @ covariance)
        slot = self._slots[key] = self._free.pop()
        influence[slot] = -1
        self._precision += np.outer(influence, influence / residual)
        self._contexts[list(context.indices), slot] = context.values
        self._steps[slot], self._rewards[slot], self._weights[slot] = self._step, reward, weight
        self._step += 1
        self._latest = None

    def forget_like(self, context: Context, similarity: float, lighter_than: float) -> None:
        alike = (self._similarity(context) >= similarity) & (self._weights < lighter_than)
        for key in [key for key, slot in self._slots.items() if alike[slot]]:
            self._forget(key)

    def forget_outdated(self, context: Context, similarity: float, agreeing: int) -> None:
        """If the latest experiences like this one agree in sign, drop older ones that do not."""
        is_alike = self._similarity(context) >= similarity
        alike = [
            (key, self._rewards[slot] > 0) for key, slot in self._slots.items() if is_alike[slot]
        ]
        lately = {is_good for _, is_good in alike[-agreeing:]}
        for key, is_good in alike[:-agreeing]:
            if is_good not in lately:
                self._forget(key)

    def _estimate(self, context: Context) -> Estimate:
        covariance = self._covariance(context)
        influence = self._precision @ covariance
        doubt = sqrt(max(1 - float(influence @ covariance), 0.0))
        return Estimate(float(influence @ self._rewards), doubt)

    def _similarity(self, context: Context) -> np.ndarray:
        similarity: np.ndarray = np.array(context.values) @ self._contexts[list(context.indices)]
        return similarity

    def _covariance(self, context: Context) -> np.ndarray:
        covariance: np.ndarray = self._similarity(context) * PERSISTENCE ** (
            self._step - self._steps
        )
        return covariance

    def _forget(self, key: int) -> None:
        slot = self._slots.pop(key)
        column = self._precision[slot].copy()
        self._precision -= np.outer(column, column / column[slot])
        self._precision[slot] = self._precision[:, slot] = self._contexts[:, slot] = 0
        self._free.append(slot)
        self._latest = None
