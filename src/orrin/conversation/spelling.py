"""Mends slips of typing in the words by which Orrin is asked for things."""

import re
from collections.abc import Callable, Iterator, Mapping
from string import ascii_lowercase

_WORD = re.compile(r"(?<![\w./'-])(?:^[A-Z]|[a-z])[a-z]{3,20}(?![\w/'-]|\.\w)")
_LONGEST = 150


def respelled(text: str, usual: Mapping[str, int], is_a_word: Callable[[str], bool]) -> str:
    """A word of the language, a name with its capital and a path are left as they are.

    >>> respelled("Remnid me to rewind it", {"remind": 9}, lambda word: word == "rewind")
    'remind me to rewind it'
    """

    def mended(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in usual or is_a_word(word) or is_a_word(word.removesuffix("s")):
            return found[0]
        meant = (each for each in _one_slip_from(word) if each in usual)
        return max(meant, key=usual.__getitem__, default=found[0])

    return _WORD.sub(mended, text) if len(text) <= _LONGEST else text


def _one_slip_from(word: str) -> Iterator[str]:
    """People seldom get the first letter wrong."""
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
