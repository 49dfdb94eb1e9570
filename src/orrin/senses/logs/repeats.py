"""Counts the lines that only repeat an earlier one, so that they need not be read in full.

In a busy log most lines differ from an earlier one only in their numbers, or the page that was
asked for. Within one read all happen at the same moment, so such a line only adds to counts.
"""

from collections.abc import Hashable, Iterator, Sequence

from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.headers import without_path
from orrin.senses.logs.reader import LogReader, Repeat
from orrin.senses.logs.records import shape_of


def without_repeats(lines: Sequence[Line], reader: LogReader) -> Iterator[Line]:
    """The reader must take each line before the next is asked for.

    A line is passed over only between two others that stand alone, since a stack trace or a secret
    can be known only from the line before it.
    """
    known: dict[Hashable, Repeat] = {}
    shapes = list(map(_shape, lines))
    previous = None
    for line, shape, following in zip(lines, shapes, [*shapes[1:], None], strict=False):
        repeat = known.get(shape)
        if not (repeat and previous and following in known and reader.repeat(repeat, line)):
            yield line
            if not repeat and (repeat := reader.repeatable(line.text)):
                known[shape] = repeat
        previous = repeat


def _shape(line: Line) -> Hashable:
    text, status = without_path(line.text)
    return shape_of(text), status, line.priority
