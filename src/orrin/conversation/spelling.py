"""Mends slips of typing in the words by which Orrin is asked for things."""

import re
from collections.abc import Callable, Collection
from difflib import get_close_matches

_WORD = re.compile(r"(?<![\w./'-])(?:^[A-Z]|[a-z])[a-z]{3,}(?![\w/'-]|\.\w)")
_NEARLY = 0.8
_LONGEST = 150


def respelled(text: str, usual: Collection[str], is_a_word: Callable[[str], bool]) -> str:
    """A word of the language, a name with its capital and a path are left as they are.

    >>> respelled("Remnid me to rewind it", ["remind"], lambda word: word == "rewind")
    'remind me to rewind it'
    """

    def mended(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in usual or is_a_word(word) or is_a_word(word.removesuffix("s")):
            return found[0]
        alike = [each for each in usual if each[0] == word[0] and abs(len(each) - len(word)) < 2]
        return next(iter(get_close_matches(word, alike, 1, _NEARLY)), found[0])

    return _WORD.sub(mended, text) if len(text) <= _LONGEST else text
