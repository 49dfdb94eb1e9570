"""What the user has asked to have forgotten, until that is done."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from orrin.base.errors import InputError
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.statements import statements, without
from orrin.base.text.words import STOP_WORDS, fold, indexed_terms, pieces, query_terms
from orrin.base.worker import Wake
from orrin.memory.library import Library
from orrin.memory.memories import Memories
from orrin.values.memories import Memory, MemoryKind

MIGRATIONS = (
    Migration("memory.erasures", "CREATE TABLE erasures (memory INTEGER PRIMARY KEY)"),
    Migration("memory.erasures_of_words", "CREATE TABLE erasures_of_words (words TEXT NOT NULL)"),
    Migration(
        "memory.erasures_in_part",
        """ALTER TABLE erasures ADD COLUMN words TEXT NOT NULL DEFAULT '';
        ALTER TABLE erasures_of_words ADD COLUMN is_everywhere INTEGER NOT NULL DEFAULT 0""",
    ),
)

MOST_AT_ONCE = 1000


class Erasures:
    """A request is stored first, so that a crash part of the way through leaves nothing behind.

    Its words are blanked as it is carried out, and it goes once the file has been rewritten.
    """

    def __init__(self, store: Store, memories: Memories, library: Library, wake: Wake) -> None:
        self._store = store
        self._memories = memories
        self._library = library
        self._wake = wake
        self.words_were_found = False
        """Whether any record held the words that were last erased."""

    def matching(self, words: str) -> list[Memory]:
        """Those that have the phrase, or failing that all of its words, each spelt the same.

        Each has as its text only what would go.
        """
        if not (wanted := _wanted(words)):
            raise InputError("name some words of what is to be forgotten")
        ids = self._memories.keywords.holding(query_terms(words))
        if len(ids) > MOST_AT_ONCE:
            raise InputError(f"over {MOST_AT_ONCE:,} memories hold those words; give more of them")
        found = [(m, fold(f"{m.title or ''}\n{m.text}")) for m in self._memories.get(ids.tolist())]
        chosen = [memory for memory, text in found if _phrase(words).search(text)] or [
            memory for memory, text in found if all(each.search(text) for each in wanted)
        ]
        return [replace(memory, text="\n".join(_named_in(memory, words))) for memory in chosen]

    def request(self, memories: Iterable[Memory], words: str = "") -> None:
        """With `words`, only the statements that hold them go."""
        self._store.write_many(
            "INSERT OR REPLACE INTO erasures VALUES (?, ?)", [(each.id, words) for each in memories]
        )
        self._wake()

    def request_words(self, words: str, *, everywhere: bool) -> None:
        """For words that no memory holds. If not `everywhere`, goals and notices keep them."""
        self._store.write("INSERT INTO erasures_of_words VALUES (?, ?)", words, everywhere)
        self._wake()

    def is_pending(self) -> bool:
        return bool(self.pending() or self.pending_words())

    def pending(self) -> list[int]:
        return [id_ for (id_,) in self._store.rows("SELECT memory FROM erasures")]

    def pending_words(self) -> list[tuple[str, bool]]:
        return self._store.rows("SELECT words, is_everywhere FROM erasures_of_words")

    def blank_words(self) -> None:
        self._store.write("UPDATE erasures_of_words SET words = ''")

    def finish_words(self) -> None:
        self._store.write("DELETE FROM erasures_of_words WHERE words = ''")

    def delete(self) -> Forgotten:
        """Take them out of memory and its indexes, and return what to look for elsewhere."""
        requests = dict(self._store.rows("SELECT memory, words FROM erasures"))
        self._store.write("UPDATE erasures SET words = ''")
        memories = self._memories.get(list(requests))
        going = [(memory, _named_in(memory, requests[memory.id])) for memory in memories]
        for memory, parts in going:
            rest = without(memory.text, parts, is_message=memory.kind is MemoryKind.TOLD)
            self._memories.cut_down(memory, rest)
        for memory, parts in going:
            headings = (memory.title or "").split(" > ") if requests[memory.id] else ()
            named = [each for each in headings if _holds(each, requests[memory.id])]
            self._library.keep_out(memory, [*parts, *named])
        self._memories.keywords.purge()
        texts = [part for _, parts in going for part in parts]
        terms = indexed_terms(" ".join([*texts, *(memory.title or "" for memory in memories)]))
        typed = next(filter(None, requests.values()), "")
        return Forgotten(texts, self._memories.keywords.unused(terms), typed)

    def finish(self, ids: Iterable[int]) -> None:
        self._store.write_many("DELETE FROM erasures WHERE memory = ?", [(id_,) for id_ in ids])


def _named_in(memory: Memory, words: str) -> Sequence[str]:
    """The statements that the words mean. All of an observation is one event."""
    if not words or memory.kind is MemoryKind.OBSERVATION:
        return [memory.text]
    every = statements(memory.text, is_message=memory.kind is MemoryKind.TOLD)
    wanted = [each for each in _wanted(words) if not each.search(fold(memory.title or ""))]
    found = (
        [each for each in every if _phrase(words).search(fold(each))]
        or [each for each in every if all(word.search(fold(each)) for word in wanted)]
        or [each for each in every if any(word.search(fold(each)) for word in wanted)]
    )
    return found if 0 < len(found) < len(every) else [memory.text]


def _holds(text: str, words: str) -> bool:
    return bool(_phrase(words).search(fold(text)))


def _phrase(words: str) -> re.Pattern[str]:
    return re.compile(r"[\W_]*".join(map(_whole, re.findall(r"[^\W_]+", fold(words)))))


def _wanted(words: str) -> list[re.Pattern[str]]:
    return [re.compile(_whole(piece)) for piece in pieces(fold(words)) if piece not in STOP_WORDS]


def _whole(word: str) -> str:
    """A pattern for the word where it is not part of a longer one."""
    return rf"(?<![a-z0-9]){word}(?![a-z0-9])"
