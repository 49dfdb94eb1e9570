"""How much of a memory some words mean, and whether that may be more than the user thinks."""

import re
from collections.abc import Callable
from typing import NamedTuple

from orrin.base.text.statements import statements
from orrin.base.text.words import STOP_WORDS, fold, pieces
from orrin.memory.documents.passages import HEADINGS_APART
from orrin.values.memories import Memory, MemoryKind

_TOKEN = re.compile(r"\w+(?:(?:['\u2019.@-]|(?<=\d)[,:/](?=\d))\w+)*|[^\s'\"\u2018-\u201d£$€%#*`]")
_LINKS = frozenset((":", "=", "is", "are", "am", "was", "were", "has", "have"))
_JOINT = re.compile(
    r"\W|and|but|or|so|yet|plus|also|then|while|whereas|because|(?:al)?though|i|we|he|she|they"
)
_ONE_FACT = re.compile(r"(?:w{0,4}(?:N+|9+)?=)?w{0,4}(?:9+w?|9?N+9?)?")
"""A short subject and one value, in the letters of `_shape_of`."""


class Extent(NamedTuple):
    statements: list[str]
    headings: list[str]

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys([*self.headings, *self.statements]))


class Naming:
    """The words by which the user names what is to be forgotten."""

    def __init__(self, words: str) -> None:
        folded = fold(words)
        self._phrase = re.compile(r"[\W_]*".join(map(_whole, re.findall(r"[^\W_]+", folded))))
        self.telling = [piece for piece in pieces(folded) if piece not in STOP_WORDS]
        self._each = [re.compile(_whole(piece)) for piece in self.telling]

    def is_phrase_in(self, text: str) -> bool:
        return bool(self._phrase.search(fold(text)))

    def is_all_in(self, text: str) -> bool:
        return all(each.search(fold(text)) for each in self._each)

    def extent_in(self, memory: Memory) -> Extent:
        """With no words it is the whole text. All of an observation is one event."""
        if not self.telling or memory.kind is MemoryKind.OBSERVATION:
            return Extent([memory.text], [])
        every = statements(memory.text, is_message=memory.kind is MemoryKind.TOLD)
        headings = memory.title.split(HEADINGS_APART) if memory.title else []
        # Words that a heading supplies only say where to look for the others.
        rest = [each for each in self._each if not each.search(fold(memory.title or ""))]
        tests: list[Callable[[str], bool]] = [
            self.is_phrase_in,
            self.is_all_in,
            lambda text: bool(rest) and all(each.search(fold(text)) for each in rest),
            lambda text: any(each.search(fold(text)) for each in rest or self._each),
        ]
        for holds in tests:
            found = Extent(list(filter(holds, every)), list(filter(holds, headings)))
            if found.parts:
                is_whole = found.statements == every
                return Extent([memory.text], found.headings) if is_whole else found
        return Extent([memory.text], [])

    def may_take_more(self, going: Memory) -> bool:
        """True unless its text is all named, or plainly one fact.

        Facts can be run together in too many ways to list, so it looks for the form of one.
        """
        if going.kind is MemoryKind.OBSERVATION:
            return False
        if set(pieces(fold(going.text))) <= {*self.telling, *STOP_WORDS}:
            return False
        return len(statements(going.text)) > 1 or not _ONE_FACT.fullmatch(_shape_of(going.text))


def _shape_of(statement: str) -> str:
    """A letter for each word, name, number, link and joint.

    >>> _shape_of("- My locker code is 73914, dentist Dr Okafor.")
    'ww=9&wNN'
    """
    shape = ""
    for index, token in enumerate(_TOKEN.findall(statement.lstrip("-*+> ").rstrip(".!。 "))):
        word = fold(token)
        if word in _LINKS:
            shape += "="
        elif index and _JOINT.fullmatch(word):
            shape += "&"
        elif not word.isascii() and len(pairs := pieces(word)) > 2:  # a script without spaces
            shape += "w" * (len(pairs) // 2)
        elif any(map(str.isdigit, word)):
            shape += "9"
        elif word not in STOP_WORDS:
            shape += "N" if index and token[0].isupper() else "w"
    return shape


def _whole(word: str) -> str:
    """A pattern for the word where it is not part of a longer one."""
    return rf"(?<![a-z0-9]){word}(?![a-z0-9])"
