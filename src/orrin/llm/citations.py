"""Checks that each claim of a text cites numbered passages, and that they bear it out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.base.text.words import indexed_terms, query_terms, sentences, words

LONGEST = 3000

_CITATIONS = re.compile(r"((?:\[\d{1,3}(?:, ?\d{1,3})*\],? ?)+)")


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
    from orrin.llm.faithfulness import fault_in  # of no use without an LLM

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
        if fault := fault_in(parts[place], [passages[index] for index in cited], question):
            return Unsupported(fault)
        used += (index for index in cited if index not in used)
        marks = "".join(f"[{used.index(index) + 1}]" for index in cited)
        parts[place + 1] = marks + parts[place + 1].rpartition("]")[2]
    return Cited("".join([*parts, rest]), tuple(used))


def nearest_sentence(claims: str, passage: str) -> str:
    """The sentence of a passage that most bears on some claims."""
    wanted = indexed_terms(claims)
    return max(sentences(passage) or [""], key=lambda s: len(wanted.intersection(query_terms(s))))
