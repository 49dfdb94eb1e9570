"""The form of a text, whatever its words and numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def shape(text: str) -> str:
    """
    >>> shape("Flat 12, Elm Street")
    'a 0, a a'
    """
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", text))


def varied(items: Sequence[T], texts_of: Callable[[T], Iterable[str]]) -> list[T]:
    """In an order that has one of every shape before it has two of any."""
    seen: Counter[tuple[str, ...]] = Counter()
    turns = []
    for item in items:
        shapes = tuple(map(shape, texts_of(item)))
        turns.append(seen[shapes])
        seen[shapes] += 1
    return [items[at] for at in sorted(range(len(items)), key=turns.__getitem__)]
