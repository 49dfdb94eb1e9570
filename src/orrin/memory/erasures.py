"""What the user has asked to have forgotten, until that is done."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace

from orrin.base.errors import InputError
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.statements import without
from orrin.base.text.words import indexed_terms, query_terms
from orrin.base.worker import Wake
from orrin.memory.documents.passages import HEADINGS_APART
from orrin.memory.exclusions import Exclusions
from orrin.memory.extent import Extent, Naming
from orrin.memory.memories import Memories
from orrin.values import origins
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

    def __init__(
        self,
        store: Store,
        memories: Memories,
        exclusions: Exclusions,
        watched: Callable[[], Sequence[str]],
        wake: Wake,
    ) -> None:
        self._store = store
        self._memories = memories
        self._exclusions = exclusions
        self._watched = watched
        self._wake = wake
        self.words_were_found = False
        """Whether any record held the words that were last erased."""

    def matching(self, words: str) -> list[Memory]:
        """Those that have the phrase, or failing that all of its words, each spelt the same.

        Each has as its text only what would go. A heading is listed once.
        """
        naming = Naming(words)
        if not naming.telling:
            raise InputError("name some words of what is to be forgotten")
        ids = self._memories.keywords.holding(query_terms(words))
        if len(ids) > MOST_AT_ONCE:
            raise InputError(f"over {MOST_AT_ONCE:,} memories hold those words; give more of them")
        watched = set(self._watched())
        found = [(m, _wording(m, watched)) for m in self._memories.get(ids.tolist())]
        chosen = [memory for memory, text in found if naming.is_phrase_in(text)] or [
            memory for memory, text in found if naming.is_all_in(text)
        ]
        going: list[Memory] = []
        listed: set[tuple[str, str]] = set()
        for memory in chosen:
            extent = naming.extent_in(memory)
            headings = {(memory.origin, each) for each in extent.headings}
            if extent.statements or not headings <= listed:
                going.append(replace(memory, text="\n".join(extent.parts)))
            listed |= headings
        return going

    def request(self, memories: Iterable[Memory], words: str = "") -> None:
        """With `words`, only the statements and headings that hold them go."""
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

    def of_words(self, words: str) -> Forgotten:
        """What to look for, when no memory holds them."""
        return Forgotten([], frozenset(), words, self._watched())

    def blank_words(self) -> None:
        self._store.write("UPDATE erasures_of_words SET words = ''")

    def finish_words(self) -> None:
        self._store.write("DELETE FROM erasures_of_words WHERE words = ''")

    def delete(self) -> Forgotten:
        """Take them out of memory and its indexes, and return what to look for elsewhere."""
        requests = dict(self._store.rows("SELECT memory, words FROM erasures"))
        self._store.write("UPDATE erasures SET words = ''")
        memories = self._memories.get(list(requests))
        going = [(memory, Naming(requests[memory.id]).extent_in(memory)) for memory in memories]
        self._cut(going)
        for memory, extent in going:
            if memory.kind is MemoryKind.PASSAGE:
                self._exclusions.add(memory.origin, extent.parts)
        self._memories.keywords.purge()
        texts = [part for _, extent in going for part in extent.parts]
        terms = indexed_terms(" ".join([*texts, *(memory.title or "" for memory in memories)]))
        typed = next(filter(None, requests.values()), "")
        return Forgotten(texts, self._memories.keywords.unused(terms), typed, self._watched())

    def finish(self, ids: Iterable[int]) -> None:
        self._store.write_many("DELETE FROM erasures WHERE memory = ?", [(id_,) for id_ in ids])

    def _cut(self, going: Sequence[tuple[Memory, Extent]]) -> None:
        """A heading goes from every passage that stands under it."""
        headings = {(memory.origin, each) for memory, extent in going for each in extent.headings}
        under = (m for origin, each in sorted(headings) for m in self._memories.under(each, origin))
        cuts: dict[int, tuple[Memory, list[str]]] = {memory.id: (memory, []) for memory in under}
        cuts |= {memory.id: (memory, extent.statements) for memory, extent in going}
        for memory, gone in cuts.values():
            rest = without(memory.text, gone, is_message=memory.kind is MemoryKind.TOLD)
            above = (memory.title or "").split(HEADINGS_APART)
            title = HEADINGS_APART.join(h for h in above if (memory.origin, h) not in headings)
            self._memories.cut_down(memory, rest, title or None)


def _wording(memory: Memory, watched: Set[str]) -> str:
    """Once a file has gone, its name lives on in what was observed of it."""
    path = origins.place(memory.origin)
    is_gone = memory.kind is MemoryKind.OBSERVATION and path.startswith("/") and path not in watched
    return f"{origins.label(memory.origin) * is_gone}\n{memory.title or ''}\n{memory.text}"
