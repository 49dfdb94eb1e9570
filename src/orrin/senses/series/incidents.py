"""Which missed forecasts begin an incident, and which only continue one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from orrin.base.clock import DAY, decay
from orrin.senses.series.detectors import LONG, RECENT
from orrin.senses.series.forecasts import GRADUAL
from orrin.senses.series.misses import Miss, Way

MARGINS: Mapping[Way, float] = dict.fromkeys(Way, 1.2) | {
    Way.JUMP: 1.05,
    Way.DRIFT: 1.1,
    Way.WEEK: 1.5,
}
"""How far beyond its past extremes an error must go."""

LASTS = 100
"""Values, or two days if that is sooner, for which further misses are part of the same incident.

It lasts longer while the series stays away, since the rhythms are slow to follow it.
"""

WARINESS = 0.02
"""Each incident widens the margins by this share, so a restless series has to try harder."""

_WARINESS_HALF_LIFE = 500
_FEWEST = 5
_FAR_WORSE = 3.0


@dataclass(slots=True)
class Incidents:
    began: float | None = None
    values_since: int = 0
    wariness: float = 0.0
    away: tuple[float, float] | None = None
    """Where the last incident took the series and from where, until it has come back."""

    def judge(
        self,
        misses: Sequence[Miss],
        value: float,
        time: float,
        margins: Mapping[Way, float] = MARGINS,
    ) -> Miss | None:
        """Call it once for each value. Returns the miss with which an incident begins."""
        self.values_since += 1
        if self.away and abs(value - self.away[0]) > abs(value - self.away[1]):
            self.away = None
        if not misses:
            return None
        wariness = self.wariness * decay(self.values_since, _WARINESS_HALF_LIFE)
        clear = [miss for miss in misses if miss.excess > margins[miss.way] * (1 + wariness)]
        if self.began is not None and self.values_since <= LONG:
            # The last incident is still in the averages.
            clear = [miss for miss in clear if miss.way not in GRADUAL]
        if not clear or (self._is_open(time) and not self._is_far_worse(clear)):
            return None
        self.began, self.values_since, self.wariness = time, 0, wariness + WARINESS
        self.away = clear[0].seen, (clear[0].low + clear[0].high) / 2
        return clear[0]

    def forget(self) -> None:
        """For an incident that nobody was told of, so that it does not hide the next."""
        self.began, self.wariness = None, 0.0

    def _is_open(self, time: float) -> bool:
        if self.began is None or self.values_since > (LONG if self.away else LASTS):
            return False
        return self.values_since < _FEWEST or abs(time - self.began) < 2 * DAY

    def _is_far_worse(self, misses: Sequence[Miss]) -> bool:
        return self.values_since >= RECENT and any(
            miss.way is Way.JUMP and miss.excess >= _FAR_WORSE for miss in misses
        )
