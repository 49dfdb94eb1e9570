"""The cells of a table that stand under a heading such as "password"."""

import re
from collections.abc import Iterator
from functools import cache

from orrin.base.text.secrets.labels import NAME_HINTS, is_secret_heading

_HINTS = (*NAME_HINTS.split(), "totp")
_LONGEST_HEADER = 2000
_NOTHING = re.compile(r"(?i)[\s:\"-]*|yes|no|n/a|none|true|false|\[secret\]")

_Span = tuple[int, int]


def secret_cells(text: str) -> list[_Span]:
    """In Markdown, CSV and their like.

    >>> text = "site;password\\nshop;hunter"
    >>> [text[start:end] for start, end in secret_cells(text)]
    ['hunter']
    """
    found: list[_Span] = []
    start = done = 0
    lowered = text.lower()
    if not (hints := "|".join(hint for hint in _HINTS if hint in lowered)):
        return []
    hint = re.compile(hints)
    for line in text.split("\n"):
        if start >= done and len(line) < _LONGEST_HEADER and hint.search(line.lower()):
            for mark in (mark for mark in "|\t;," if mark in line):
                if cells := _under_header(text, start, mark):
                    found, done = [*found, *cells], cells[-1][1]
                    break
        start += len(line) + 1
    return found


def _under_header(text: str, start: int, mark: str) -> list[_Span]:
    rows = _rows(text, start, mark)
    header = [text[slice(*cell)] for cell in next(rows, [])]
    places = [place for place, name in enumerate(header) if is_secret_heading(name)]
    if not places or _is_within_a_table(text, start, mark, len(header)):
        return []
    cells: list[_Span] = []
    for number, row in enumerate(rows):
        if len(row) < 2 or (
            number == 0 and len(row) != len(header) and f"{mark} " in text[start : row[0][0]]
        ):
            break
        cells += (row[place] for place in places if place < len(row))
    return [cell for cell in cells if not _NOTHING.fullmatch(text, *cell)]


def _is_within_a_table(text: str, start: int, mark: str, cells: int) -> bool:
    """A later row that says "password" is a label for the cell beside it."""
    before = text[max(start - _LONGEST_HEADER, 0) : max(start - 1, 0)].rpartition("\n")[2]
    return mark == "|" and len(next(_rows(before, 0, mark), [])) == cells


def _rows(text: str, at: int, mark: str) -> Iterator[list[_Span]]:
    """Empty lines are passed over, and a quoted cell may hold line ends."""
    row: list[_Span] = []
    for match in _cell(mark).finditer(text, at):
        if not (mark == "|" and not row and not match["cell"] and match["end"] == mark):
            row.append(match.span("cell"))
        if match["end"] != mark:
            row = row[:-1] if mark == "|" and not match["cell"] else row
            if len(row) > 1 or any(start < end for start, end in row):
                yield row
            row = []


@cache
def _cell(mark: str) -> re.Pattern[str]:
    quoted = "" if mark == "|" else rf'"(?:[^"]|""){{0,10000}}+"(?= *(?:[{mark}\r\n]|\Z))|'
    plain = rf"(?: *+(?:\\\||[^{mark}\n\r ]))*+"
    return re.compile(rf" *+(?P<cell>{quoted}{plain}) *+(?P<end>[{mark}]|\r\n?|\n|\Z)")
