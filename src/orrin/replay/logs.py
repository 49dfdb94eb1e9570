"""Plays a past log on its own timestamps."""

import logging
import re
from collections.abc import Iterator
from itertools import islice
from math import inf
from pathlib import Path

from orrin.base.clock import MINUTE
from orrin.base.errors import InputError
from orrin.replay.stage import Stage
from orrin.senses.logs import archive, timestamps
from orrin.senses.logs.activity import INTERVAL, Source
from orrin.senses.logs.envelopes import Line, Unwrapper
from orrin.senses.logs.events import Event
from orrin.senses.logs.levels import Level
from orrin.senses.logs.patterns import PatternSet
from orrin.senses.logs.reader import Age, LogReader
from orrin.senses.logs.records import Parser, Record, clean
from orrin.senses.logs.silence import due_time
from orrin.senses.logs.wiring import LogsFeature
from orrin.values.percepts import REPORTABLE

PACE_WITHOUT_TIMES = 1.0
"""Seconds between the lines of a log that has no timestamps."""

_MOST_TOGETHER = 1000
_SET_BACK = 5 * MINUTE
"""A timestamp this far behind is not merely out of order: one of the log's clocks is wrong."""

_PREAMBLE = 1000
"""Lines without a timestamp that may come first. They take the time of the first timestamp."""

_LINES_FOR_DATE_ORDER = 20_000
_JSON_ARRAY = re.compile(r'\s*\[\s*\{\s*"')
_log = logging.getLogger("orrin")


class LogFeed:
    def __init__(self, path: Path) -> None:
        start = "".join(line[:100] for line, _ in islice(archive.lines(path), 3))
        if _JSON_ARRAY.match(start):
            raise InputError("it is a JSON array; put each record on a line, as `jq -c '.[]'` does")
        self._path = path

    def play(self, stage: Stage) -> Iterator[float]:
        return _Playing(self._path, stage).run()


class _Playing:
    """Findings are handed to the loop as soon as the event that brought them is complete."""

    def __init__(self, path: Path, stage: Stage) -> None:
        self._path = path
        self._stage = stage
        self._clock = stage.core.clock
        self._calendar = timestamps.Calendar(self._clock.zone, self._clock.time())
        self._pattern_set = PatternSet()
        self._reader = LogReader(str(path.absolute()), self._pattern_set, Event(), Parser())
        first = next(filter(None, map(self._stated_time, self._records(_PREAMBLE))), None)
        self._time = first or self._clock.time()
        self._pace = 0.0 if first else PACE_WITHOUT_TIMES
        self._last_timestamp = self._time
        self._due, self._counted_until = inf, -inf
        self._logs = stage.core.feature(LogsFeature)
        self._line, self._share, self._handed_over = 0, 0.0, 0

    def run(self) -> Iterator[float]:
        reader, unwrapper = self._reader, Unwrapper(self._clock.zone)
        yield self._time
        for number, (raw, share) in enumerate(archive.lines(self._path), 1):
            for record in filter(None, map(reader.parse, unwrapper.unwrap(Line(raw)))):
                time = self._time_of(record)
                if self._ends_a_moment(record, time):
                    self._hand_over()
                    yield time
                    self._wait_until(time)
                self._time = time
                reader.take(record, time, time, Age.LIVE, Source(number))
            self._stage.trace(number, reader.event.pattern or "none")
            if raw.strip():
                self._line, self._share = number, share
        self._counted_until = -inf
        self._hand_over()
        self._stage.advance(self._time)
        self._stage.reached(self._line, 1.0)

    def _time_of(self, record: Record) -> float:
        """Time never goes back, and a line without a timestamp comes with the one before it."""
        if time := self._stated_time(record):
            previous, self._last_timestamp = self._last_timestamp, time
            if max(time, previous) < self._time - _SET_BACK:
                # Such lines keep their pace, or they would all be one burst.
                return self._time + min(max(time - previous, 0.0), MINUTE)
            return max(time, self._time)
        is_head = self._pace and not self._reader.event.is_carried_on(record, self._time)
        return self._time + self._pace if is_head else self._time

    def _stated_time(self, record: Record) -> float | None:
        timestamp = record.timestamp
        if timestamp and not self._calendar.order and timestamps.is_ambiguous(timestamp):
            self._calendar.order = self._date_order(timestamp["date"])
        return self._calendar.time_of(timestamp) if timestamp else None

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
        self._pattern_set.forgotten.clear()
        counter, causes, reporter = self._reader.counter, self._logs.causes, self._logs.reporter
        is_counted = counter.activity.has_trouble or self._time >= self._counted_until
        if gathered.percepts or gathered.happenings or is_counted:
            harvest = self._reader.harvest()
            developments = causes.learn(harvest.happenings)
            if harvest.percepts or developments or is_counted:
                stage.advance(self._time)
                self._counted_until = self._time + INTERVAL
                with stage.core.store.transaction():
                    reporter.hear(str(self._path.absolute()), counter.take(), Age.LIVE)
                    reporter.report(harvest.percepts, self._time)
                    causes.announce(developments)
        self._handed_over = self._line
        stage.reached(self._line, self._share)

    def _wait_until(self, time: float) -> None:
        while self._due < time:
            self._due = min(map(due_time, self._pattern_set.patterns.values()), default=inf)
            if self._due < time:
                self._time = max(self._due, self._time)
                self._reader.listen(self._time, self._time)
                self._hand_over()

    def _date_order(self, first: str) -> str:
        """Only the spelling of later dates is looked at, never what their lines say."""
        sample = (record.timestamp for record in self._records(_LINES_FOR_DATE_ORDER))
        spellings = dict.fromkeys(s["date"] for s in sample if s and timestamps.is_ambiguous(s))
        order, *others = timestamps.likely_orders([first, *spellings]) or ["dmy"]
        if others:
            names = {"d": "day", "m": "month", "y": "year"}
            _log.warning(
                "dates such as %s in %s are ambiguous; reading them as %s",
                *(first, self._path.name, "/".join(names[letter] for letter in order)),
            )
        return order
