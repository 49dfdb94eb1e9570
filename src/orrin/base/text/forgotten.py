"""Finds what is left of a forgotten text in other records, and blanks it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from typing import Any

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.base.text.statements import statements
from orrin.base.text.words import STOP_WORDS, fold, pieces, stem

BLANK = "[forgotten]"

_RUN = 8
"""So many words in a row are a quotation, even if they are not a whole sentence."""

_SHORTEST_QUOTATION = 3
_RETOLD_FROM = 0.6
"""The share of a statement's terms that a record must have, to be the same in other words."""

WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_CODE = re.compile(r"(?<![\w.,:/@-])(?=[\w.,:/@-]{0,60}[\d@])\w[\w.,:/@-]{2,60}\w")
_DATE_OR_TIME = re.compile(
    r"(?i)(?:19|20)\d\d(?:-\d\d){0,2}|\d\d?(?:[:./]\d\d?)?(?:[ap]m|st|nd|rd|th)?"
)
_PATH = re.compile(r"(?<![^\s:@])/.*")
_VALUE = re.compile(r"(?i)(?:(?<=\bis )|(?<=\bare )|(?<=[:=] ))\S+$|/.*|\b\w+(?=\.[a-z])")
"""What something is said to be, or a file's name. Either is telling, even in lower case."""
_FEW_CLUES = 200

_Run = tuple[str, ...]


class Forgotten:
    def __init__(
        self,
        texts: Iterable[str],
        own_terms: Set[str],
        named: str = "",
        watched: Sequence[str] = (),
    ) -> None:
        """`own_terms` are those that no remaining memory holds. `named` is what the user typed.

        With no texts, those words are the whole of what is forgotten. `watched` are the paths
        still in use.
        """
        self.was_found = False
        """Whether anything has yet been blanked."""
        self._watched = watched
        texts = list(texts)
        parts = [part for text in texts for part in (text, *statements(text, is_message=True))]
        self._own_terms = own_terms - set(map(stem, (*STOP_WORDS, *MONTHS, *WEEKDAYS, "forgotten")))
        self._quotations = {run for part in parts for run in _quotations(part)}
        if not texts and (run := _run_of(named)):
            self._quotations |= {run[n : n + _RUN] for n in range(max(len(run) - _RUN, 0) + 1)}
        giveaways = [mark for text in texts for mark in _marks(text)]
        marks = (*texts, named, *giveaways)
        self._marks = {run for run in map(_run_of, marks) if len(run) <= _RUN and self._is_own(run)}
        self._named = {word for word in _run_of(named) if self._is_own((word,))}
        values = (*giveaways, *(v for part in parts for v in _VALUE.findall(part)))
        self._named_values = self._named & {word for each in values for word in _run_of(each)}
        self._codes = [
            (run, _terms_of(_run_of(part)) - _terms_of(run))
            for part in parts
            for run in map(_run_of, _codes(part))
            if self._is_own(run)
        ]
        self._capitalised = {w for text in texts for w in WORD.findall(text) if w.istitle()}
        self._terms = [terms for part in parts if len(terms := _terms_of(_run_of(part))) >= 3]
        runs = self._quotations | self._marks
        self._openings = {run[:n] for run in runs for n in range(1, len(run))}
        telling = (max(run, key=lambda w: (w not in STOP_WORDS, len(w))) for run in runs)
        # A stem's last letter may not be in the word, as in "happi".
        self._clues = {*telling, *(t[:-1] if len(t) > 3 else t for t in self._own_terms)}

    def unquote(self, text: str) -> str:
        """Blank its quotations. This is for records that the user relies on, such as goals.

        A name or value that was its alone goes only if the user typed it, and a code also where
        another of its words stands by.
        """
        return self._blank(text, own_words=False)

    def scrub(self, text: str) -> str:
        """Blank its quotations, and the names and codes that were its alone. For Orrin's traces.

        Its other words, such as "paid" or "1st", go only from a record that retells it.
        """
        return self._blank(text, own_words=True)

    def scrub_path(self, identifier: str) -> str:
        """Scrub the path that ends an origin or a key, but for words that a watched path has."""
        if not self._may_be_in(identifier) or not (path := _PATH.search(identifier)):
            return identifier
        found = list(WORD.finditer(identifier, path.start()))
        gone = self._gone(identifier, found, own_words=True)
        gone = {index for index in gone if fold(found[index][0]) not in self._words_in_use}
        return self._blanked(identifier, found, gone)

    def scrub_json(self, record: str, prose: Sequence[str] = ()) -> str:
        """Scrub the prose in a record, and the paths in its keys and other identifiers.

        The fields named in `prose` are the user's words, however short.
        """

        def walk(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {self.scrub_path(key): walk(each, key) for key, each in value.items()}
            if isinstance(value, list):
                return [walk(each) for each in value]
            if isinstance(value, str):
                is_prose = key in prose or _is_prose(value)
                return self.scrub(value) if is_prose else self.scrub_path(value)
            return value

        if not self._may_be_in(record):
            return record
        scrubbed = walk(loaded := json.loads(record))
        return record if scrubbed == loaded else json.dumps(scrubbed, ensure_ascii=False)

    @cached_property
    def _words_in_use(self) -> set[str]:
        return {word for path in self._watched for word in _run_of(path)}

    def _may_be_in(self, text: str) -> bool:
        return len(self._clues) > _FEW_CLUES or any(map(fold(text).__contains__, self._clues))

    def _blank(self, text: str, *, own_words: bool) -> str:
        if not self._may_be_in(text):
            return text
        found = list(WORD.finditer(text))
        return self._blanked(text, found, self._gone(text, found, own_words=own_words))

    def _gone(self, text: str, found: Sequence[re.Match[str]], *, own_words: bool) -> set[int]:
        words = tuple(fold(match[0]) for match in found)
        is_cut = [text.startswith("…", match.end()) for match in found]
        present = _terms_of(words) if own_words or self._codes else set()
        codes = {run for run, beside in self._codes if not beside.isdisjoint(present)}
        gone = set(self._quoted(words, is_cut, self._marks if own_words else codes))
        is_retold = own_words and self._is_retold(present)
        for index, (match, word) in enumerate(zip(found, words, strict=True)):
            is_name = match[0] in self._capitalised and _is_mid_sentence(text, match.start())
            is_suspect = is_retold or (is_name and (own_words or word in self._named))
            if word in self._named_values or (is_suspect and self._is_own((word,))):
                gone.add(index)
        return gone

    def _blanked(self, text: str, found: Sequence[re.Match[str]], gone: Set[int]) -> str:
        parts, end = [], 0
        for index in sorted(gone):
            if index - 1 not in gone:
                parts += [text[end : found[index].start()], BLANK]
            end = found[index].end()
        self.was_found |= bool(gone)
        return "".join([*parts, text[end:]])

    def _quoted(self, words: _Run, is_cut: Sequence[bool], marks: Set[_Run]) -> Iterator[int]:
        """A quotation that was shortened ends at its ellipsis, perhaps within a word."""
        for start in range(len(words)):
            for end in range(start + 1, min(start + _RUN, len(words)) + 1):
                run = words[start:end]
                is_start = len(run) >= _SHORTEST_QUOTATION and run[:-1] in self._openings
                if run in self._quotations or run in marks or (is_cut[end - 1] and is_start):
                    yield from range(start, end)
                if run not in self._openings:
                    break

    def _is_own(self, run: _Run) -> bool:
        return not self._own_terms.isdisjoint(_terms_of(run))

    def _is_retold(self, present: Set[str]) -> bool:
        return any(
            len(terms & present) >= max(_RETOLD_FROM * len(terms), 3) for terms in self._terms
        )


def _is_prose(text: str) -> bool:
    """An identifier has two words at most, and then starts in lower case."""
    return text.count(" ") > (0 if text[:1].isupper() else 1)


def _run_of(text: str) -> _Run:
    return tuple(map(fold, WORD.findall(text)))


def _terms_of(run: _Run) -> set[str]:
    return {stem(piece) for word in run if word not in STOP_WORDS for piece in pieces(word)}


def _quotations(text: str) -> Iterator[_Run]:
    run = _run_of(text)
    yield from (run[start : start + _RUN] for start in range(len(run) - _RUN + 1))
    if _SHORTEST_QUOTATION <= len(run) < _RUN:
        yield run


def _codes(text: str) -> list[str]:
    return [code for code in _CODE.findall(text) if not _DATE_OR_TIME.fullmatch(code)]


def _marks(text: str) -> Iterator[str]:
    """Its codes, sums and names, each of which gives it away by itself."""
    yield from _codes(text)
    words = WORD.finditer(text)
    yield from (w[0] for w in words if w[0].istitle() and _is_mid_sentence(text, w.start()))


def _is_mid_sentence(text: str, at: int) -> bool:
    """After a word, or within a path or brackets."""
    before = text[max(at - 2, 0) : at]
    return bool(re.search(r"[\w,] \Z|[/(]\Z", before))
