"""Examples and inputs in files, as people save them, and results for a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from orrin.base.errors import InputError
from orrin.base.text.display import count
from orrin.senses.tables.layout import Cells, split
from orrin.skills.headings import example_columns, is_header, names_columns
from orrin.skills.types import Example, Inputs

_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1f"
_END = "\N{END OF PROOF}"
"""A last line, which an open quotation would swallow."""

_GLANCE = 200
_MOST_TITLES = 6
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|\t")
_NEGATIVE = re.compile(r"-\d+(?:[.,]\d+)*")


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[Cells]
    header: Inputs = ()
    delimiter: str = ""
    """Empty for plain lines."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Form:
    """What the user says of a file. What is unset is worked out."""

    header: bool | None = None
    delimiter: str | None = None


def read_examples(
    text: str, form: Form, *, blanks_are_outputs: bool = False
) -> tuple[list[Example], list[Inputs], Inputs]:
    """The examples, the inputs that were given no output, and the header.

    >>> read_examples("Names\\n\\nname;initials\\nAda Byron;A.B.\\nBo Li;\\n", Form())
    ([(('Ada Byron',), 'A.B.')], [('Bo Li',)], ('name', 'initials'))
    """
    sheet = _headed(_table(text, form.delimiter), form.header, has_outputs=True)
    width = len(sheet.header) or max(len(cells) for _, cells in sheet.rows)
    if width < 2:
        raise InputError("it needs a column for each input, and a last column for the output")
    _check_widths(sheet, width)
    named = example_columns(sheet.header)
    places = named or range(width)
    picked = [_picked(cells, places) for cells in _padded(sheet, width)]
    rows = [(cells[:-1], cells[-1]) for cells in picked]
    examples = [row for row in rows if row[1].strip() or blanks_are_outputs]
    if not examples:
        raise InputError("no row has an output in its last column")
    if width > 2 and not named and len(examples) > 1 and len({row[1] for row in examples}) == 1:
        raise InputError(
            "its last column is the same in every row; put the heading “output” over the output"
        )
    header = _picked(sheet.header, places) if sheet.header else ()
    return examples, [row[0] for row in rows if not row[1].strip()], header


def read_lines(text: str, form: Form, known: Inputs = ()) -> Sheet:
    """Each line is one input. A blank one stays, so that the results line up with the file."""
    rows = [(n, [line.rstrip("\n")]) for n, line in enumerate(io.StringIO(text, None), 1)]
    first = _folded(rows[0][1]) if rows else None
    if form.header or (form.header is None and first == _folded(known[:1])):
        return Sheet(rows[1:])
    return Sheet(rows)


def read_table(text: str, form: Form, width: int, known: Inputs = ()) -> Sheet:
    """`known` is the header that the skill's examples had."""
    if width == 1 and known and not form.delimiter and _has_lone_heading(text, known[0]):
        table = replace(_table(text, _NO_DELIMITER), delimiter=",")
    else:
        table = _table(text, form.delimiter, width)
    sheet = _headed(table, form.header, known=known)
    widest = len(sheet.header) or max((len(cells) for _, cells in sheet.rows), default=0)
    _check_widths(sheet, widest)
    numbers = (number for number, _ in sheet.rows)
    return replace(sheet, rows=list(zip(numbers, _padded(sheet, widest), strict=True)))


def inputs_of(sheet: Sheet, width: int, known: Inputs, chosen: Sequence[str]) -> list[Inputs]:
    """From the columns that were chosen, or named as in the examples, or else from them all."""
    names, found = _folded(sheet.header), len(sheet.rows[0][1]) if sheet.rows else width
    wanted = _folded(chosen or known[:-1])
    if chosen or (wanted and len(set(wanted) & set(names)) == width):
        places = [_place(each, names, found) for each in wanted]
    elif set(wanted) & set(names) and (missing := [e for e in wanted if e not in names]):
        raise InputError(
            f"it has no column “{missing[0]}”; give --column with a name or number for each input"
        )
    else:
        places = list(range(found))
    if len(places) != width:
        whole = ", or --lines to take whole lines" if width == 1 else ""
        raise InputError(
            f"the skill takes {count(width, 'input')}, and that is {count(len(places), 'column')};"
            f" give --column with a name or number for each{whole}"
        )
    return [_picked(cells, places) for _, cells in sheet.rows]


def as_csv(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    """A cell that a spreadsheet would run as a formula is marked as text.

    >>> print(as_csv([["=1+1", "-5", "a,b"]], ","), end="")
    '=1+1,-5,"a,b"
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    cell = re.sub(r"\r\n?", "\n", cell)  # the writer would leave a lone return unquoted
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell) else cell


def _table(text: str, delimiter: str | None, width: int = 0) -> Sheet:
    lines = ["\n" if line.startswith("```") else line for line in io.StringIO(text, None)]
    if lines and (declared := _DECLARED.fullmatch(lines[0])):
        lines[0], delimiter = "\n", delimiter or declared[1]
    glance = [line for line in lines[: 20 * _GLANCE] if line.strip()][:_GLANCE]
    delimiter = delimiter or max(_DELIMITERS, key=lambda each: _fit(glance, each, width))
    if delimiter == "|" and width == 1:
        delimiter = ","  # a bar is likelier to be part of the one input
    # Typed with a space after each separator, or saved with spaces that belong to the cells.
    after = re.findall(rf"{re.escape(delimiter)}(.)", re.sub('"[^"]*"', '""', "".join(glance)))
    is_typed = 2 * after.count(" ") > len(after)
    *rows, (_, last) = split([*lines, "\n", _END], delimiter, keep_spaces=not is_typed)
    if last != [_END]:
        raise InputError(f"a quotation mark after line {rows[-1][0] if rows else 0} is not closed")
    if not rows:
        raise InputError("it has no rows")
    used = [p for p in range(max(len(c) for _, c in rows)) if _is_used(p, rows)]
    return Sheet([(n, cells[used[0] : used[-1] + 1]) for n, cells in rows], (), delimiter)


def _has_lone_heading(text: str, heading: str) -> bool:
    """A sheet of one column is saved with no separator, and so with its commas unquoted."""
    first, _, rest = text[:10_000].strip().casefold().partition("\n")
    heading, cells = heading.casefold(), re.split(f'[{_DELIMITERS}"\r\n]', rest)
    return first.strip('" \r') == heading and heading not in map(str.strip, cells)


def _is_used(place: int, rows: Sequence[Cells]) -> bool:
    return any(place < len(cells) and cells[place].strip() for _, cells in rows)


def _fit(lines: Sequence[str], delimiter: str, width: int) -> tuple[int, bool]:
    """How many rows it splits alike, and whether into as many cells as are needed."""
    with suppress(InputError):
        widths = Counter(len(cells) for _, cells in split(lines, delimiter) if len(cells) > 1)
        for usual, rows in widths.most_common(1):
            if 2 * rows >= len(lines) - _MOST_TITLES or not width:
                return rows, usual == width
    return 0, delimiter == ","


def _headed(
    sheet: Sheet, said: bool | None, *, known: Inputs = (), has_outputs: bool = False
) -> Sheet:
    """Rows above the header are titles, as are lone cells above a table that has none."""
    rows = sheet.rows
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows[:_GLANCE]]
    start = next((n for n, each in enumerate(filled[:_MOST_TITLES]) if each > 1), 0)
    for place in range(start, min(start + _MOST_TITLES, len(rows))) if said is not False else ():
        cells, body = rows[place][1], [cells for _, cells in rows[place + 1 : _GLANCE]]
        is_known = bool(known) and set(_folded(known[:-1])) <= set(_folded(cells))
        is_named = is_known or (names_columns(cells) and not any(map(names_columns, body[:3])))
        is_first = place == start and (said or is_header(cells, body, has_outputs=has_outputs))
        is_under_titles = place == start or _are_titles(rows[start : place + 1], filled[place])
        if is_first or (is_named and is_under_titles):
            header = tuple(cell.strip() for cell in cells)
            return replace(sheet, header=header, rows=rows[place + 1 :])
    titles = start if has_outputs else sum(len(cells) == 1 for _, cells in rows[:start])
    return replace(sheet, rows=rows[titles:])


def _are_titles(rows: Sequence[Cells], width: int) -> bool:
    """All but the last: they are narrower than it, or an empty line sets them off."""
    is_set_off = rows[-1][0] - rows[-2][0] > 1
    return is_set_off or all(sum(map(bool, cells)) < width for _, cells in rows[:-1])


def _check_widths(sheet: Sheet, width: int) -> None:
    """A row with more cells than the rest most likely holds a separator that was not quoted."""
    usual = Counter(len(cells) for _, cells in sheet.rows if len(cells) > 1 or sheet.header)
    most = width if sheet.header or not usual else usual.most_common(1)[0][0]
    for number, cells in sheet.rows:
        if any(map(str.strip, cells[most:])):
            raise InputError(
                f"line {number} has {len(cells)} cells where others have {most};"
                f" put a cell that holds “{sheet.delimiter}” in double quotes"
            )


def _padded(sheet: Sheet, width: int) -> list[list[str]]:
    return [cells[:width] + [""] * (width - len(cells)) for _, cells in sheet.rows]


def _picked(cells: Sequence[str], places: Iterable[int]) -> Inputs:
    """A space that does not break looks like any other, so it is read as one."""
    return tuple(cells[place].replace("\N{NO-BREAK SPACE}", " ") for place in places)


def _folded(cells: Iterable[str]) -> list[str]:
    return [" ".join(re.findall(r"[^\W_]+", cell.casefold())) or cell for cell in cells]


def _place(column: str, names: Sequence[str], found: int) -> int:
    if column in names:
        return names.index(column)
    if column.isdecimal() and 0 < int(column) <= found:
        return int(column) - 1
    raise InputError(f"it has no column “{column}”")
