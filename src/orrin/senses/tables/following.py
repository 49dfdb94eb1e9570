"""The rows that a watched table has gained, whether it is appended to or written afresh."""

import os
from dataclasses import dataclass, replace

from orrin.base.clock import Clock
from orrin.senses.files.survey import Signature
from orrin.senses.logs import tail
from orrin.senses.tables.errors import NotASeriesError
from orrin.senses.tables.layout import Layout, Order, Row, split
from orrin.senses.tables.opening import TableFile
from orrin.senses.tables.repository import Place
from orrin.senses.tables.survey import SAMPLE_BYTES, Known, survey


@dataclass(frozen=True, slots=True)
class Gain:
    rows: list[Row]
    is_history: bool
    place: Place


def needs_survey(place: Place, signature: Signature) -> bool:
    """A young table shows more of its layout each time that it doubles."""
    size, _ = place.surveyed
    if place.surveyed == (signature.size, signature.modified):
        return False
    return not (place.layout and size) or 2 * size <= min(signature.size, 2 * SAMPLE_BYTES)


def layout_of(path: str, earlier: Layout | None, clock: Clock) -> Layout | None:
    """None if it holds no series. Raises `InputError` if it seems to, but cannot be read."""
    known = Known(zone=clock.zone, now=clock.time(), earlier=earlier)
    try:
        layout = survey(TableFile(path).lines, known)
    except NotASeriesError:
        return None
    return layout if layout.order is not Order.NONE or layout.label_places else None


def read(path: str, place: Place, layout: Layout, clock: Clock) -> Gain:
    """The table is caught up when its place comes back unchanged."""
    batch = tail.read(path, place.cursor)
    if batch.cursor.current == tail.Position() != place.cursor.current:
        return Gain([], False, replace(place, cursor=batch.cursor, surveyed=(0, 0), rereading=True))
    found = (layout.read(*cells, clock.zone) for cells in split(batch.lines, layout.delimiter))
    rows = [row for row in found if row and row.values]  # a sheet may have its dates filled in
    in_order = layout.order is Order.OLDEST_FIRST
    if not in_order:
        rows.sort(key=lambda row: row.time)
    if place.last_time is not None and (place.rereading or layout.order is Order.NEWEST_FIRST):
        rows = [row for row in rows if row.time > place.last_time]
    place = replace(place, cursor=batch.cursor)
    if rows:
        place = replace(place, last_time=rows[-1].time, rereading=place.rereading and not in_order)
    return Gain(rows, batch.is_history, place)


def signature_of(path: str) -> Signature:
    return Signature.of(os.stat(path))
