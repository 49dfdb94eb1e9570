"""Changes to learned values, recorded as they happen: before, after and because."""

from orrin.base.clock import Clock
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.values.insight import Lesson

MIGRATIONS = (
    Migration(
        "selection.lessons",
        """CREATE TABLE lessons (
            id INTEGER PRIMARY KEY,
            time REAL NOT NULL,
            verdict INTEGER NOT NULL,
            function TEXT NOT NULL,
            decision INTEGER NOT NULL,
            before REAL NOT NULL,
            after REAL NOT NULL,
            because TEXT NOT NULL
        )""",
    ),
)

SMALLEST = 0.05
"""A smaller change is routine, unless the user's verdict made it."""

MOST_KEPT = 200
"""Of each sort, so that routine experience never pushes a verdict's lesson out."""


class Lessons:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def note(
        self,
        function: str,
        decision: int,
        change: tuple[float, float],
        because: str,
        *,
        verdict: bool,
    ) -> None:
        before, after = change
        if not verdict and abs(after - before) < SMALLEST:
            return
        self._store.write(
            """INSERT INTO lessons VALUES (NULL, ?, ?, ?, ?, ?, ?, ?);
            DELETE FROM lessons WHERE id IN (
                SELECT id FROM lessons WHERE verdict = ? ORDER BY id DESC LIMIT -1 OFFSET ?
            )""",
            *(self._clock.time(), verdict, function, decision, before, after, because),
            *(verdict, MOST_KEPT),
            lazy=True,
        )

    def latest(self, limit: int, *, verdict: bool) -> list[Lesson]:
        rows = self._store.rows(
            """SELECT time, function, decision, before, after, because FROM lessons
            WHERE verdict = ? ORDER BY id DESC LIMIT ?""",
            *(verdict, limit),
        )
        return [
            Lesson(
                time=self._clock.local(time),
                function=function,
                decision=decision,
                before=before,
                after=after,
                because=because,
            )
            for time, function, decision, before, after, because in rows
        ]

    def forget(self, forgotten: Forgotten) -> None:
        self._store.rewrite("lessons", "because", forgotten.scrub)
