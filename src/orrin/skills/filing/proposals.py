"""Proposed moves. This is at once the preview, the journal while they are made, and the undo."""

from collections.abc import Sequence
from dataclasses import astuple

from orrin.base.clock import DAY, Clock
from orrin.base.errors import NotFoundError
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.skills.types import Move, MoveState, Proposal, ProposalState

MIGRATIONS = (
    Migration(
        "skills.proposals",
        """CREATE TABLE proposals (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            skill TEXT NOT NULL,
            folder TEXT NOT NULL,
            state TEXT NOT NULL,
            time REAL NOT NULL,
            decision INTEGER
        );
        CREATE TABLE proposed_moves (
            proposal INTEGER NOT NULL REFERENCES proposals ON DELETE CASCADE,
            source TEXT NOT NULL,
            target TEXT NOT NULL,
            state TEXT NOT NULL,
            note TEXT NOT NULL,
            made INTEGER NOT NULL,
            UNIQUE (source, proposal)
        );
        CREATE INDEX proposed_moves_by_proposal ON proposed_moves (proposal)""",
    ),
)

KEPT_FOR = 400 * DAY
MOST_LISTED = 20


class Proposals:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def add(self, skill: str, folder: str, moves: Sequence[Move]) -> int:
        with self._store.transaction():
            id_ = self._store.write(
                "INSERT INTO proposals VALUES (NULL, ?, ?, ?, ?, NULL) RETURNING id",
                *(skill, folder, ProposalState.OFFERED, self._clock.time()),
            )
            insert = "INSERT INTO proposed_moves VALUES (?, ?, ?, ?, ?, ?)"
            self._store.write_many(insert, [(id_, *astuple(move)) for move in moves])
        return int(id_)

    def find(self, id_: int) -> Proposal | None:
        return next(iter(self._select("id = ?", id_)), None) if 0 < id_ < 1 << 63 else None

    def get(self, id_: int) -> Proposal:
        if proposal := self.find(id_):
            return proposal
        raise NotFoundError(f"there is no proposal {id_}")

    def latest(self) -> list[Proposal]:
        """Those that wait for an answer come first."""
        order = "1 ORDER BY state = ? DESC, id DESC LIMIT ?"
        return self._select(order, ProposalState.OFFERED, MOST_LISTED)

    def interrupted(self) -> list[Proposal]:
        return self._select(
            "state IN (?, ?) OR id IN (SELECT proposal FROM proposed_moves WHERE state = ?)",
            *(ProposalState.APPLYING, ProposalState.UNDOING, MoveState.RETURNING),
        )

    def told_by(self, decision: int) -> Proposal | None:
        return next(iter(self._select("decision = ?", decision)), None)

    def last_time(self, skill: str) -> float | None:
        time: float | None = self._store.value(
            "SELECT max(time) FROM proposals WHERE skill = ?", skill
        )
        return time

    def settled(self, folder: str) -> set[str]:
        """Files not to be offered: on offer already, turned down, or where a proposal put them."""
        rows = self._store.rows(
            """SELECT iif(m.state = ?, target, source) FROM proposed_moves m
            JOIN proposals p ON p.id = m.proposal WHERE folder = ?""",
            *(MoveState.MOVED, folder),
        )
        return {path for (path,) in rows}

    def has_made(self, one: str, other: str) -> bool:
        """Whether a move, either way, was Orrin's own and so is no evidence of a habit."""
        return bool(
            self._store.value(
                """SELECT 1 FROM proposed_moves WHERE state NOT IN (?3, ?4)
                AND ((source = ?1 AND target = ?2) OR (source = ?2 AND target = ?1))""",
                *(one, other, MoveState.PLANNED, MoveState.SKIPPED),
            )
        )

    def mark(self, id_: int, state: ProposalState) -> None:
        self._store.write("UPDATE proposals SET state = ? WHERE id = ?", state, id_)

    def mark_told(self, id_: int, decision: int) -> None:
        self._store.write("UPDATE proposals SET decision = ? WHERE id = ?", decision, id_)

    def record(self, id_: int, move: Move) -> Move:
        self._store.write(
            """UPDATE proposed_moves SET state = ?, note = ?, made = ?
            WHERE proposal = ? AND source = ?""",
            *(move.state, move.note, move.made, id_, move.source),
        )
        return move

    def withdraw(self, skill: str) -> None:
        delete = "DELETE FROM proposals WHERE skill = ? AND state = ?"
        self._store.write(delete, skill, ProposalState.OFFERED)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM proposals WHERE time < ?", now - KEPT_FOR)

    def forget(self, forgotten: Forgotten) -> None:
        select = "SELECT rowid, source || ' ' || target || ' ' || note FROM proposed_moves"
        for row, text in self._store.rows(select):
            if forgotten.unquote(text) != text:
                self._store.write("DELETE FROM proposed_moves WHERE rowid = ?", row)

    def _select(self, where: str, *values: object) -> list[Proposal]:
        rows = self._store.rows(f"SELECT * FROM proposals WHERE {where}", *values)
        return [
            Proposal(
                id=id_,
                skill=skill,
                folder=folder,
                state=ProposalState(state),
                time=self._clock.local(time),
                decision=decision,
                moves=self._moves(id_),
            )
            for id_, skill, folder, state, time, decision in rows
        ]

    def _moves(self, id_: int) -> list[Move]:
        rows = self._store.rows(
            """SELECT source, target, state, note, made FROM proposed_moves
            WHERE proposal = ? ORDER BY rowid""",
            id_,
        )
        return [Move(source, to, MoveState(state), *rest) for source, to, state, *rest in rows]
