"""The way in for numbers from any source: here is a value of series X at time T."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence

from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.senses.series.grouping import Departure, Grouper
from orrin.senses.series.series import Series, SeriesRepository
from orrin.values.percepts import Percept

MOST_SERIES = 2000
MOST_RECENT = 288

Recent = Mapping[str, Sequence[tuple[float, float]]]
"""By the name of a series: the times and values that it got last."""
SaveListener = Callable[[str, Recent], None]


class Monitor:
    """Belongs to one worker, which posts its percepts and saves it in the same transaction."""

    def __init__(
        self, repository: SeriesRepository, clock: Clock, listeners: Sequence[SaveListener] = ()
    ) -> None:
        self._listeners = listeners
        self._repository = repository
        self._clock = clock
        self._series: dict[str, dict[str, Series]] = {}
        self._count = 0
        self._unsaved: dict[str, dict[str, deque[tuple[float, float]]]] = defaultdict(
            lambda: defaultdict(lambda: deque(maxlen=MOST_RECENT))
        )
        self._departures: list[Departure] = []
        self._grouper = Grouper(clock)
        self._last_time = (0.0, 0.0)

    def see(
        self, origin: str, name: str, value: float, time: float, *, quietly: bool = False
    ) -> None:
        """Learn a value. One that is learned `quietly`, as history is, brings no percept."""
        series = self._find(origin, name)
        self._unsaved[origin][name].append((time, value))
        if time != self._last_time[0]:
            self._last_time = time, _wall_time(self._clock, time)
        miss = series.see(value, self._last_time[1], self._count)
        if quietly:
            series.incidents.forget()
        elif miss:
            self._departures.append(Departure(origin, name, time, series.interval, miss))

    def usual(self, origin: str, name: str, time: float) -> tuple[float, float] | None:
        """The range to expect, once enough has been seen."""
        return self._find(origin, name).forecasts.usual(_wall_time(self._clock, time))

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
        changed = [(name, self._series[origin][name]) for name in sorted(recent)]
        self._repository.save(origin, changed, self._clock.time())
        for listener in self._listeners:
            listener(origin, recent)

    def unload(self, origin: str) -> None:
        """Go back to what is saved of one source."""
        self._count -= len(self._series.pop(origin, ()))
        self._unsaved.pop(origin, None)
        self._departures = [each for each in self._departures if each.origin != origin]

    def _find(self, origin: str, name: str) -> Series:
        if (known := self._series.get(origin)) is None:
            known = self._series[origin] = self._repository.load(origin)
            self._count += len(known)
        if (series := known.get(name)) is None:
            if self._count >= MOST_SERIES:
                raise InputError(f"Orrin follows at most {MOST_SERIES:,} series")
            series = known[name] = Series()
            self._count += 1
        return series


def _wall_time(clock: Clock, time: float) -> float:
    """Seconds as the user's clock reads, so that 02:00 stays 02:00 when summer time begins."""
    offset = clock.local(time).utcoffset()
    return time + (offset.total_seconds() if offset else 0.0)
