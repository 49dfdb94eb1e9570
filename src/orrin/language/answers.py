"""Finds the sentence that answers a question, and says where it is from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.text.display import shorten
from orrin.text.words import terms
from orrin.values import origins
from orrin.values.memories import Memory

COVERAGE = 0.66
"""The share of the question's words that an answer must hold."""

_SENTENCE_END = re.compile(r"(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?]\s+(?=[A-Z])|\n\s*(?=[-*#\n]|[A-Z])")
_ASKING_WORDS = frozenset(terms("tell know much many long"))


@dataclass(frozen=True, slots=True)
class Answer:
    quote: str
    source: Memory

    def __str__(self) -> str:
        return f"“{self.quote}” ({citation(self.source)})"


def citation(memory: Memory) -> str:
    place = "you told me" if memory.origin == origins.USER else origins.label(memory.origin)
    return f"{place}, {memory.time:%Y-%m-%d}"


def find_answer(question: str, memories: Sequence[Memory]) -> Answer | None:
    wanted = set(terms(question)) - _ASKING_WORDS
    best, best_score = None, (0, 0)
    for memory in memories:
        around = wanted.intersection(terms(f"{origins.label(memory.origin)} {memory.text}"))
        if not wanted or len(around) < COVERAGE * len(wanted):
            continue
        for sentence in _SENTENCE_END.split(memory.text):
            own = set(terms(sentence))
            score = (len(around), len(wanted & own))
            if own - wanted and not sentence.startswith("#") and score > best_score:
                best, best_score = Answer(shorten(sentence.lstrip("-* "), 400), memory), score
    return best
