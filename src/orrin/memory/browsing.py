"""Leafing through memories, newest first."""

from orrin.store import Store
from orrin.values.memories import MemoryKind


def memories_before(store: Store, before: int, kind: MemoryKind | None, limit: int) -> list[int]:
    select = """SELECT id FROM memories WHERE id < ? AND kind = coalesce(?, kind)
        ORDER BY id DESC LIMIT ?"""
    return [id_ for (id_,) in store.rows(select, before, kind, limit)]
