"""The latest replies and ledger entries, for looking back."""

import json

from orrin.clock import Clock
from orrin.effects.replies import StoredReply
from orrin.store import Store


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
