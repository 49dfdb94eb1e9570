"""Plays a table's rows to the monitor that a watched table would reach."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import groupby

from orrin.replay.stage import Stage
from orrin.senses.series.wiring import SeriesFeature
from orrin.senses.tables.layout import Layout, Order, Row, split
from orrin.senses.tables.opening import TableFile
from orrin.values import origins


@dataclass
class TableFeed:
    file: TableFile
    layout: Layout
    listeners: list[Callable[[Row], None]] = field(default_factory=list)
    passed_over: int = 0
    """Rows below the first row of data in which no time could be read."""
    first_passed_over: int = 0

    def play(self, stage: Stage) -> Iterator[float]:
        monitor = stage.core.feature(SeriesFeature).monitor()
        origin = origins.of_file(self.file.path)
        for rows, share in self._moments(stage.core.clock.zone):
            yield rows[0].time
            stage.advance(rows[0].time)
            for row in rows:
                monitor.see_row(origin, row.values, row.time)
                for listener in self.listeners:
                    listener(row)
            for percept in monitor.take_percepts():
                stage.core.inbox.post(percept)
            stage.reached(rows[-1].line, share)

    def _moments(self, zone: tzinfo) -> Iterator[tuple[list[Row], float]]:
        """The rows to be learned together, and how far through the file they are."""
        rows, total = self._rows(zone), 0
        if self.layout.order is not Order.OLDEST_FIRST:
            held = list(rows)[:: -1 if self.layout.order is Order.NEWEST_FIRST else 1]
            rows, total = iter(sorted(held, key=lambda row: row.time)), len(held)
        moments = ([row] for row in rows)
        if self.layout.label_places:
            moments = (list(same) for _, same in groupby(rows, key=lambda row: row.time))
        played = 0
        for moment in moments:
            played += len(moment)
            yield moment, played / total if total else self.file.share_read

    def _rows(self, zone: tzinfo) -> Iterator[Row]:
        begun = False
        for line, cells in split(self.file.lines(), self.layout.delimiter):
            if row := self.layout.read(line, cells, zone):
                begun = True
                yield row
            elif begun:
                self.passed_over += 1
                self.first_passed_over = self.first_passed_over or line
