"""Works out a table's layout. Only how it is written is looked at, never what its values say."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import islice, pairwise

from orrin.base.errors import InputError
from orrin.base.text.secrets import is_secret_heading
from orrin.senses.tables import numbers, times
from orrin.senses.tables.errors import AmbiguityError, NotASeriesError
from orrin.senses.tables.layout import Cells, Column, Layout, Order, joined, name_of, split

SAMPLE_BYTES = 1 << 20
SAMPLE_ROWS = 6000

_DELIMITERS = "\t;|,"
_GLANCE = 40
_WIDEST = 50_000
_WORTH_TROUBLE = 24
_TIME_NAME = re.compile(r"(?i)time|date|epoch|zeit|datum|^ts?$|_at$")
_LABEL_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:id|host|hostname|server|instance|device|sensor|series|metric|name)"
)
_NOT_A_MEASURE = re.compile(
    r"(?i)(?:.*[\W_])?(?:id|pid|zip|postcode|phone|mobile|fax|year)|#|no\.?|row|index|unnamed.*|"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Known:
    """What the file itself may not show."""

    zone: tzinfo
    day_first: bool | None = None
    decimal_mark: str | None = None
    now: float | None = None
    """Given for a file that is still being written."""
    earlier: Layout | None = None
    """What it was found to be before, which stands where the file no longer shows otherwise."""


def survey(lines: Callable[[], Iterable[str]], known: Known) -> Layout:
    """`lines` starts the file afresh. Raises an `InputError` that names what is amiss."""
    head = _head(lines())
    delimiter, places, spelling = _find_times(head, known.zone)
    above, body = _part(list(split(head, delimiter)), places, spelling, known.zone)
    width = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    names = _names(above, width)
    if delimiter == "," and above:
        _check_width(max(len(cells) for _, cells in above), body)
    columns = [c for p in _usable(names, places) if (c := _column(p, names[p], body))]
    measures = [c for c in columns if not _NOT_A_MEASURE.fullmatch(c.name)] or [
        c._replace(name="value") for c in columns if not c.name
    ][-1:]
    labels = _labels(body, places, names, measures)
    measures = [column for column in measures if column.place not in labels]
    if not measures:
        raise NotASeriesError("it has a column of times, but none of numbers")
    layout = Layout(
        delimiter=delimiter,
        time_places=places,
        spelling=spelling,
        decimal_mark=".",
        columns=tuple(measures),
        has_header=bool(above),
        label_places=labels,
    )
    try:
        layout = _with_conventions(layout, lines, body, known)
    except AmbiguityError:
        if earlier := known.earlier:
            spelling = replace(spelling, day_first=earlier.spelling.day_first)
            layout = replace(layout, spelling=spelling, decimal_mark=earlier.decimal_mark)
        elif known.now is not None and not _may_be_series(layout, body, known.zone):
            raise NotASeriesError("its dates are too few, or in no order") from None
        else:
            raise
    return replace(layout, order=_order(layout, body, known.zone))


def _with_conventions(
    layout: Layout, lines: Callable[[], Iterable[str]], body: Sequence[Cells], known: Known
) -> Layout:
    """Which way round its dates are, and what its decimal mark is."""
    day_first = known.day_first
    if day_first is None:
        rows = (row for row in split(lines(), layout.delimiter) if row[0] >= body[0][0])
        dates = ((line, joined(cells, layout.time_places)) for line, cells in rows)
        day_first = not layout.spelling.unit and times.is_day_first(dates, known.zone, known.now)
    glance = body[:: len(body) * len(layout.columns) // SAMPLE_ROWS + 1]
    values = ((line, joined(cells, [c.place])) for line, cells in glance for c in layout.columns)
    mark = known.decimal_mark or numbers.decimal_mark(values, layout.delimiter)
    return replace(
        layout, spelling=replace(layout.spelling, day_first=day_first), decimal_mark=mark
    )


def _may_be_series(layout: Layout, body: Sequence[Cells], zone: tzinfo) -> bool:
    """Read either way round. A list of birthdays is not, and its dates are nobody's trouble."""
    readings = (
        replace(layout, spelling=replace(layout.spelling, day_first=w)) for w in (False, True)
    )
    return len(body) >= _WORTH_TROUBLE and any(
        _order(r, body, zone) is not Order.NONE for r in readings
    )


def _head(lines: Iterable[str]) -> list[str]:
    head, size = [], 0
    for line in islice(lines, SAMPLE_ROWS):
        head.append(line)
        if (size := size + len(line)) > SAMPLE_BYTES:
            break
    return head


def _find_times(head: Sequence[str], zone: tzinfo) -> tuple[str, tuple[int, ...], times.Spelling]:
    for delimiter in _DELIMITERS:
        # Line by line, so that a stray quotation mark is reported as such, and not here.
        rows = [row for line in head[: 10 * _GLANCE] for row in split([line[:_WIDEST]], delimiter)]
        wide = [cells for _, cells in rows if len(cells) > 1]
        if 2 * len(wide) <= len(rows):
            continue
        glance = wide[:: len(wide) // _GLANCE + 1]
        for place in range(max(map(len, glance))):
            named = any(_TIME_NAME.search(joined(cells, [place])) for cells in wide[:_GLANCE])
            bare = place == 0 and numbers.read_number(wide[0][0], ".") is not None
            cells = [joined(row, [place]) for row in glance]
            if spelling := times.spelling_of(cells, zone, may_count=named or bare):
                return delimiter, _with_clock(place, glance), spelling
    if len(filled := [line for line in head if line.strip()]) < 2:
        raise NotASeriesError("it has no rows below its header" if filled else "it is empty")
    raise NotASeriesError("it has no column of dates and times, such as 2027-03-01 09:00")


def _with_clock(place: int, glance: Sequence[Sequence[str]]) -> tuple[int, ...]:
    """A time of day may stand in a column of its own, beside the date."""
    row = glance[len(glance) // 2]
    beside = [
        p for p in (place + 1, place - 1) if p >= 0 and times.CLOCK.fullmatch(joined(row, [p]))
    ]
    return (place,) if ":" in joined(row, [place]) else (place, *beside[:1])


def _part(
    rows: Sequence[Cells], places: Sequence[int], spelling: times.Spelling, zone: tzinfo
) -> tuple[list[Cells], list[Cells]]:
    """What stands above the first row of data, and the rows that have a time."""

    def is_data(cells: Sequence[str]) -> bool:
        others = (cell for place, cell in enumerate(cells) if place not in places)
        return (
            any(map(str.strip, others)) and spelling.read(joined(cells, places), zone) is not None
        )

    body = [row for row in rows if is_data(row[1])]
    if len({joined(cells, places) for _, cells in body}) < 2:
        raise NotASeriesError("it has values for fewer than two times")
    return [row for row in rows if row[0] < body[0][0]], body


def _names(above: Sequence[Cells], width: int) -> list[str]:
    """The header is the last of the fullest rows above the data."""
    filled = [
        (sum(bool(cell.strip()) for cell in cells[:width]), line, cells) for line, cells in above
    ]
    _, _, header = max(filled, default=(0, 0, []))
    if len(header) < 2:
        return [f"column {place + 1}" for place in range(width)]
    names = [name_of(joined(header, [p])) for p in range(width)]
    repeated = {name for name, times in Counter(names).items() if name and times > 1}
    return [f"{n} (column {p + 1})" if n in repeated else n for p, n in enumerate(names)]


def _check_width(header: int, body: Sequence[Cells]) -> None:
    """Commas that are both separators and decimal marks would give the wrong numbers."""
    spilling = [line for line, cells in body if "".join(cells[header:]).strip().isdigit()]
    if header > 1 and 10 * len(spilling) > len(body):
        raise InputError(
            f"line {spilling[0]} has more cells than the header; numbers with commas need quotes"
        )


def _column(place: int, name: str, body: Sequence[Cells]) -> Column | None:
    """A column of numbers, in the first unit that it names. It may have gaps, such as `n/a`."""
    cells = [cell for _, row in body if (cell := joined(row, [place]))]
    with_digits = [cell for cell in cells if any(map(str.isdigit, cell))]
    glance = with_digits[:: len(with_digits) // _GLANCE + 1]
    found = [number for cell in glance if (number := numbers.read_number(cell, "."))]
    first = next((unit for _, unit in found if unit), "")
    if len(found) <= 0.8 * len(glance) or not all(numbers.factor(u, first) for _, u in found):
        return None
    return Column(place, name, first)


def _usable(names: Sequence[str], times: Sequence[int]) -> list[int]:
    """The columns whose cells may be stored, as values or in the names of series."""
    return [p for p, name in enumerate(names) if p not in times and not is_secret_heading(name)]


def _labels(
    body: Sequence[Cells], places: Sequence[int], names: Sequence[str], measures: Sequence[Column]
) -> tuple[int, ...]:
    """The columns that tell apart the rows of one time, as a grid of times and series would."""

    def distinct(*of: int) -> int:
        return len({tuple(joined(cells, [place]) for place in of) for _, cells in body})

    measured = [column.place for column in measures]
    moments = distinct(*places)
    others = [p for p in _usable(names, places) if p not in measured]
    if moments > 0.9 * len(body):  # one series so far, which others may follow
        return tuple(p for p in others if _LABEL_NAME.fullmatch(names[p]) and distinct(p) == 1)
    labels: tuple[int, ...] = ()
    for place in (*others, *measured[:-1]):
        more = distinct(*places, *labels, place) > 1.2 * distinct(*places, *labels)
        if more and distinct(*labels, place) * moments <= 2 * len(body):
            labels += (place,)
    return labels if distinct(*places, *labels) > 0.9 * len(body) else ()


def _order(layout: Layout, body: Sequence[Cells], zone: tzinfo) -> Order:
    """A few steps the wrong way are no disorder: clocks get set back."""
    moments = (layout.spelling.read(joined(cells, layout.time_places), zone) for _, cells in body)
    known = [moment for moment in moments if moment is not None]
    steps = [b - a for a, b in pairwise(known) if a != b]
    forward = sum(step > 0 for step in steps)
    series_by_series = layout.label_places and 0 < forward < len(steps)
    if series_by_series or 0.1 * len(steps) < forward < 0.9 * len(steps):
        return Order.NONE
    return Order.OLDEST_FIRST if 2 * forward >= len(steps) else Order.NEWEST_FIRST
