"""What a few file names have in common."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from orrin.base.text.words import terms

_TOKEN = re.compile(r"\d+|[^\W\d_]+|.", re.DOTALL)
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".txt", ".md", ".xls", ".xlsx", ".ods")
"""These are filed by their subject, where pictures and music are filed by their type."""
_WORD = re.compile(r"[^\W\d_]+")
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


def subject_of(names: Sequence[str], targets: Sequence[str]) -> str:
    """A lookahead for what documents that went to one folder are about, if nothing else says.

    That three of them were PDFs is no reason to send every PDF there.
    """
    shared = os.path.commonpath([os.path.dirname(target) for target in targets])
    pattern = pattern_of(names)
    stem, extension = os.path.splitext(names[0])
    is_worded = not re.fullmatch(pattern, _WORD.sub("zz", stem) + extension)
    is_dated = all(len(re.findall(r"\d+", name)) > 1 for name in names)
    if not shared or is_worded or is_dated or extension.lower() not in _DOCUMENTS:
        return ""
    stems = (os.path.splitext(name)[0] for name in names)
    counts = Counter(word for each in stems for word in _telling_words(each))
    words = {word for word, times in counts.items() if times > len(names) / 2}
    words |= {re.sub(r"(?<=\w{3})e?s$", "", word) for word in _telling_words(shared)}
    return rf"(?=(?:.*[\W\d_])?(?:{'|'.join(sorted(words))}))" if words else "(?!)"


def opening_of(name: str) -> str:
    """Its first word, or the sort of thing that stands in place of one."""
    first = _TOKEN.findall(name)[0]
    return first.casefold() if first.isalpha() else _kind(first)


def extension_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _telling_words(text: str) -> set[str]:
    return {word for word in _WORD.findall(text.lower()) if len(word) > 2 and terms(word)}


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
