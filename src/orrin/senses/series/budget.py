"""False notices are budgeted for a whole source: the more restless it is, the more proof it needs.

One series sets a record now and then, so among a hundred there is one every hour.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log

from orrin.base.clock import DAY
from orrin.senses.series.detectors import RECENT
from orrin.senses.series.misses import Miss

HORIZON = 2 * DAY
FREE = 3
"""A source may depart this many times within the horizon before any proof is asked of it."""

_PRICE = 3.0
_MANY = 10
_YOUTH = 72
"""At this many values, each series of a source is presumed to have departed once."""

_SPREADS, _SHARE, _HALF_A_UNIT = 3.0, 0.05, 0.5
_MOST_FROM_A_VALUE = 100.0


def is_widespread(on_trial: int, series: int) -> bool:
    """Whether so many series of a source departed at one moment that they prove each other."""
    return on_trial >= max(_MANY, series / _MANY)


@dataclass(frozen=True, slots=True)
class Spending:
    """A source's departures within the horizon. Those of one moment count once."""

    series: int = 1
    departures: int = 0
    told: int = 0

    @classmethod
    def of(cls, latest: Iterable[tuple[float | None, float | None]], now: float) -> "Spending":
        """From when each series last departed, and when it was last told of."""

        def moments(times: Iterable[float | None]) -> int:
            return len({time for time in times if time is not None and 0 < now - time < HORIZON})

        departed, told = zip(*latest, strict=True)
        return cls(len(departed), moments(departed), moments(told))

    def proof_needed(self, values: int) -> float:
        """Of a series that has had so many values.

        It grows as the logarithm of the chances, as the threshold of a CUSUM does (Lorden, 1971).

        >>> [round(Spending(100, n).proof_needed(values=5000), 1) for n in (2, 10, 100)]
        [0.0, 3.6, 10.5]
        """
        chances = self.departures + self.series * (_YOUTH / max(values, 1)) ** 2
        return (_PRICE + self.told) * log(max(chances / FREE, 1))


@dataclass(slots=True)
class Trial:
    """Sums the evidence for a miss while values stay away from what was expected (Page, 1954)."""

    miss: Miss
    tolerance: float
    lacking: float
    values: int = 0

    @classmethod
    def of(cls, miss: Miss, spread: float, proof: float) -> "Trial":
        """A series that never varies is still allowed a twentieth of its level, or half a count."""
        rounding = _HALF_A_UNIT if float(miss.seen).is_integer() else 0.0
        return cls(miss, max(_SPREADS * spread, _SHARE * abs(miss.high), rounding), proof)

    def weigh(self, value: float, lasting: int) -> bool | None:
        """Whether the miss is proven, by at least `lasting` values; None while that is open."""
        miss = self.miss
        distance = value - miss.high if miss.seen > miss.high else miss.low - value
        if distance <= self.tolerance:
            return False
        self.lacking -= log(distance / max(self.tolerance, distance / _MOST_FROM_A_VALUE))
        self.values += 1
        if self.lacking <= 0 and self.values >= lasting:
            return True
        return None if self.values < RECENT else False
