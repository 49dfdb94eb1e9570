"""Learns a feed's numbers as series."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.senses.feeds.figures import LONGEST_NAME, figures_in
from orrin.senses.feeds.repository import Feed, FeedRepository, Value
from orrin.senses.logs.listening import NewLines
from orrin.senses.logs.timestamps import Calendar
from orrin.senses.series.monitor import Monitor
from orrin.senses.tables.numbers import LARGEST, decimal_mark, factor, read_number
from orrin.values.percepts import Percept

MOST_SERIES = 100
"""Of one source. Lines that would start more are learned as lines only."""

SAVE_EVERY = 200
"""Values. What is learned is large, so between two saves only the values themselves are written."""

_MOST_LOADED = 20
_SIZES = {f"{p}{i}": f"{p.upper()}iB" for p in "kKMGT" for i in ("", "i")}


class Gauges:
    """Each source has a learner to itself, so that a jump in one never passes for another's."""

    def __init__(
        self, repository: FeedRepository, clock: Clock, new_learner: Callable[[], Monitor]
    ) -> None:
        self._repository = repository
        self._clock = clock
        self._new_learner = new_learner
        self._learners: dict[str, Monitor] = {}

    def in_lines(self, feed: Feed, lines: Sequence[str]) -> Iterator[Value]:
        """It notes each new series, and the decimal mark, in `feed`."""
        now = self._clock.time()
        calendar = Calendar(self._clock.zone, now)
        found = [figures_in(line) for line in NewLines(lines).masked]
        cells = [figure.cell for _, figures in found for figure in figures]
        cells = [f"0{feed.decimal_mark}5", *cells, *cells]  # the mark so far only breaks a tie
        feed.decimal_mark = decimal_mark(enumerate(cells), ",")
        for timestamp, figures in found:
            time = min((timestamp and calendar.time_of(timestamp)) or now, now)
            for label, cell in figures:
                name, number = _tidy(label), read_number(cell, feed.decimal_mark)
                if number and (name in feed.units or len(feed.units) < MOST_SERIES):
                    unit = feed.units.setdefault(name, number[1])
                    yield Value(_titled(name, unit), number[0] * _scale(number[1], unit), time)

    def named(self, feed: Feed, values: Mapping[str, float]) -> Iterator[Value]:
        for label, value in values.items():
            if not (name := _tidy(mask_secrets(label))):
                raise InputError("a value needs a name")
            if not abs(value) < LARGEST:
                raise InputError(f"{name} is {value}, which is no measurement")
            if name not in feed.units and len(feed.units) >= MOST_SERIES:
                raise InputError(f"a source may have {MOST_SERIES} series at most")
            yield Value(_titled(name, feed.units.setdefault(name, "")), value, self._clock.time())

    def learn(self, feed: Feed, values: Sequence[Value], *, quietly: bool) -> list[Percept]:
        if not values:
            return []
        learner = self._learner(feed)
        for value in values:
            learner.see(feed.origin, *value, quietly=quietly)
        return learner.take_percepts()

    def keep(self, feed: Feed, values: Sequence[Value], *, quietly: bool) -> None:
        """Store what `learn` was given, within the caller's transaction."""
        if not values:
            return
        if quietly or self._repository.count_values(feed) + len(values) >= SAVE_EVERY:
            self._learners[feed.source].save(feed.origin)
            self._repository.clear_values(feed)
        else:
            self._repository.add_values(feed, values)

    def _learner(self, feed: Feed) -> Monitor:
        if (learner := self._learners.pop(feed.source, None)) is None:
            learner = self._new_learner()
            for value in self._repository.recent_values(feed):
                learner.see(feed.origin, *value)
            learner.take_percepts()  # they were posted when the values came
        self._learners[feed.source] = learner
        if len(self._learners) > _MOST_LOADED:
            del self._learners[next(iter(self._learners))]
        return learner


def _tidy(name: str) -> str:
    return printable(shorten(name, LONGEST_NAME))


def _titled(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def _scale(unit: str, to: str) -> float:
    """Words that measure nothing known, as in "1 file" and "2 files", change nothing.

    >>> _scale("G", "Mi"), _scale("K", ""), _scale("s", "ms"), _scale("file", "files")
    (1024.0, 1024.0, 1000.0, 1.0)
    """
    return factor(_SIZES.get(unit, unit), _SIZES.get(to, to or "B")) or 1.0
