"""Keeps forgotten statements out of later readings of files. It stores only hashes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, pairwise
from zlib import crc32

from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import BLANK, WORD
from orrin.base.text.statements import statements, without
from orrin.base.text.words import query_terms, sentences, words
from orrin.memory.documents.passages import HEADINGS_APART, Passage
from orrin.memory.memories import Memories
from orrin.memory.rows import digest_of
from orrin.values.memories import MemoryKind

MIGRATIONS = (
    Migration(
        "memory.forgotten_runs",
        """CREATE TABLE forgotten_runs (
            digest INTEGER PRIMARY KEY,
            opening INTEGER NOT NULL,
            length INTEGER NOT NULL
        )""",
    ),
)

_MOST_COMPARED = 200
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)] )?(?:[-*+] )?(?:\[.\] )?")
_FILLERS = frozenset(("a", "an", "the", "my", "our", "is", "are", "now", "still"))
"""A statement says the same with or without them."""
_NUMBER_GOES_ON = re.compile(r"\d[.,:/-]\d")
_ANYWHERE = ""


class Exclusions:
    """A statement is known again by itself and, as a run of words, inside a longer one."""

    def __init__(self, store: Store, memories: Memories) -> None:
        self._store = store
        self._memories = memories

    def add(self, origin: str, gone: Iterable[str]) -> None:
        """Each stays out of every file, unless another file has it too and is to keep it."""
        for statement in {each for text in gone for each in statements(text)}:
            others = self._others_like(statement)
            digest = _digest_anywhere(statement)
            if digest in map(_digest_anywhere, others):
                digest = digest_of(origin, statement)
            self._store.write("INSERT OR IGNORE INTO forgotten_passages VALUES (?)", digest)
            if run := _telling_run(statement):
                joined = f" {' '.join(run)} "
                is_shared = any(joined in f" {' '.join(_run_of(each))} " for each in others)
                self._store.write(
                    "INSERT OR IGNORE INTO forgotten_runs VALUES (?, ?, ?)",
                    digest_of(origin if is_shared else _ANYWHERE, joined),
                    *(_openings(run)[0], len(run)),
                )

    def apply(self, origin: str, passages: Sequence[Passage]) -> Iterator[Passage]:
        """The passages, less what has been forgotten."""
        digests = {each for (each,) in self._store.rows("SELECT * FROM forgotten_passages")}
        if not digests:
            yield from passages
            return
        runs = _Runs(origin, self._store.rows("SELECT digest, opening, length FROM forgotten_runs"))

        def is_out(text: str) -> bool:
            return not digests.isdisjoint(
                (_digest_anywhere(text), digest_of(origin, text), digest_of(text))
            )

        for passage in passages:
            text = passage.text
            # Text that is added beside a statement may change where that seems to end.
            for piece in filter(is_out, (text, *sentences(text), *text.split("\n"))):
                text = _cut_out(text, piece)
            text = runs.blank(without(text, set(filter(is_out, statements(text)))))
            headings = filterfalse(is_out, (passage.title or "").split(HEADINGS_APART))
            title = HEADINGS_APART.join(filter(None, map(runs.blank, headings)))
            if text:
                yield replace(passage, text=text, title=title or None)

    def _others_like(self, statement: str) -> list[str]:
        """The statements and headings of the passages that have its terms."""
        terms = query_terms(" ".join(_run_of(statement)) or statement)
        ids = self._memories.keywords.holding(terms)[:_MOST_COMPARED]
        return [
            each
            for memory in self._memories.get(ids.tolist())
            if memory.kind is MemoryKind.PASSAGE
            for each in (*statements(memory.text), *(memory.title or "").split(HEADINGS_APART))
        ]


class _Runs:
    """A run is hashed only where its opening stands, so a text is passed over once."""

    def __init__(self, origin: str, rows: Iterable[tuple[int, int, int]]) -> None:
        self._origin = origin
        self._digests = set()
        self._lengths = defaultdict(set)
        for digest, opening, length in rows:
            self._digests.add(digest)
            self._lengths[opening].add(length)

    def blank(self, text: str) -> str:
        """A mark stands for each run, or the words around it would seem to say something else."""
        parts, at = [], 0
        for start, end in self._spans(text):
            breaks = "\n" * text.count("\n", max(start, at), end)
            parts += [text[at:start], BLANK * (start >= at), breaks]
            at = max(at, end)
        if not parts:
            return text
        text = "".join([*parts, text[at:]])
        return without(text, {s for s in statements(text) if not _run_of(s.replace(BLANK, ""))})

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        run = _run_of(text) if self._lengths else []
        found = [
            (at, at + length)
            for at, opening in enumerate(_openings(run))
            for length in self._lengths.get(opening, ())
            if at + length <= len(run) and self._is_out(" ".join(run[at : at + length]))
        ]
        places = (
            [m for m in WORD.finditer(text) if m[0].casefold() not in _FILLERS] if found else []
        )
        for first, after in found:
            start, end = places[first].start(), places[after - 1].end()
            is_another_number = _NUMBER_GOES_ON.match(text, end - 1)
            if not is_another_number and len(sentences(text[start:end])) == 1:
                yield start, end

    def _is_out(self, run: str) -> bool:
        return any(digest_of(scope, run) in self._digests for scope in (_ANYWHERE, self._origin))


def _run_of(text: str) -> list[str]:
    return list(filterfalse(_FILLERS.__contains__, map(str.casefold, WORD.findall(text))))


def _telling_run(statement: str) -> list[str]:
    """Empty for such as "Milk" or "Call Ana", which turn up in sentences about other things."""
    statement = _LIST_MARK.sub("", statement)
    run = _run_of(statement)
    has_code = any(len(word) > 2 and not word.isalpha() for word in run)
    return run if len(run) > 1 and (has_code or len(WORD.findall(statement)) > 2) else []


def _openings(run: Sequence[str]) -> list[int]:
    """A hash of each pair of words, too short to give them away."""
    return [crc32(f"{one} {next_}".encode()) & 0xFFFF for one, next_ in pairwise(run)]


def _cut_out(text: str, piece: str) -> str:
    """Its line breaks stay, so that what follows keeps its line number."""
    return re.sub(rf"(?<!\S){re.escape(piece)}(?!\S)", "\n" * piece.count("\n"), text)


def _digest_anywhere(statement: str) -> int:
    """The same under another bullet or number, ticked off, or wrapped at another place."""
    return digest_of(*words(_LIST_MARK.sub("", statement)), "")
