"""Text as a bag of comparable words."""

import re
from collections.abc import Set
from functools import lru_cache

from Stemmer import Stemmer

_WORD = re.compile(r"[^\W_]+")

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be been before being but by can could d
    did do does doing for from had has have having he her here hers him his how i if in into is it
    its just ll m me my of on or our ours please re s she should so some t than that the their them
    then there these they this those to too us ve very was we were what when where which who whom
    whose why will with would you your yours
    """.split()  # noqa: SIM905 - a list literal would take a line for each word
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A Stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer("english", 0).stemWord(word))


def terms(text: str) -> list[str]:
    """The stems of the content words, in order, each once.

    >>> terms("When does the lease end? Leases are ending.")
    ['leas', 'end']
    """
    return list(dict.fromkeys(map(stem, content_words(text))))


def steady_terms(text: str) -> list[str]:
    """Terms without the counts, ids and times that differ between repeats of one thing."""
    return [term for term in terms(text) if not any(map(str.isdigit, term))]


def overlap(one: Set[object], other: Set[object]) -> float:
    """Jaccard similarity."""
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0


ALARM_TERMS = frozenset(terms("error err warn fatal critical exception fail failure cannot unable"))
"""They say that something is wrong, but not what, so sharing them makes no two events alike."""
