"""Checks that each claim of a text is borne out by the numbered passages that it cites.

The check goes by words. It catches an invented name, number, date or denial, and a claim that its
passage is not about. It cannot catch true words in a false order.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.text.words import STOP_WORDS, fold, indexed_terms, query_terms, sentences, stem, words

LEAST_SUPPORT = 0.6
"""The share of a claim's own words that its passages must hold."""

LONGEST = 3000

_CITATIONS = re.compile(r"((?:\[\d{1,3}(?:, ?\d{1,3})*\],? ?)+)")
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS = re.compile(r",(?=\d{3}\b)")
_NAME = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+")
_LINK = re.compile(r"https?://\S*[\w/]|[\w.+-]{1,64}@[\w.-]*\w")
_DENIAL = re.compile(r"(?i)\b(?:not|never|no|none|nobody|nothing|cannot|without)\b|n['\u2019]t\b")
_FAILURE = re.compile(r"(?i)\b(?:fail|refus|den[iy]|unable|unavailable|unreachable)")
_YES_OR_NO = re.compile(r"(?i)^\W*(?:yes|no)[,.]")
_NUMBERS = "two three four five six seven eight nine ten eleven twelve"
_IN_FIGURES = {word: str(n) for n, word in enumerate(_NUMBERS.split(), 2)}
_FRAMING = frozenset(
    query_terms(
        """according note passage say said state mention told current however while because
        later next follow both not no"""
    )
)
"""Words that join claims or attribute them, and claim nothing themselves."""
_EMPTY = _FRAMING.union(map(stem, STOP_WORDS))


@dataclass(frozen=True, slots=True)
class Cited:
    text: str
    """With its citations numbered from 1, in the order that they come."""
    used: tuple[int, ...]
    """The index of the passage that each of those numbers stands for."""


@dataclass(frozen=True, slots=True)
class Unsupported:
    reason: str


def check(text: str, passages: Sequence[str], question: str = "") -> Cited | Unsupported:
    """
    >>> notes = ["The boiler was serviced in May.", "The lease ends on 30 September."]
    >>> check("Your lease ends on 30 September [2].", notes)
    Cited(text='Your lease ends on 30 September [1].', used=(1,))
    >>> check("Your lease ends on 31 October [2].", notes)
    Unsupported(reason='a claim has a name or number that is not in its source')
    """
    if len(text) > LONGEST:
        return Unsupported("it is too long")
    *parts, rest = _CITATIONS.split(text)
    if not parts or words(rest):
        return Unsupported("a claim cites nothing")
    used: list[int] = []
    for place in range(0, len(parts), 2):
        cited = list(dict.fromkeys(int(n) - 1 for n in re.findall(r"\d+", parts[place + 1])))
        if not all(0 <= index < len(passages) for index in cited):
            return Unsupported("it cites a passage that it was not given")
        if fault := _fault(parts[place], [passages[index] for index in cited], question):
            return Unsupported(fault)
        used += (index for index in cited if index not in used)
        marks = "".join(f"[{used.index(index) + 1}]" for index in cited)
        parts[place + 1] = marks + parts[place + 1].rpartition("]")[2]
    return Cited("".join([*parts, rest]), tuple(used))


def nearest_sentence(claims: str, passage: str) -> str:
    """The sentence of a passage that most bears on some claims."""
    wanted = indexed_terms(claims)
    return max(sentences(passage) or [""], key=lambda s: len(wanted.intersection(query_terms(s))))


def _fault(claim: str, cited: Sequence[str], question: str) -> str:
    claim, source = _YES_OR_NO.sub("", claim.lstrip(" .,;\n")), "\n".join(cited)
    claim = re.sub(r"(?m)^ *\d+[.)] ", "", claim)  # the numbers of a list
    known, asked = indexed_terms(source), indexed_terms(question)
    if not all(_terms(claim) & indexed_terms(each) for each in cited):
        return "a claim has nothing to do with its source"
    names = _names(claim) | (_names(question) & _terms(claim))
    if names - known or _figures(claim) - _figures(source):
        return "a claim has a name or number that is not in its source"
    if any(link not in source for link in _LINK.findall(claim)):
        return "a claim has an address that is not in its source"
    for sentence in sentences(claim):
        own = _terms(sentence) - asked
        if len(own & known) < LEAST_SUPPORT * len(own):
            return "a claim says more than its source"
        basis = " ".join(nearest_sentence(sentence, each) for each in cited)
        if _DENIAL.search(sentence) and not (_DENIAL.search(basis) or _FAILURE.search(basis)):
            return "a claim denies what its source does not"
    return ""


def _names(text: str) -> set[str]:
    """Any word may have a capital at the start of a sentence, so those are left out."""
    found = (name for sentence in sentences(text) for name in _NAME.findall(sentence, 1))
    return {stem(fold(name)) for name in found} - _EMPTY


def _terms(text: str) -> set[str]:
    """Less the numbers, which are checked apart."""
    found = set(query_terms(text)) - _EMPTY - set(map(stem, _IN_FIGURES))
    return {term for term in found if not term[0].isdigit()} or found


def _figures(text: str) -> set[str]:
    """
    >>> sorted(_figures("Two rooms at 1,200 from 09:00"))
    ['1200', '2', '9']
    """
    written = (_THOUSANDS.sub("", each) for each in _FIGURE.findall(text))
    spelled = (_IN_FIGURES[word] for word in words(text) if word in _IN_FIGURES)
    return {*(each.removesuffix(":00").lstrip("0") for each in written), *spelled}
