"""What a few file names have in common."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

_TOKEN = re.compile(r"\d+|[^\W\d_]+|.", re.DOTALL)
_WORDS = r"[^\W\d_]+(?: [^\W\d_]+)*"


def pattern_of(names: Sequence[str]) -> str:
    r"""A regular expression for names like these. It keeps the words that they all have.

    >>> pattern_of(["IMG_0012.jpg", "IMG_0345.jpg"])
    'IMG_\\d{4}\\.jpg'
    >>> bool(re.fullmatch(pattern_of(["To Ada 1.md", "To Bo-Li 22.md"]), "To Cy Wu 3.md"))
    True
    """
    rows = [_TOKEN.findall(name) for name in names]
    head = _aligned(rows)
    if all(len(row) == len(head) for row in rows):
        parts = head
    else:
        parts = [*head, ".*", *reversed(_aligned(row[len(head) :][::-1] for row in rows))]
    pattern = "".join(parts)
    while (twice := rf"{_WORDS}\ {_WORDS}") in pattern:
        pattern = pattern.replace(twice, _WORDS)
    return pattern


def opening_of(name: str) -> str:
    """Its first word, or the sort of thing that stands in place of one."""
    first = _TOKEN.findall(name)[0]
    return first.casefold() if first.isalpha() else _kind(first)


def extension_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _aligned(rows: Iterable[Sequence[str]]) -> list[str]:
    columns = takewhile(lambda each: len(set(map(_kind, each))) == 1, zip(*rows, strict=False))
    return list(map(_covering, columns))


def _kind(token: str) -> str:
    return "0" if token.isdecimal() else "a" if token.isalnum() else token


def _covering(tokens: Sequence[str]) -> str:
    lengths = set(map(len, tokens))
    if tokens[0].isdecimal():
        if max(lengths) < 4:
            return r"\d{1,3}"
        return rf"\d{{{max(lengths)}}}" if len(lengths) == 1 else r"\d+"
    return re.escape(tokens[0]) if len(set(tokens)) == 1 else _WORDS
