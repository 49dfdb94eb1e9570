"""What the user has asked to have forgotten, until that is done."""

import re
from collections.abc import Iterable, Sequence

from orrin.errors import InputError
from orrin.memory.memories import Memories
from orrin.store import Migration, Store
from orrin.text.forgotten import Forgotten
from orrin.text.words import STOP_WORDS, fold, indexed_terms, pieces, query_terms
from orrin.values.memories import Memory
from orrin.worker import Wake

MIGRATIONS = (
    Migration("memory.erasures", "CREATE TABLE erasures (memory INTEGER PRIMARY KEY)"),
    Migration("memory.erasures_of_words", "CREATE TABLE erasures_of_words (words TEXT NOT NULL)"),
)

MOST_AT_ONCE = 1000


class Erasures:
    """A request is stored first, so that a crash part of the way through leaves nothing behind."""

    def __init__(self, store: Store, memories: Memories, wake: Wake) -> None:
        self._store = store
        self._memories = memories
        self._wake = wake

    def matching(self, words: str) -> list[Memory]:
        """Those that have the phrase, or failing that all of its words, each spelt the same."""
        wanted = [piece for piece in pieces(fold(words)) if piece not in STOP_WORDS]
        if not wanted:
            raise InputError("name some words of what is to be forgotten")
        ids = self._memories.keywords.holding(query_terms(words))
        if len(ids) > MOST_AT_ONCE:
            raise InputError(f"over {MOST_AT_ONCE:,} memories hold those words; give more of them")
        found = [(m, fold(f"{m.title or ''}\n{m.text}")) for m in self._memories.get(ids.tolist())]
        phrase = re.compile(r"\W*".join(map(_whole, re.findall(r"[^\W_]+", fold(words)))))
        return [memory for memory, text in found if phrase.search(text)] or [
            memory for memory, text in found if all(re.search(_whole(w), text) for w in wanted)
        ]

    def request(self, memories: Iterable[Memory]) -> None:
        self._store.write_many(
            "INSERT OR IGNORE INTO erasures VALUES (?)", [(memory.id,) for memory in memories]
        )
        self._wake()

    def request_words(self, words: str) -> None:
        """For words that no memory holds, but the record of the message that named them does."""
        self._store.write("INSERT INTO erasures_of_words VALUES (?)", words)
        self._wake()

    def is_pending(self) -> bool:
        return bool(self.pending() or self.pending_words())

    def pending(self) -> list[int]:
        return [id_ for (id_,) in self._store.rows("SELECT memory FROM erasures")]

    def pending_words(self) -> list[str]:
        return [words for (words,) in self._store.rows("SELECT words FROM erasures_of_words")]

    def delete_words(self) -> Forgotten:
        """The request stays, blank, until the file has been rewritten without them."""
        forgotten = Forgotten(self.pending_words(), frozenset())
        self._store.write("UPDATE erasures_of_words SET words = ''")
        return forgotten

    def finish_words(self) -> None:
        self._store.write("DELETE FROM erasures_of_words WHERE words = ''")

    def delete(self, memories: Sequence[Memory]) -> Forgotten:
        """Take them out of memory and its indexes, and return what to look for elsewhere."""
        self._memories.delete(memory.id for memory in memories)
        self._memories.keywords.purge()
        terms = set().union(*(indexed_terms(f"{m.title or ''} {m.text}") for m in memories))
        return Forgotten([m.text for m in memories], self._memories.keywords.unused(terms))

    def finish(self, ids: Iterable[int]) -> None:
        self._store.write_many("DELETE FROM erasures WHERE memory = ?", [(id_,) for id_ in ids])


def _whole(word: str) -> str:
    """A pattern for the word where it is not part of a longer one."""
    return rf"(?<![a-z0-9]){word}(?![a-z0-9])"
