"""Where a table keeps its times, labels and values, and how its rows are read."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from orrin.base.errors import InputError
from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.senses.tables.numbers import factor, read_number
from orrin.senses.tables.times import Spelling, check_order

MOST_LINES_IN_A_ROW = 50

Cells = tuple[int, list[str]]
"""The cells of one row, after the number of its last line."""


class Order(StrEnum):
    OLDEST_FIRST = "oldest first"
    NEWEST_FIRST = "newest first"
    NONE = "none"


class Column(NamedTuple):
    place: int
    name: str
    unit: str = ""


class Row(NamedTuple):
    line: int
    time: float
    values: list[tuple[str, float]]
    """By the name of the series. A gap has no entry."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    delimiter: str
    time_places: tuple[int, ...]
    """One, or a date's and a time of day's."""
    spelling: Spelling
    decimal_mark: str
    columns: tuple[Column, ...]
    has_header: bool
    label_places: tuple[int, ...] = ()
    """The columns that say which series a row is of, where several share the table."""
    order: Order = Order.OLDEST_FIRST

    def read(self, line: int, cells: Sequence[str], zone: tzinfo) -> Row | None:
        """None for a row with no time, such as a title, a header or a total."""
        when = joined(cells, self.time_places)
        if (time := self.spelling.read(when, zone)) is None:
            return None
        check_order(when, line, day_first=self.spelling.day_first)
        label = name_of(joined(cells, self.label_places)) if self.label_places else ""
        values = []
        for place, name, unit in self.columns:
            number = read_number(cells[place], self.decimal_mark) if place < len(cells) else None
            if number and (scale := factor(number[1], unit)):
                values.append((f"{name} of {label}" if label else name, number[0] * scale))
        return Row(line, time, values)


@lru_cache(maxsize=4096)
def name_of(text: str) -> str:
    """A header or a label, fit to be stored."""
    return shorten(printable(mask_secrets(text)), 80)


def joined(cells: Sequence[str], places: Iterable[int]) -> str:
    return " ".join([cells[place].strip() for place in places if place < len(cells)])


def split(lines: Iterable[str], delimiter: str, *, keep_spaces: bool = False) -> Iterator[Cells]:
    """The rows that hold anything."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=not keep_spaces)
    last = 0
    try:
        for cells in reader:
            if reader.line_num - last > MOST_LINES_IN_A_ROW:
                raise InputError(f"a quotation mark on line {last + 1} is not closed")
            last = reader.line_num
            if any(map(str.strip, cells)):
                yield last, cells
    except csv.Error as error:
        raise InputError(f"line {last + 1} is not a row of a table: {error}") from None
