"""The latest replies and ledger entries, for looking back."""

import json

from orrin.clock import Clock
from orrin.effects.replies import StoredReply
from orrin.store import Store
from orrin.values.outcomes import EffectKind
from orrin.values.rooms import LedgerEntry


class EffectHistory:
    """Each list has its newest first."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def replies(self, limit: int) -> list[StoredReply]:
        rows = self._store.rows(
            "SELECT text, decision, sources FROM replies ORDER BY message DESC LIMIT ?", limit
        )
        return [StoredReply(text, id_, json.loads(sources)) for text, id_, sources in rows]

    def ledger(self, limit: int) -> list[LedgerEntry]:
        rows = self._store.rows(
            "SELECT time, decision, kind, paid FROM ledger ORDER BY id DESC LIMIT ?", limit
        )
        return [
            LedgerEntry(time=self._clock.local(time), decision=decision, kind=kind, paid=paid)
            for time, decision, kind, paid in rows
        ]

    def count_effects(self, kind: EffectKind, since: float) -> int:
        count = "SELECT count(*) FROM ledger WHERE kind = ? AND time > ?"
        return int(self._store.value(count, kind, since))
