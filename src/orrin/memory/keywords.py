"""The keyword index. Text is cut into terms before it gets here, so no query is ever syntax."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from orrin.base.store import Migration, Store
from orrin.base.text.words import indexed_terms

MIGRATIONS = (
    Migration(
        "memory.keywords",
        """CREATE VIRTUAL TABLE keywords USING fts5 (
            terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
        );
        CREATE TRIGGER memory_unindexed AFTER DELETE ON memories
        BEGIN DELETE FROM keywords WHERE rowid = old.id; END""",
    ),
)

Ids = NDArray[np.int64]


class Keywords:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, id_: int, text: str) -> None:
        terms = " ".join(sorted(indexed_terms(text)))
        self._store.write("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", id_, terms)

    def holding(self, terms: Sequence[str]) -> Ids:
        """The memories that hold all of the terms, in order of id."""
        return self._matching(_quoted(terms))

    def holding_any(self, terms: Sequence[str]) -> Ids:
        return self._matching(" OR ".join(_quoted([term]) for term in terms) or '""')

    def _matching(self, query: str) -> Ids:
        # One string crosses into Python many times faster than a row for each id.
        ids = self._store.value("SELECT group_concat(rowid) FROM keywords(?)", query)
        return np.fromstring(ids or "", dtype=np.int64, sep=",")

    def unused(self, terms: Iterable[str]) -> frozenset[str]:
        """Those of the terms that no memory holds."""
        select = "SELECT 1 FROM keywords(?) LIMIT 1"
        return frozenset(term for term in terms if not self._store.value(select, _quoted([term])))

    def purge(self) -> None:
        """A deleted memory's terms stay in the index's segments until those are merged."""
        self._store.write("INSERT INTO keywords (keywords) VALUES ('optimize')")


def _quoted(terms: Sequence[str]) -> str:
    return " ".join(f'"{term}"' for term in terms)
