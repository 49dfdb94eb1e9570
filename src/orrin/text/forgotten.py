"""Finds what is left of a forgotten text in other records, and blanks it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any

from orrin.text.words import STOP_WORDS, fold, pieces, sentences, stem

BLANK = "[forgotten]"

_RUN = 8
"""So many words in a row are a quotation, even if they are not a whole sentence."""

_SHORTEST_SENTENCE = 3
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_FEW_CLUES = 200

_Run = tuple[str, ...]


class Forgotten:
    def __init__(self, texts: Iterable[str], own_terms: Set[str]) -> None:
        """`own_terms` are those that no remaining memory holds."""
        self._own_terms = own_terms - set(map(stem, STOP_WORDS))
        self._quotations = {run for text in texts for run in _quotations(text)}
        self._openings = {run[:n] for run in self._quotations for n in range(1, len(run))}
        telling = (
            max(run, key=lambda w: (w not in STOP_WORDS, len(w))) for run in self._quotations
        )
        # A stem's last letter may not be in the word, as in "happi".
        self._clues = {*telling, *(t[:-1] if len(t) > 3 else t for t in self._own_terms)}

    def unquote(self, text: str) -> str:
        """Blank its quotations. This is for records that the user relies on, such as goals."""
        return self._blank(text, own_words=False)

    def scrub(self, text: str) -> str:
        """Blank its quotations, and each word that was its alone. This is for Orrin's traces."""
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
        gone = set(self._quoted(words, [text.startswith("…", match.end()) for match in found]))
        if own_words:
            gone.update(index for index in range(len(words)) if self._is_own(words, index))
        parts, end = [], 0
        for index in sorted(gone):
            if index - 1 not in gone:
                parts += [text[end : found[index].start()], BLANK]
            end = found[index].end()
        return "".join([*parts, text[end:]])

    def _quoted(self, words: _Run, is_cut: Sequence[bool]) -> Iterator[int]:
        """A quotation that was shortened ends at its ellipsis, perhaps within a word."""
        for start in range(len(words)):
            for end in range(start + 1, min(start + _RUN, len(words)) + 1):
                run = words[start:end]
                if run in self._quotations or (is_cut[end - 1] and run[:-1] in self._openings):
                    yield from range(start, end)
                if run not in self._openings:
                    break

    def _is_own(self, words: _Run, index: int) -> bool:
        return words[index] != "forgotten" and any(
            stem(piece) in self._own_terms for piece in pieces(words[index])
        )


def _quotations(text: str) -> Iterator[_Run]:
    whole = tuple(map(fold, _WORD.findall(text)))
    yield from (whole[start : start + _RUN] for start in range(len(whole) - _RUN + 1))
    for part in (text, *sentences(text)):
        run = tuple(map(fold, _WORD.findall(part)))
        if (1 if part is text else _SHORTEST_SENTENCE) <= len(run) < _RUN:
            yield run
