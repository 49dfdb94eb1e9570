"""Choosing rows that differ in shape."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from orrin.skills.synthesis.helpers.checks import shape

T = TypeVar("T")


def varied(items: Sequence[T], texts_of: Callable[[T], Iterable[str]]) -> list[T]:
    """In an order that has one of every shape before it has two of any."""
    seen: Counter[tuple[str, ...]] = Counter()
    turns = []
    for item in items:
        shapes = tuple(map(shape, texts_of(item)))
        turns.append(seen[shapes])
        seen[shapes] += 1
    return [items[at] for at in sorted(range(len(items)), key=turns.__getitem__)]
