"""The memories that are someone's writing: what was told and read, but not what was observed."""

from orrin.base.store import Store

_WRITTEN = "kind != 'observation'"


class Prose:
    def __init__(self, store: Store) -> None:
        self._store = store

    def last_id(self) -> int:
        select = f"SELECT id FROM memories WHERE {_WRITTEN} ORDER BY id DESC LIMIT 1"
        return self._store.value(select) or 0

    def count_through(self, id_: int) -> int:
        select = f"SELECT count(*) FROM memories WHERE id <= ? AND {_WRITTEN}"
        return int(self._store.value(select, id_))

    def size_after(self, id_: int) -> int:
        select = f"SELECT total(octet_length(text)) FROM memories WHERE id > ? AND {_WRITTEN}"
        return int(self._store.value(select, id_))

    def page(self, after: int, through: int, limit: int) -> list[tuple[int, str, str]]:
        """The id, text and document of each.

        A short file is one document, and so are a few turns in a row. The later passages of a
        long file name none, so that a few books can still be split evenly.
        """
        return self._store.rows(
            f"""SELECT id, coalesce(speaker || ': ', '') || text || char(10),
                CASE WHEN kind = 'told' THEN 'told ' || (id / 8)
                WHEN position < 8 THEN origin ELSE '' END
            FROM memories WHERE id > ? AND id <= ? AND {_WRITTEN} ORDER BY id LIMIT ?""",
            *(after, through, limit),
        )

    def new_documents(self, after: int, limit: int) -> list[tuple[str, str]]:
        """The origin and opening of files of which nothing had been read by that memory."""
        return self._store.rows(
            """SELECT origin, group_concat(text, char(10) ORDER BY position) FROM memories AS m
            WHERE id > ?1 AND kind = 'passage' AND position < 4
            GROUP BY origin
            HAVING NOT EXISTS (SELECT 1 FROM memories WHERE thread = m.origin AND id <= ?1)
            ORDER BY min(id) LIMIT ?2""",
            *(after, limit),
        )
