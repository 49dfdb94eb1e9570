"""Plays a past log on its own timestamps."""

import logging
from collections.abc import Iterator
from itertools import islice
from math import inf
from pathlib import Path

from orrin.clock import MINUTE
from orrin.perception.logs import archive, stamps
from orrin.perception.logs.envelopes import Line, Unwrapper
from orrin.perception.logs.events import Event
from orrin.perception.logs.levels import Level
from orrin.perception.logs.patterns import PatternBook
from orrin.perception.logs.reader import Age, LogReader
from orrin.perception.logs.records import Parser, Record, clean
from orrin.perception.logs.silence import due_time
from orrin.runtime.replay.stage import Stage
from orrin.values.percepts import REPORTABLE

UNSTAMPED_PACE = 1.0
"""Seconds between the lines of a log that has no stamps."""

_MOST_TOGETHER = 1000
_SET_BACK = 5 * MINUTE
"""A stamp this far behind is not merely out of order: one of the log's clocks is wrong."""

_PREAMBLE = 1000
"""Lines without a stamp that may come first. They take the time of the first stamp."""

_LINES_FOR_DATE_ORDER = 20_000
_log = logging.getLogger("orrin")


class LogFeed:
    def __init__(self, path: Path) -> None:
        self._path = path

    def play(self, stage: Stage) -> None:
        _Playing(self._path, stage).run()


class _Playing:
    """Findings are handed to the loop as soon as the event that brought them is complete."""

    def __init__(self, path: Path, stage: Stage) -> None:
        self._path = path
        self._stage = stage
        self._clock = stage.core.clock
        self._calendar = stamps.Calendar(self._clock.zone, self._clock.time())
        self._book = PatternBook()
        self._reader = LogReader(str(path.absolute()), self._book, Event(), Parser())
        first = next(filter(None, map(self._stamped_time, self._records(_PREAMBLE))), None)
        self._time = first or self._clock.time()
        self._pace = 0.0 if first else UNSTAMPED_PACE
        self._last_stamp = self._time
        self._due = inf
        self._line, self._share, self._handed_over = 0, 0.0, 0

    def run(self) -> None:
        reader, unwrapper = self._reader, Unwrapper(self._clock.zone)
        for number, (raw, share) in enumerate(archive.lines(self._path), 1):
            for record in filter(None, map(reader.parse, unwrapper.unwrap(Line(raw)))):
                time = self._time_of(record)
                if self._ends_a_moment(record, time):
                    self._hand_over()
                    self._wait_until(time)
                self._time = time
                reader.take(record, time, time, Age.LIVE)
            self._stage.trace(number, reader.event.pattern or "none")
            self._line, self._share = number, share
        self._hand_over()
        self._stage.advance(self._time)
        self._stage.reached(self._line, 1.0)

    def _time_of(self, record: Record) -> float:
        """Time never goes back, and a line without a stamp comes with the one before it."""
        if time := self._stamped_time(record):
            previous, self._last_stamp = self._last_stamp, time
            if max(time, previous) < self._time - _SET_BACK:
                # Such lines keep their pace, or they would all be one burst.
                return self._time + min(max(time - previous, 0.0), MINUTE)
            return max(time, self._time)
        is_head = self._pace and not self._reader.event.is_carried_on(record, self._time)
        return self._time + self._pace if is_head else self._time

    def _stamped_time(self, record: Record) -> float | None:
        stamp = record.timestamp
        if stamp and not self._calendar.order and stamps.is_ambiguous(stamp):
            self._calendar.order = self._date_order(stamp["date"])
        return self._calendar.time_of(stamp) if stamp else None

    def _records(self, most: int) -> Iterator[Record]:
        parser, unwrapper = Parser(), Unwrapper(self._clock.zone)
        for raw, _ in islice(archive.lines(self._path), most):
            for line in unwrapper.unwrap(Line(raw)):
                yield parser.read(line._replace(text=clean(line.text)))

    def _ends_a_moment(self, record: Record, time: float) -> bool:
        if time != self._time or self._line - self._handed_over >= _MOST_TOGETHER:
            return True
        percepts = self._reader.gathered.percepts
        if not percepts or record.wording.level is not Level.INFO:
            return False
        is_over = not self._reader.event.is_carried_on(record, time)
        return is_over and percepts[-1].intensity >= REPORTABLE

    def _hand_over(self) -> None:
        stage, gathered = self._stage, self._reader.gathered
        if gathered.changed:
            self._due = min(self._due, *map(due_time, gathered.changed.values()))
            gathered.changed.clear()
        self._book.forgotten.clear()
        if gathered.percepts or gathered.happenings:
            harvest = self._reader.harvest()
            causes = stage.services.logs.causes
            developments = causes.learn(harvest.happenings)
            if harvest.percepts or developments:
                stage.advance(self._time)
                with stage.core.store.transaction():
                    for percept in harvest.percepts:
                        stage.core.inbox.post(percept)
                    causes.announce(developments)
        self._handed_over = self._line
        stage.reached(self._line, self._share)

    def _wait_until(self, time: float) -> None:
        while self._due < time:
            self._due = min(map(due_time, self._book.patterns.values()), default=inf)
            if self._due < time:
                self._time = max(self._due, self._time)
                self._reader.listen(self._time, self._time)
                self._hand_over()

    def _date_order(self, first: str) -> str:
        """Only the spelling of later dates is looked at, never what their lines say."""
        sample = (record.timestamp for record in self._records(_LINES_FOR_DATE_ORDER))
        spellings = dict.fromkeys(s["date"] for s in sample if s and stamps.is_ambiguous(s))
        order, *others = stamps.likely_orders([first, *spellings]) or ["dmy"]
        if others:
            names = {"d": "day", "m": "month", "y": "year"}
            _log.warning(
                "dates such as %s in %s are ambiguous; reading them as %s",
                *(first, self._path.name, "/".join(names[letter] for letter in order)),
            )
        return order
