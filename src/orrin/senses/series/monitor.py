"""The way in for numbers from any source: here is a value of series X at time T."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.senses.series.budget import Spending, is_widespread
from orrin.senses.series.grouping import Departure, Grouper
from orrin.senses.series.series import Series, SeriesRepository
from orrin.values.percepts import Percept

MOST_SERIES = 2000
MOST_RECENT = 288

Recent = Mapping[str, Sequence[tuple[float, float]]]
"""By the name of a series: the times and values that it got last."""
SaveListener = Callable[[str, Recent], None]


@dataclass(slots=True)
class _Source:
    series: dict[str, Series]
    row: float
    """How many rows it has had, if it is a table."""
    time: float | None = None
    """That of the value being learned."""
    spent: Spending | None = None
    on_trial: list[str] = field(default_factory=list)
    """The series whose trials began at that time."""
    unswept: int = 0

    def reach(self, time: float) -> None:
        if time != self.time:
            self.time, self.spent, self.on_trial = time, None, []

    def spending(self) -> Spending:
        """Worked out only for a moment at which a series departs."""
        if self.spent is None:
            latest = ((each.departed, each.told) for each in self.series.values())
            self.spent = Spending.of(latest, self.time or 0.0)
        return self.spent


class Monitor:
    """Belongs to one worker, which posts its percepts and saves it in the same transaction."""

    def __init__(
        self, repository: SeriesRepository, clock: Clock, listeners: Sequence[SaveListener] = ()
    ) -> None:
        self._listeners = listeners
        self._repository = repository
        self._clock = clock
        self._sources: dict[str, _Source] = {}
        self._count = 0
        self._unsaved: dict[str, dict[str, deque[tuple[float, float]]]] = defaultdict(
            lambda: defaultdict(lambda: deque(maxlen=MOST_RECENT))
        )
        self._departures: list[Departure] = []
        self._grouper = Grouper(clock)
        self._last_time = (0.0, 0.0)

    def see(
        self,
        origin: str,
        name: str,
        value: float,
        time: float,
        *,
        quietly: bool = False,
        lasting: int = 1,
    ) -> None:
        """Learn a value. One that is learned `quietly`, as history is, brings no percept.

        Where one value is a single sample, a departure can be asked to last for `lasting` values.
        """
        series = self._find(origin, name)
        self._unsaved[origin][name].append((time, value))
        if time != self._last_time[0]:
            self._last_time = time, _offset(self._clock, time)
        source, told = self._sources[origin], series.told
        source.reach(time)
        miss = series.see(
            value,
            time,
            offset=self._last_time[1],
            crowd=self._count,
            spending=source.spending,
            lasting=lasting,
        )
        if quietly:
            series.incidents.forget()
            series.trial, series.told = None, told
        elif miss:
            self._departures.append(Departure(origin, name, time, series.interval, miss))
        elif series.trial and series.departed == time:
            self._pool(origin, source, name, time)

    def see_row(
        self,
        origin: str,
        values: Sequence[tuple[str, float]],
        time: float,
        *,
        quietly: bool = False,
    ) -> None:
        """Learn a row of a table, and so also which of its columns have gone blank."""
        source = self._source(origin)
        source.row += time != source.time
        source.reach(time)
        for name, value in values:
            self.see(origin, name, value, time, quietly=quietly)
            source.series[name].rows.beat(source.row)
        source.unswept += len(values) + 1
        if source.unswept < len(source.series):  # so that a sweep costs no more than the values
            return
        source.unswept = 0
        for name, series in source.series.items():
            if series.rows.last < source.row and (
                miss := series.blank(source.row, time, source.spending)
            ):
                self._unsaved[origin].setdefault(name, deque(maxlen=MOST_RECENT))
                if not quietly:
                    self._departures.append(Departure(origin, name, time, series.interval, miss))

    def usual(self, origin: str, name: str, time: float) -> tuple[float, float] | None:
        """The range to expect, once enough has been seen."""
        return self._find(origin, name).forecasts.usual(time + _offset(self._clock, time))

    def take_percepts(self) -> list[Percept]:
        """What departed from its forecast since the last call, with one percept for each cause."""
        departures, self._departures = self._departures, []
        return self._grouper.percepts(departures) if departures else []

    def unsaved(self) -> dict[str, Recent]:
        """By origin. Any thread may ask, since each copy is made in one step."""
        return {
            origin: {name: list(values) for name, values in series.copy().items()}
            for origin, series in self._unsaved.copy().items()
        }

    def save(self, origin: str) -> None:
        recent = self._unsaved.pop(origin, {})
        changed = [(name, self._sources[origin].series[name]) for name in sorted(recent)]
        self._repository.save(origin, changed, self._clock.time())
        for listener in self._listeners:
            listener(origin, {name: points for name, points in recent.items() if points})

    def unload(self, origin: str) -> None:
        """Go back to what is saved of one source."""
        if source := self._sources.pop(origin, None):
            self._count -= len(source.series)
        self._unsaved.pop(origin, None)
        self._departures = [each for each in self._departures if each.origin != origin]

    def _pool(self, origin: str, source: _Source, name: str, time: float) -> None:
        source.on_trial.append(name)
        count, total = len(source.on_trial), len(source.series)
        if is_widespread(count, total):
            for each in [name] if is_widespread(count - 1, total) else source.on_trial:
                series = source.series[each]
                if miss := series.waive_trial(time):
                    self._departures.append(Departure(origin, each, time, series.interval, miss))

    def _source(self, origin: str) -> _Source:
        if (source := self._sources.get(origin)) is None:
            known = self._repository.load(origin)
            row = max((each.rows.last for each in known.values()), default=0)
            source = self._sources[origin] = _Source(known, row)
            self._count += len(known)
        return source

    def _find(self, origin: str, name: str) -> Series:
        known = self._source(origin).series
        if (series := known.get(name)) is None:
            if self._count >= MOST_SERIES:
                raise InputError(f"Orrin follows at most {MOST_SERIES:,} series")
            series = known[name] = Series()
            self._count += 1
        return series


def _offset(clock: Clock, time: float) -> float:
    """Of the user's clock, so that 02:00 stays 02:00 when summer time begins."""
    offset = clock.local(time).utcoffset()
    return offset.total_seconds() if offset else 0.0
