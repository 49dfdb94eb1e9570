"""Leafing through goals, newest first."""

from orrin.store import Store


def goals_before(store: Store, before: int, limit: int, *, closed: bool) -> list[int]:
    select = "SELECT id FROM goals WHERE id < ? AND (closed NOT NULL) = ? ORDER BY id DESC LIMIT ?"
    return [id_ for (id_,) in store.rows(select, before, closed, limit)]
