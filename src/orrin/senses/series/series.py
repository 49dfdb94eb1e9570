"""All that is known about one series, and where it is kept."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.senses.series.budget import Spending, Trial
from orrin.senses.series.counters import Counter
from orrin.senses.series.forecasts import Forecasts
from orrin.senses.series.incidents import Incidents
from orrin.senses.series.misses import Miss, Way
from orrin.senses.series.pulse import Pulse

MIGRATIONS = (
    Migration(
        "world.series",
        """CREATE TABLE series (
            origin TEXT NOT NULL,
            name TEXT NOT NULL,
            saved REAL NOT NULL,
            state TEXT NOT NULL,
            PRIMARY KEY (origin, name)
        )""",
    ),
    Migration(
        "senses.series_windows",
        """UPDATE series SET state = replace(
            replace(state, '"spell_began":', '"window_began":'), '"spell_count":', '"window_count":'
        )""",
    ),
    Migration(
        "senses.series_detectors",
        """UPDATE series SET state = json_remove(
            json_set(
                state,
                '$.forecasts.jump', json_object('level', state -> '$.forecasts.level'),
                '$.forecasts.hour', json_object('rhythm', state -> '$.forecasts.day'),
                '$.forecasts.week', json_object(
                    'rhythm', state -> '$.forecasts.week',
                    'span', 12,
                    'distance', state -> '$.forecasts.off_week'
                )
            ),
            '$.forecasts.level', '$.forecasts.day', '$.forecasts.off_week'
        ) WHERE json_valid(state)""",
    ),
    Migration(
        "senses.series_extremes",
        """UPDATE series SET state = replace(
            replace(state, ',"had_incident":true', ''), ',"had_incident":false', ''
        )""",
    ),
)

KEPT_FOR = 400 * DAY
"""After its last value."""


@dataclass(slots=True)
class Series:
    """
    >>> series = Series()
    >>> [miss for row in range(99) if (miss := series.see(10 + row % 2, time=60.0 * row))]
    []
    >>> series.see(30, time=6000.0).way.value
    'jump'
    """

    forecasts: Forecasts = field(default_factory=Forecasts)
    incidents: Incidents = field(default_factory=Incidents)
    time: float | None = None
    interval: float = 0.0
    """Between its last two values."""
    counter: Counter = field(default_factory=Counter)
    rates: Forecasts | None = None
    """While it seems to be a counter."""
    rows: Pulse = field(default_factory=Pulse)
    """The rows of its table in which it had a value."""
    trial: Trial | None = None
    departed: float | None = None
    told: float | None = None
    """When it last departed, and when that was last told."""

    def see(
        self,
        value: float,
        time: float,
        *,
        offset: float = 0.0,
        crowd: int = 1,
        spending: Callable[[], Spending] = Spending,
        lasting: int = 1,
    ) -> Miss | None:
        """Learn a value, and say how the series has departed if that is now to be told.

        Rhythms follow the user's clock, which is `offset` seconds ahead of `time`.
        A departure counts only if it lasts for `lasting` values.
        """
        local = time + offset
        if self.time is not None and local > self.time:
            self.interval = local - self.time
        self.time = local
        forecasts, judged = self._read(value, time, local, crowd)
        if judged is None:
            return None
        miss = self.incidents.judge(forecasts.see(judged, local, crowd), judged, local)
        if miss:
            self.departed = time
            miss = miss._replace(is_rate=forecasts is self.rates)
            proof = spending().proof_needed(forecasts.sturdy.count)
            if proof or lasting > 1:
                self.trial, miss = Trial.of(miss, forecasts.sturdy.spread, proof), None
        if self.trial and not miss:
            miss = self._proven(self.trial, judged, lasting)
        if forecasts is self.rates and not judged and self.counter.is_pausing:
            miss = self._stopped(value, miss, spending)
        if miss:
            self.departed = self.told = time
        return miss

    def waive_trial(self, time: float) -> Miss | None:
        """Take the miss that is on trial as proven."""
        trial, self.trial, self.told = self.trial, None, time
        return trial.miss if trial else None

    def blank(self, row: float, time: float, spending: Callable[[], Spending]) -> Miss | None:
        """Whether, by this row of its table, it has been without a value for too long."""
        if not (lateness := self._overdue(self.rows, row, spending)):
            return None
        self.departed = self.told = time
        return Miss(Way.BLANK, lateness, seen=row - self.rows.last)

    def _read(
        self, value: float, time: float, local: float, crowd: int
    ) -> tuple[Forecasts, float | None]:
        """What is to be judged, the value or a counter's rate, and by which forecasts."""
        rate = self.counter.see(value, time)
        if self.counter.is_likely == (self.rates is None):
            self.rates, self.trial = Forecasts() if self.counter.is_likely else None, None
        if self.rates is None:
            return self.forecasts, value
        if not self.counter.is_sure:
            self.forecasts.see(value, local, crowd)  # it may yet turn out to be a gauge
        elif self.forecasts.sturdy.count:
            self.forecasts = Forecasts()
        return self.rates, rate

    def _proven(self, trial: Trial, value: float, lasting: int) -> Miss | None:
        if (is_proven := trial.weigh(value, lasting)) is None:
            return None
        self.trial = None
        if is_proven:
            return trial.miss
        self.incidents.forget()
        return None

    def _stopped(
        self, value: float, miss: Miss | None, spending: Callable[[], Spending]
    ) -> Miss | None:
        """For a counter that has not risen. That is told once, by its rate or by its silence."""
        rises = self.counter.pulse
        if miss:
            excess = 0.0 if rises.is_told else miss.excess
            rises.is_told = True
        else:
            excess = self._overdue(rises, self.counter.values, spending)
        return Miss(Way.STOPPED, excess, value) if excess else None

    def _overdue(self, pulse: Pulse, now: float, spending: Callable[[], Spending]) -> float:
        """Its lateness if that is now to be told, or else 0."""
        lateness = pulse.lateness(now)
        if lateness <= 1 or lateness <= 1 + spending().proof_needed(pulse.beats):
            return 0.0
        pulse.is_told = True
        return lateness


class SeriesRepository:
    """Writes are lazy. A source saves its series together with its own place in its input."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def load(self, origin: str) -> dict[str, Series]:
        rows = self._store.rows("SELECT name, state FROM series WHERE origin = ?", origin)
        return {name: codec.load(Series, state) for name, state in rows}

    def save(self, origin: str, series: Iterable[tuple[str, Series]], now: float) -> None:
        self._store.write_many(
            "INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?)",
            [(origin, name, now, codec.dump(each)) for name, each in series],
            lazy=True,
        )

    def move(self, origin: str, to: str) -> None:
        self._store.write("UPDATE OR REPLACE series SET origin = ? WHERE origin = ?", to, origin)

    def drop(self, origin: str) -> None:
        self._store.write("DELETE FROM series WHERE origin = ?", origin)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM series WHERE saved < ?", now - KEPT_FOR)
