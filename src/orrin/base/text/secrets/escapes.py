"""Secrets that percent-encoding hides, as in an address within an address."""

import re
from collections.abc import Callable

_Span = tuple[int, int]

_ESCAPED_WORD = re.compile(r"(?i)(?<!\S)(?=\S*?%(?:25){0,3}(?:3[ad]|5d|20))\S+")
_CHARACTER = re.compile(r"(?i)%(?:25){0,3}([2-7][0-9a-f])|.")


def escaped_secrets(text: str, find: Callable[[str], list[_Span]]) -> list[_Span]:
    """Where what `find` sees in the decoded words stands in the text.

    >>> escaped_secrets("a %3Db", lambda word: [(word.index("b"), len(word))])
    [(5, 6)]
    """
    spans = []
    for word in _ESCAPED_WORD.finditer(text):
        characters = list(_CHARACTER.finditer(text, *word.span()))
        decoded = "".join(chr(int(each[1], 16)) if each[1] else each[0] for each in characters)
        spans += [(characters[a].start(), characters[b - 1].end()) for a, b in find(decoded)]
    return spans
