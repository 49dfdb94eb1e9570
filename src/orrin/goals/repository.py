"""The stored goals."""

from collections.abc import Collection
from dataclasses import replace
from enum import IntEnum
from typing import Any

from orrin.base import codec
from orrin.base.clock import DAY, Clock
from orrin.base.errors import NotFoundError
from orrin.base.ids import is_id
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import Wake
from orrin.goals.model import Goal
from orrin.goals.types import GoalKind, GoalState

MIGRATIONS = (
    Migration(
        "goals.goals",
        """CREATE TABLE goals (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            version INTEGER NOT NULL,
            kind TEXT NOT NULL,
            lane INTEGER NOT NULL,
            closed REAL,
            due REAL,
            waits_for TEXT,
            goal TEXT NOT NULL
        );
        CREATE INDEX goals_due ON goals (lane, due) WHERE due NOT NULL;
        CREATE INDEX goals_waiting ON goals (waits_for) WHERE waits_for NOT NULL;
        CREATE INDEX goals_by_state ON goals (closed, kind);
        CREATE TRIGGER aims_are_fixed BEFORE UPDATE OF goal ON goals
        WHEN old.goal ->> 'aim' != new.goal ->> 'aim'
            AND NOT instr(new.goal ->> '$.aim.text', '[forgotten]')
        BEGIN SELECT raise(ABORT, 'the aim of a goal is fixed'); END""",
    ),
    Migration(
        "goals.forgotten_paths",
        """DROP TRIGGER aims_are_fixed;
        CREATE TRIGGER aims_are_fixed BEFORE UPDATE OF goal ON goals
        WHEN old.goal ->> 'aim' != new.goal ->> 'aim'
            AND NOT instr(new.goal ->> 'aim', '[forgotten]')
        BEGIN SELECT raise(ABORT, 'the aim of a goal is fixed'); END""",
    ),
)

CLOSED_KEPT_FOR = 400 * DAY
OWN_KEPT_FOR = 30 * DAY
_SELECT = "SELECT id, version, due, goal FROM goals"


class Lane(IntEnum):
    PROMPT = 0
    """Promises with a time or a trigger. They never wait for other work."""
    USER = 1
    OWN = 2


class GoalRepository:
    def __init__(self, store: Store, clock: Clock, wake: Wake) -> None:
        self._store = store
        self._clock = clock
        self._wake = wake

    def add(self, goal: Goal) -> Goal:
        aim = goal.aim
        lane = Lane.OWN if aim.is_own else Lane.USER if aim.is_unhurried else Lane.PROMPT
        id_ = self._store.write(
            "INSERT INTO goals VALUES (NULL, 0, ?, ?, NULL, ?, ?, ?) RETURNING id",
            *(aim.kind, lane, goal.due, goal.waits_for or None, codec.dump(goal)),
        )
        self._wake()
        return replace(goal, id=id_)

    def save(self, goal: Goal, *, lazy: bool = False) -> Goal | None:
        """None, and no change, if someone else has saved it since it was loaded."""
        is_open = goal.state is GoalState.OPEN
        due = None if goal.due is None or not is_open else max(goal.due, goal.snoozed_until)
        saved = self._store.write(
            """UPDATE goals SET version = version + 1, closed = ?, due = ?, waits_for = ?, goal = ?
            WHERE id = ? AND version = ? RETURNING version""",
            None if is_open else self._clock.time(),
            *(due, goal.waits_for if is_open and goal.waits_for else None, codec.dump(goal)),
            *(goal.id, goal.version),
            lazy=lazy,
        )
        if due is not None:
            self._wake()
        return replace(goal, version=saved, due=due) if saved else None

    def find(self, id_: int) -> Goal | None:
        return next(iter(self._goals("WHERE id = ?", id_)), None) if is_id(id_) else None

    def get(self, id_: int) -> Goal:
        if goal := self.find(id_):
            return goal
        raise NotFoundError(f"there is no goal {id_}")

    def all(self, *, closed_too: bool = False) -> list[Goal]:
        return self._goals("WHERE closed IS NULL OR ? ORDER BY id", closed_too)

    def before(self, id_: int, limit: int, *, closed: bool) -> list[Goal]:
        """Newest first."""
        clause = "WHERE id < ? AND (closed NOT NULL) = ? ORDER BY id DESC LIMIT ?"
        return self._goals(clause, id_, closed, limit)

    def own(self) -> list[Goal]:
        """Orrin's own goals, with those lately closed."""
        return self._goals("WHERE lane = ?", Lane.OWN)

    def last_met(self, kind: GoalKind, since: float) -> Goal | None:
        clause = "WHERE kind = ? AND goal ->> 'met' >= ? ORDER BY goal ->> 'met' DESC LIMIT 1"
        return next(iter(self._goals(clause, kind, since)), None)

    def __len__(self) -> int:
        """How many are open."""
        return int(self._store.value("SELECT count(*) FROM goals WHERE closed IS NULL"))

    def count_open(self, kinds: Collection[GoalKind]) -> int:
        count = "SELECT count(*) FROM goals WHERE closed IS NULL AND kind = ?"
        return sum(self._store.value(count, kind) for kind in kinds)

    def due(self, lane: Lane, now: float, limit: int) -> list[Goal]:
        """Whichever has waited longest comes first, which is what makes the turns fair."""
        clause = "WHERE lane = ? AND due <= ? ORDER BY due, version, id LIMIT ?"
        return self._goals(clause, lane, now, limit)

    def next_due(self, lane: Lane) -> float | None:
        due: float | None = self._store.value(
            "SELECT min(due) FROM goals WHERE lane = ? AND due NOT NULL", lane
        )
        return due

    def open_of(self, kind: GoalKind) -> list[Goal]:
        return self._goals("WHERE closed IS NULL AND kind = ?", kind)

    def bringing_back(self, subject: str) -> list[Goal]:
        return self._goals("WHERE closed IS NULL AND goal ->> 'brings_back' = ?", subject)

    def snoozes(self) -> list[Goal]:
        return self._goals("WHERE closed IS NULL AND goal ->> 'brings_back' != ''")

    def is_awaited(self, event: str) -> bool:
        return bool(self._store.value("SELECT 1 FROM goals WHERE waits_for = ? LIMIT 1", event))

    def signal(self, event: str) -> None:
        """Make the goals that wait for an event due. One that is already keeps its place."""
        self._store.write(
            """UPDATE goals SET due = max(?1, goal ->> 'snoozed_until'), version = version + 1
            WHERE waits_for = ?2 AND coalesce(due > ?1, 1)""",
            *(self._clock.time(), event),
            lazy=True,
        )

    def forget(self, forgotten: Forgotten) -> None:
        """The one case in which an aim changes. An open goal goes on, and so keeps its path."""
        for goal in self.all(closed_too=True):
            aim, report = goal.aim, goal.progress.report
            if report:
                text, origin = forgotten.unquote(report.text), forgotten.scrub_path(report.origin)
                report = replace(report, text=text, origin=origin)
            path = aim.path if goal.state is GoalState.OPEN else forgotten.scrub_path(aim.path)
            blanked = replace(
                goal,
                aim=replace(aim, text=forgotten.unquote(aim.text), path=path),
                progress=replace(goal.progress, report=report),
                history=tuple(map(forgotten.unquote, goal.history)),
            )
            if blanked != goal:
                self._store.write(
                    "UPDATE goals SET goal = ?, version = version + 1 WHERE id = ?",
                    *(codec.dump(blanked), goal.id),
                )

    def expire(self, now: float) -> None:
        self._store.write(
            "DELETE FROM goals WHERE closed < ?1 AND (lane = ?2 OR closed < ?3)",
            *(now - OWN_KEPT_FOR, Lane.OWN, now - CLOSED_KEPT_FOR),
        )

    def _goals(self, clause: str, *parameters: Any) -> list[Goal]:
        return [
            replace(codec.load(Goal, body), id=id_, version=version, due=due)
            for id_, version, due, body in self._store.rows(f"{_SELECT} {clause}", *parameters)
        ]
