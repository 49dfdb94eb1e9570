"""The learned value of every function, and the stored experience it is learned from."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from orrin.base import codec
from orrin.base.store import Migration, Store
from orrin.core.selection.learner import CAPACITY, Context, Estimate, Learner, similarities
from orrin.values.decisions import CHANGE_OF_MIND

MIGRATIONS = (
    Migration(
        "selection.experiences",
        """CREATE TABLE experiences (
            id INTEGER PRIMARY KEY,
            function TEXT NOT NULL,
            decision INTEGER NOT NULL,
            context TEXT NOT NULL,
            reward REAL NOT NULL,
            verdict INTEGER NOT NULL,
            UNIQUE (function, decision)
        )""",
    ),
)

VERDICT_WEIGHT = 5.0
OVERRULED_FROM = 0.5
"""A verdict overrules the unjudged experiences that are at least this similar to it."""

MOST_VERDICTS = CAPACITY * 3 // 4
_TYPICAL_OF = 10

AGED_BY_A_LIKE_VERDICT = 24
"""A verdict ages by one for each later verdict, and by this much if that is about the same thing.

What is muted is never rated again, so it would otherwise be the first to be forgotten.
"""


class _Experience(NamedTuple):
    id: int
    decision: int
    context: Context
    reward: float
    verdict: bool


class LearnedValues:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._learners: dict[str, Learner] = defaultdict(Learner)
        self.replay()

    def estimate(self, function: str, context: Context) -> Estimate:
        return self._learners[function].estimate(context)

    def typical(self, function: str, value_in: Callable[[int, Context], float]) -> float | None:
        """Its value now, averaged over its latest decisions and contexts. Any thread may ask."""
        select = """SELECT decision, context FROM experiences
            WHERE function = ? ORDER BY id DESC LIMIT ?"""
        with self._store.transaction():  # the loop learns only while it holds the store
            rows = self._store.rows(select, function, _TYPICAL_OF)
            values = [value_in(id_, codec.load(Context, context)) for id_, context in rows]
        return fmean(values) if values else None

    def learn(
        self,
        function: str,
        decision: int,
        context: Context,
        reward: float,
        *,
        verdict: bool = False,
    ) -> float:
        """Learn a decision's whole reward so far, and return the error of the value before."""
        error = reward - self.estimate(function, context).value
        self._store.write(
            "INSERT OR REPLACE INTO experiences VALUES (NULL, ?, ?, ?, ?, ?)",
            *(function, decision, codec.dump(context), reward, verdict),
            lazy=True,
        )
        self._teach(function, decision, context, reward, verdict)
        return error

    def unlearn(self, decision: int) -> None:
        """Drop the verdicts on a decision. What they had overruled counts again."""
        self._store.write("DELETE FROM experiences WHERE decision = ? AND verdict", decision)
        self.replay()

    def replay(self) -> None:
        """Learn everything afresh, the user's verdicts last.

        Otherwise routine experience would age a verdict and in the end push it out.
        """
        stored: dict[str, list[_Experience]] = defaultdict(list)
        for function, id_, decision, context, reward, verdict in self._store.rows(
            "SELECT function, id, decision, context, reward, verdict FROM experiences ORDER BY id"
        ):
            context = codec.load(Context, context)
            stored[function].append(_Experience(id_, decision, context, reward, verdict))
        self._learners.clear()
        kept = []
        for function, experiences in stored.items():
            routine = [each for each in experiences if not each.verdict]
            verdicts = _stalest_first([each for each in experiences if each.verdict])
            for each in (*routine[-CAPACITY:], *verdicts[-MOST_VERDICTS:]):
                self._teach(function, each.decision, each.context, each.reward, each.verdict)
                kept.append(each.id)
        self._store.write(
            "DELETE FROM experiences WHERE id NOT IN (SELECT value FROM json_each(?))",
            json.dumps(kept),
            lazy=True,
        )

    def _teach(
        self, function: str, key: int, context: Context, reward: float, verdict: bool
    ) -> None:
        learner = self._learners[function]
        if verdict:
            learner.forget_like(context, OVERRULED_FROM, lighter_than=VERDICT_WEIGHT)
        learner.learn(key, context, reward, VERDICT_WEIGHT if verdict else 1.0)
        if verdict:
            learner.forget_outdated(context, OVERRULED_FROM, CHANGE_OF_MIND)


def _stalest_first(verdicts: Sequence[_Experience]) -> list[_Experience]:
    """They come oldest first, and those about the same thing stay in that order."""
    are_alike = similarities([each.context for each in verdicts]) >= OVERRULED_FROM
    successors = np.zeros(len(verdicts))
    for place in reversed(range(len(verdicts))):
        later = successors[place + 1 :][are_alike[place, place + 1 :]]
        successors[place] = later.max(initial=-1) + 1
    staleness = AGED_BY_A_LIKE_VERDICT * successors - np.arange(len(verdicts))
    return [verdicts[place] for place in np.argsort(-staleness, kind="stable")]
