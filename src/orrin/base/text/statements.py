"""Cuts a text into the smallest pieces that can be forgotten by themselves."""

import re
from collections.abc import Collection

from orrin.base.text.words import STOP_WORDS, sentences, words

SECOND_CLAUSE = re.compile(
    r"""(?ix) (?:;|,?\ and|,?\ but|,)\ (?=(?:i|we|he|she|they)\b
    |(?:(?!and\ |but\ )[\w'\u2019]+\ ){1,5}(?:is|are|was|were|has|lives|works|likes)\b)"""
)
_LOWER_CASE_SENTENCE = re.compile(r"(?<=\w\w[.!?]) +(?=\S+ \S+ \S)")
_WRAPPED_FROM = 60
"""Characters. Editors and mail programs wrap no shorter line."""


def statements(text: str, *, is_message: bool = False) -> list[str]:
    """Sentences and lines, each as it stands. People also run facts together in a message.

    >>> statements("Gate code 4410\\nbins go out on\\nTuesday")
    ['Gate code 4410', 'bins go out on\\nTuesday']
    >>> statements("My locker is 12 and my bike code is 4410", is_message=True)
    ['My locker is 12', 'my bike code is 4410']
    """
    found = [line for sentence in sentences(text) for line in _unwrapped(sentence)]
    found = [each for each in found if not re.fullmatch(r"\d{1,3}\.", each)]  # a list's number
    for border in (_LOWER_CASE_SENTENCE, SECOND_CLAUSE) if is_message else ():
        found = [piece for each in found for piece in _split(border, each)]
    return [each.strip() for each in found if words(each)]


def without(text: str, gone: Collection[str], *, is_message: bool = False) -> str:
    """Empty if no words are left. A document keeps its line breaks, and so its line numbers."""
    if text in gone:
        return ""
    if is_message:
        kept = [each for each in statements(text, is_message=True) if each not in gone]
        return "".join(each + ("; " if each[-1].isalnum() else " ") for each in kept).rstrip("; ")
    parts, at = [], 0
    for each in statements(text):
        start = text.index(each, at)
        parts += [text[at:start], "\n" * each.count("\n") if each in gone else each]
        at = start + len(each)
    rest = "".join([*parts, text[at:]])
    return rest if words(rest) else ""


def _split(border: re.Pattern[str], text: str) -> list[str]:
    """In "Ana and Bo are here", what comes before the "and" states nothing."""
    pieces, start = [], 0
    for match in border.finditer(text):
        if len(words(piece := text[start : match.start()])) >= 3:
            pieces.append(piece)
            start = match.end()
    return [*pieces, text[start:]]


def _unwrapped(sentence: str) -> list[str]:
    first, *lines = sentence.split("\n")
    joined, before = [first], first
    for line in lines:
        is_open = before.endswith(",") or before.rpartition(" ")[2] in STOP_WORDS
        is_full = len(before) >= _WRAPPED_FROM and line.lstrip()[:1].islower()
        if (is_open or is_full) and not before.endswith((".", "!", "?")):
            joined[-1] += f"\n{line}"
        else:
            joined.append(line)
        before = line
    return joined
