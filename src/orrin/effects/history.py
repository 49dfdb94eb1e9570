"""The latest notices, replies and ledger entries, for looking back."""

import json

from orrin.clock import Clock
from orrin.effects.replies import StoredReply
from orrin.errors import NotFoundError
from orrin.store import Store
from orrin.values.outcomes import EffectKind
from orrin.values.reports import Notice
from orrin.values.rooms import LedgerEntry


class EffectHistory:
    """Each list has its newest first."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def notices(self, limit: int, *, held: bool) -> list[Notice]:
        return self._notices("held = ? ORDER BY id DESC LIMIT ?", held, limit)

    def notice(self, id_: int) -> Notice:
        if found := 0 < id_ < 1 << 63 and self._notices("id = ?", id_):
            return found[0]
        raise NotFoundError(f"there is no notice {id_}")

    def count_notices(self, since: float, *, held: bool) -> int:
        count = "SELECT count(*) FROM notices WHERE held = ? AND time > ?"
        return int(self._store.value(count, held, since))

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

    def _notices(self, where: str, *parameters: object) -> list[Notice]:
        select = f"SELECT id, time, text, decision, held, useful FROM notices WHERE {where}"
        return [
            Notice(
                id=id_,
                time=self._clock.local(time),
                text=text,
                decision=decision,
                held=bool(held),
                useful=None if useful is None else bool(useful),
            )
            for id_, time, text, decision, held, useful in self._store.rows(select, *parameters)
        ]
