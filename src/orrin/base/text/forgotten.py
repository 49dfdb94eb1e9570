"""Finds what is left of a forgotten text in other records, and blanks it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence, Set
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

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_CODE = re.compile(r"(?<![\w.,:/@-])(?=[\w.,:/@-]{0,60}[\d@])\w[\w.,:/@-]{2,60}\w")
_DATE_OR_TIME = re.compile(
    r"(?i)(?:19|20)\d\d(?:-\d\d){0,2}|\d\d?(?:[:./]\d\d?)?(?:[ap]m|st|nd|rd|th)?"
)
_FEW_CLUES = 200

_Run = tuple[str, ...]


class Forgotten:
    def __init__(self, texts: Iterable[str], own_terms: Set[str], named: str = "") -> None:
        """`own_terms` are those that no remaining memory holds. `named` is what the user typed.

        With no texts, those words are the whole of what is forgotten.
        """
        self.was_found = False
        """Whether anything has yet been blanked."""
        texts = list(texts)
        parts = [part for text in texts for part in (text, *statements(text, is_message=True))]
        self._own_terms = own_terms - set(map(stem, (*STOP_WORDS, *MONTHS, *WEEKDAYS, "forgotten")))
        self._quotations = {run for part in parts for run in _quotations(part)}
        if not texts and (run := _run_of(named)):
            self._quotations |= {run[n : n + _RUN] for n in range(max(len(run) - _RUN, 0) + 1)}
        marks = (*texts, named, *(mark for text in texts for mark in _marks(text)))
        self._marks = {run for run in map(_run_of, marks) if len(run) <= _RUN and self._is_own(run)}
        self._capitalised = {w for text in texts for w in _WORD.findall(text) if w.istitle()}
        self._terms = [terms for part in parts if len(terms := _terms_of(_run_of(part))) >= 3]
        runs = self._quotations | self._marks
        self._openings = {run[:n] for run in runs for n in range(1, len(run))}
        telling = (max(run, key=lambda w: (w not in STOP_WORDS, len(w))) for run in runs)
        # A stem's last letter may not be in the word, as in "happi".
        self._clues = {*telling, *(t[:-1] if len(t) > 3 else t for t in self._own_terms)}

    def unquote(self, text: str) -> str:
        """Blank its quotations. This is for records that the user relies on, such as goals."""
        return self._blank(text, own_words=False)

    def scrub(self, text: str) -> str:
        """Blank its quotations, and the names and codes that were its alone. For Orrin's traces.

        Its other words, such as "paid" or "1st", go only from a record that retells it.
        """
        return self._blank(text, own_words=True)

    def scrub_json(self, record: str) -> str:
        """Scrub the prose in a record. Keys, and strings under three words, are identifiers."""

        def walk(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: walk(each) for key, each in value.items()}
            if isinstance(value, list):
                return [walk(each) for each in value]
            return self.scrub(value) if isinstance(value, str) and value.count(" ") > 1 else value

        if not self._may_be_in(record):
            return record
        scrubbed = walk(loaded := json.loads(record))
        return record if scrubbed == loaded else json.dumps(scrubbed, ensure_ascii=False)

    def _may_be_in(self, text: str) -> bool:
        return len(self._clues) > _FEW_CLUES or any(map(fold(text).__contains__, self._clues))

    def _blank(self, text: str, *, own_words: bool) -> str:
        if not self._may_be_in(text):
            return text
        found = list(_WORD.finditer(text))
        words = tuple(fold(match[0]) for match in found)
        is_cut = [text.startswith("…", match.end()) for match in found]
        gone = set(self._quoted(words, is_cut, own_words))
        if own_words:
            is_retold = self._is_retold_in(words)
            for index, match in enumerate(found):
                is_name = match[0] in self._capitalised and _is_mid_sentence(text, match.start())
                if (is_retold or is_name) and self._is_own(words[index : index + 1]):
                    gone.add(index)
        parts, end = [], 0
        for index in sorted(gone):
            if index - 1 not in gone:
                parts += [text[end : found[index].start()], BLANK]
            end = found[index].end()
        self.was_found |= bool(gone)
        return "".join([*parts, text[end:]])

    def _quoted(self, words: _Run, is_cut: Sequence[bool], marks_too: bool) -> Iterator[int]:
        """A quotation that was shortened ends at its ellipsis, perhaps within a word."""
        for start in range(len(words)):
            for end in range(start + 1, min(start + _RUN, len(words)) + 1):
                run = words[start:end]
                is_start = len(run) >= _SHORTEST_QUOTATION and run[:-1] in self._openings
                is_mark = marks_too and run in self._marks
                if run in self._quotations or is_mark or (is_cut[end - 1] and is_start):
                    yield from range(start, end)
                if run not in self._openings:
                    break

    def _is_own(self, run: _Run) -> bool:
        return not self._own_terms.isdisjoint(_terms_of(run))

    def _is_retold_in(self, words: _Run) -> bool:
        present = _terms_of(words)
        return any(
            len(terms & present) >= max(_RETOLD_FROM * len(terms), 3) for terms in self._terms
        )


def _run_of(text: str) -> _Run:
    return tuple(map(fold, _WORD.findall(text)))


def _terms_of(run: _Run) -> set[str]:
    return {stem(piece) for word in run if word not in STOP_WORDS for piece in pieces(word)}


def _quotations(text: str) -> Iterator[_Run]:
    run = _run_of(text)
    yield from (run[start : start + _RUN] for start in range(len(run) - _RUN + 1))
    if _SHORTEST_QUOTATION <= len(run) < _RUN:
        yield run


def _marks(text: str) -> Iterator[str]:
    """Its codes, sums and names, each of which gives it away by itself."""
    yield from (code for code in _CODE.findall(text) if not _DATE_OR_TIME.fullmatch(code))
    words = _WORD.finditer(text)
    yield from (w[0] for w in words if w[0].istitle() and _is_mid_sentence(text, w.start()))


def _is_mid_sentence(text: str, at: int) -> bool:
    return at > 1 and text[at - 1] == " " and (text[at - 2].isalnum() or text[at - 2] == ",")
