"""Finds the lines that are numbers, as programs and people print them."""

import json
import re
from typing import NamedTuple

from orrin.senses.logs import timestamps
from orrin.senses.logs.levels import NAMED
from orrin.senses.tables.numbers import read_number

UNNAMED = "value"
LONGEST_NAME = 80

_LONGEST_LINE = 4000
_NAME = r"[^\W\d][\w./%()\[\]-]*"
_LABEL = re.compile(rf"(?:^|(?<=[\s,;]))({_NAME}) ?[=:]\s*")
_LABELLED = re.compile(rf"({_NAME}(?: {_NAME}){{0,3}})\s*[=:,;]\s*(.+)")
_NAME_FIRST = re.compile(rf"({_NAME})\s+(.+)")
_NAME_LAST = re.compile(r"(\S+)\s+([^\s\d]\S*)")
_LEVELS = NAMED.keys() - {"log", "note", "fail"}
_NO_MEASURES = frozenset({"id", "pid", "port", "time", "timestamp", "ts", "date", "version"})


class Figure(NamedTuple):
    name: str
    cell: str
    """The number as it was written."""


def figures_in(line: str) -> tuple[timestamps.Timestamp | None, list[Figure]]:
    """The timestamp that leads the line, and its numbers, if it consists of nothing else.

    >>> figures_in("load=0.5 free: 1.2 GB")[1]
    [Figure(name='load', cell='0.5'), Figure(name='free', cell='1.2 GB')]
    >>> figures_in("worker 7 has started")[1], figures_in("ERROR: 500")[1]
    ([], [])
    """
    line, timestamp = line.strip(), None
    if len(line) > _LONGEST_LINE:
        return None, []
    if line.startswith("{"):
        found = _in_json(line)
    elif _is_number(line):
        return None, [Figure(UNNAMED, line)]
    else:
        if (first := timestamps.find(line)) and first.start() < 2:
            timestamp, line = first, line[first.end() :].lstrip(" \t],;|")
        found = _in_text(line)
    if any(_LEVELS.intersection(each.name.lower().split()) for each in found):
        return None, []
    return timestamp, [each for each in found if each.name.lower() not in _NO_MEASURES]


def _in_text(line: str) -> list[Figure]:
    if _is_number(line):
        return [Figure(UNNAMED, line)]
    before, *parts = _LABEL.split(line)
    pairs = [
        Figure(n, cell.rstrip(" \t,;")) for n, cell in zip(parts[::2], parts[1::2], strict=True)
    ]
    if pairs and not before and all(_is_number(pair.cell) for pair in pairs):
        return pairs
    for form in (_LABELLED, _NAME_FIRST):
        if (match := form.fullmatch(line)) and _is_number(match[2]):
            return [Figure(match[1], match[2])]
    if (match := _NAME_LAST.fullmatch(line)) and _is_number(match[1]):  # as du and wc print
        return [Figure(match[2], match[1])]
    return []


def _in_json(line: str) -> list[Figure]:
    """An object that holds words is a log's record, and its numbers are mostly ids."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return []
    fields = {name: value for name, value in fields.items() if name.lower() not in _NO_MEASURES}
    if any(type(value) not in (int, float) for value in fields.values()):
        return []
    # With an exponent, "1.234" cannot be taken for a thousand and more.
    cells = {name: repr(value) for name, value in fields.items()}
    return [Figure(name, cell if "e" in cell else f"{cell}e0") for name, cell in cells.items()]


def _is_number(cell: str) -> bool:
    return read_number(cell, ".") is not None
