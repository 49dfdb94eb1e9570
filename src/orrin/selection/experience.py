"""The learned value of every function, and the stored experience it is learned from."""

from collections import defaultdict
from statistics import fmean

from orrin.selection.learner import CAPACITY, Context, Estimate, Learner
from orrin.store import Migration, Store
from orrin.values import codec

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

CHANGE_OF_MIND = 3
"""So many like verdicts in a row overrule the earlier ones that went the other way."""

MOST_VERDICTS = CAPACITY * 3 // 4
_TYPICAL_OF = 10

_WORTH_KEEPING = """
    SELECT id FROM (
        SELECT id, verdict, row_number() OVER (PARTITION BY function, verdict ORDER BY id DESC) age
        FROM experiences
    ) WHERE age <= iif(verdict, ?, ?)"""


class LearnedValues:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._learners: dict[str, Learner] = defaultdict(Learner)
        self.replay()

    def estimate(self, function: str, context: Context) -> Estimate:
        return self._learners[function].estimate(context)

    def typical(self, function: str) -> float | None:
        """Its value now, averaged over its latest contexts. Any thread may ask."""
        select = "SELECT context FROM experiences WHERE function = ? ORDER BY id DESC LIMIT ?"
        with self._store.transaction():  # the loop learns only while it holds the store
            rows = self._store.rows(select, function, _TYPICAL_OF)
            values = [self.estimate(function, codec.load(Context, c)).value for (c,) in rows]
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

    def replay(self) -> None:
        """Learn everything afresh, the user's verdicts last.

        Otherwise routine experience would age a verdict and in the end push it out.
        """
        self._store.write(
            f"DELETE FROM experiences WHERE id NOT IN ({_WORTH_KEEPING})",
            *(MOST_VERDICTS, CAPACITY),
            lazy=True,
        )
        self._learners.clear()
        for function, decision, context, reward, verdict in self._store.rows(
            "SELECT function, decision, context, reward, verdict FROM experiences"
            " ORDER BY verdict, id"
        ):
            self._teach(function, decision, codec.load(Context, context), reward, verdict)

    def _teach(
        self, function: str, key: int, context: Context, reward: float, verdict: bool
    ) -> None:
        learner = self._learners[function]
        if verdict:
            learner.forget_like(context, OVERRULED_FROM, lighter_than=VERDICT_WEIGHT)
        learner.learn(key, context, reward, VERDICT_WEIGHT if verdict else 1.0)
        if verdict:
            learner.forget_outdated(context, OVERRULED_FROM, CHANGE_OF_MIND)
