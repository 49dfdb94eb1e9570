"""Counts the lines that only repeat an earlier one, so that they need not be read in full.

In a busy log most lines differ from an earlier one only in their numbers, or the page that was
asked for. Within one read all happen at the same moment, so such a line only adds to counts.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.headers import without_visitor
from orrin.senses.logs.reader import LogReader, Repeat
from orrin.senses.logs.shapes import shapes_of

_FEWEST_LINES = 5
"""Fewer are read in full sooner than their shapes are found."""

_MOST_SHAPES = 20_000


class Repeats:
    """It serves any number of logs, from read to read."""

    def __init__(self) -> None:
        self._kinds: dict[int, int] = {}
        """By shape, for the lines that stand alone. Shapes that are worded alike are one kind."""

    def sift(self, lines: Sequence[Line], reader: LogReader) -> Iterator[Line]:
        """The lines to read in full. The reader must take each before the next is asked for.

        A line is passed over only between two others that stand alone, since a stack trace or a
        secret can be known only from the line before it.
        """
        if len(lines) < _FEWEST_LINES:
            yield from lines
            return
        if len(self._kinds) > _MOST_SHAPES:
            self._kinds.clear()
        kinds, shapes = self._kinds, _shapes(lines)
        taken: dict[int | None, Repeat] = {}
        is_after_one = False
        for line, shape, following in zip_longest(lines, shapes, shapes[1:]):
            repeat = taken.get(kinds.get(shape))
            if repeat and is_after_one and following in kinds and reader.repeat(repeat, line):
                continue
            yield line
            if repeat := reader.repeatable(line.text):
                kinds[shape], taken[repeat.kind] = repeat.kind, repeat
            is_after_one = bool(repeat)


def _shapes(lines: Sequence[Line]) -> list[int]:
    """Hashed, with the numbers that matter: a request's status and an envelope's priority."""
    parts = [without_visitor(line.text) for line in lines]
    shapes = shapes_of([text for text, _ in parts])
    return [
        hash((shape, status, line.priority))
        for shape, (_, status), line in zip(shapes, parts, lines, strict=True)
    ]
