"""Tells when two statements are one fact in other words."""

import re

from orrin.base.text.words import fold

_LONGEST = 300
_CONTRACTIONS = {"i'm": "i am", "i've": "i have", "we're": "we are", "we've": "we have"}
_CONTRACTIONS |= {"don't": "do not", "doesn't": "does not", "isn't": "is not", "have got": "have"}
_OPENING = re.compile(r"^(?:(?:as i said|again|also|and|btw|by the way|fyi|ok|so|yes)\b[,:]? )+")
_NAMING = re.compile(r"'s name(?= is )|(?<= is )(?:called|named) ")
_OF = re.compile(r"^the (\w+(?: \w+)?) (?:of|for|to) ((?:my|our|the) \w+(?: \w+)?)$")
_EMPTY = frozenset({"a", "an", "the", "my", "our", "still", "really", "currently"})


def gist_of(statement: str) -> tuple[str, ...]:
    """Equal for wordings that differ only in small words, or in which side of "is" comes first.

    Every other word, number and sign must be the same, as the second wording is not kept.

    >>> gist_of("My dentist is called Dr Lind") == gist_of("Dr. Lind is still our dentist.")
    True
    >>> gist_of("Ana is Ben's boss") == gist_of("Ben is Ana's boss")
    False
    """
    if len(statement) > _LONGEST:
        return (statement,)
    text = " ".join(fold(statement).replace("\u2019", "'").split())
    for short, long in _CONTRACTIONS.items():
        text = text.replace(short, long)
    text = re.sub(r"[.,!](?= |$)", "", _NAMING.sub("", _OPENING.sub("", text)))
    sides = re.split(r" (?:is|are) ", text, maxsplit=1)
    return tuple(sorted(map(_bare, sides)))


def _bare(side: str) -> str:
    """A letter that ends it is a value, as in "row A", and no article."""
    *words, last = _OF.sub(r"\2 \1", side).removeprefix("on ").removeprefix("at ").split() or [""]
    return " ".join([*(word.removesuffix("'s") for word in words if word not in _EMPTY), last])
