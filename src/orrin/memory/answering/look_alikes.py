"""Which of several like facts an ending is about: the red bike or the blue, the morning's dose."""

from collections.abc import Iterator, Sequence

from orrin.memory.answering.changes import Change
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.tokens import Token

_PARTS_OF_DAY = {
    **dict.fromkeys(("morning", "breakfast"), "early"),
    **dict.fromkeys(("noon", "midday", "lunch", "lunchtime", "afternoon"), "midday"),
    **dict.fromkeys(("evening", "dinner", "night", "bedtime"), "late"),
}


def is_of_another(ending: Change, fact: Sequence[Token]) -> bool:
    """Each gives a colour, a weekday or a part of the day, and not the same one."""
    return any(ended.isdisjoint(held) for ended, held in _compared(ending, fact))


def is_of_a_part(ending: Change, fact: Sequence[Token]) -> bool:
    """As Mondays are of "Mondays and Fridays"."""
    return any(held - ended for ended, held in _compared(ending, fact))


def fits_better(ending: Change, rival: set[str], fact: set[str]) -> bool:
    """The rival has every key that the ending shares with the fact, and more."""
    topic = {token.key for token in ending.topic}
    return topic & fact < topic & rival


def _compared(ending: Change, fact: Sequence[Token]) -> Iterator[tuple[set[str], set[str]]]:
    # "I stopped on Friday" says when it ended, where "on Fridays" says what did.
    days = english().members("day")
    which = [token for token in ending.topic if token.key not in days or token.word.endswith("s")]
    return (pair for pair in zip(_details(which), _details(fact), strict=True) if all(pair))


def _details(tokens: Sequence[Token]) -> tuple[set[str], ...]:
    lexicon, keys = english(), {token.key for token in tokens}
    parts = {part for word, part in _PARTS_OF_DAY.items() if lexicon.key(word) in keys}
    return keys & lexicon.members("colour"), keys & lexicon.members("day"), parts
