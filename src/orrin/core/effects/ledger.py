"""The append-only record of effects. Only the first of its kind pays."""

from datetime import datetime, tzinfo

from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.base.text.hashing import digest
from orrin.base.text.words import overlap, steady_terms
from orrin.core.effects import standard
from orrin.values.insight import LedgerEntry
from orrin.values.outcomes import Effect, EffectKind

MIGRATIONS = (
    Migration(
        "effects.ledger",
        """CREATE TABLE ledger (
            id INTEGER PRIMARY KEY,
            address BLOB NOT NULL UNIQUE,
            time REAL NOT NULL,
            decision INTEGER NOT NULL,
            kind TEXT NOT NULL,
            subject BLOB,
            sketch BLOB NOT NULL,
            paid REAL NOT NULL
        );
        CREATE INDEX ledger_by_subject ON ledger (subject);
        CREATE TRIGGER ledger_is_not_edited BEFORE UPDATE ON ledger
        BEGIN SELECT raise(ABORT, 'the ledger is append-only'); END;
        CREATE TRIGGER ledger_only_expires BEFORE DELETE ON ledger
        WHEN old.time >= (SELECT time FROM ledger ORDER BY id DESC LIMIT 1) - 400 * 86400
        BEGIN SELECT raise(ABORT, 'the ledger is append-only'); END""",
    ),
)

KEPT_FOR = 400 * DAY
REWORDED_FROM = 0.7
_COMPARED_WITH = 50


class Ledger:
    """It holds hashes and no text. An effect's address is the hash of its normalised content."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def enter(self, effect: Effect, decision: int, now: float) -> float:
        """Record an effect, and return what it pays."""
        terms = sorted(steady_terms(effect.content))
        # Each round of a goal is entered as its evidence, even one that pays nothing.
        occasion = [effect.subject] if effect.kind in (EffectKind.GOAL, EffectKind.REMEDY) else []
        address = digest(" ".join([effect.kind, *occasion, *terms]), 16)
        if self._store.value("SELECT 1 FROM ledger WHERE address = ?", address):
            return 0.0
        subject = digest(f"{effect.kind} {effect.subject}", 16) if effect.subject else None
        sketch = b"".join(sorted(digest(term, 2) for term in terms)[:100])
        paid = 0.0 if self._is_reworded(effect, subject, sketch) else standard.worth(effect)
        self._store.write(
            "INSERT INTO ledger VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            *(address, now, decision, effect.kind, subject, sketch, paid),
        )
        return paid

    def decision_on(self, kind: EffectKind, subject: str) -> int | None:
        """The decision that first had an effect on a subject, if any has."""
        decision: int | None = self._store.value(
            "SELECT min(decision) FROM ledger WHERE subject = ?", digest(f"{kind} {subject}", 16)
        )
        return decision

    def latest(self, limit: int, zone: tzinfo) -> list[LedgerEntry]:
        """Newest first."""
        select = "SELECT time, decision, kind, paid FROM ledger ORDER BY id DESC LIMIT ?"
        return [
            LedgerEntry(time=datetime.fromtimestamp(time, zone), decision=id_, kind=kind, paid=paid)
            for time, id_, kind, paid in self._store.rows(select, limit)
        ]

    def count(self, kind: EffectKind, since: float) -> int:
        count = "SELECT count(*) FROM ledger WHERE kind = ? AND time > ?"
        return int(self._store.value(count, kind, since))

    def expire(self, now: float) -> None:
        newest = self._store.value("SELECT time FROM ledger ORDER BY id DESC LIMIT 1") or now
        self._store.write("DELETE FROM ledger WHERE time < ?", min(now, newest) - KEPT_FOR)

    def _is_reworded(self, effect: Effect, subject: bytes | None, sketch: bytes) -> bool:
        if self._store.value("SELECT 1 FROM ledger WHERE subject = ? LIMIT 1", subject):
            return True
        if effect.kind is EffectKind.REMEDY:  # each outage that it ends is another
            return False
        recent = self._store.rows(
            "SELECT sketch FROM ledger WHERE kind = ? ORDER BY id DESC LIMIT ?",
            *(effect.kind, _COMPARED_WITH),
        )
        mine = _hashes(sketch)
        return any(overlap(mine, _hashes(other)) >= REWORDED_FROM for (other,) in recent)


def _hashes(sketch: bytes) -> set[int]:
    return set(memoryview(sketch).cast("H"))
