"""Which missed forecasts begin an incident, and which only continue one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from orrin.base.clock import DAY, decay
from orrin.senses.series.detectors import LONG, RECENT
from orrin.senses.series.misses import Miss, Way

MARGIN = 1.2
"""How far beyond its past extremes an error must go.

Detectors that miss together add up: two that each go 15% beyond count as one that goes 30%.
"""

LASTS = 100
"""Values, or two days if that is sooner, for which further misses are part of the same incident.

It lasts longer while the series stays away, since the rhythms are slow to follow it.
"""

WARINESS = 0.02
"""Each incident widens the margin by this share, so a restless series has to try harder."""

_WARINESS_HALF_LIFE = 500
_FEWEST = 5
_FAR_WORSE = 3.0
_OVERSHOOT = 0.25
_RHYTHMS = Way.HOUR, Way.WEEK


@dataclass(slots=True)
class Incidents:
    began: float | None = None
    values_since: int = 0
    wariness: float = 0.0
    away: tuple[float, float] | None = None
    """Where the last incident took the series and from where, until it has come back."""
    level: float | None = None
    """The level that the last incident left, unless it was a rhythm that was broken."""
    evidence: dict[Way, float] = field(default_factory=dict)
    """Each detector's greatest excess in the present run of misses."""
    last_missed: int = 0
    """The count of `values_since` at which that run was last added to."""

    def judge(self, misses: Sequence[Miss], value: float, time: float) -> Miss | None:
        """Call it once for each value. Returns the miss with which an incident begins."""
        self.values_since += 1
        if self.away and abs(value - self.away[0]) > abs(value - self.away[1]):
            self.away = None
        if misses and self.began is not None and self.values_since <= LONG:
            misses = [miss for miss in misses if not self._is_recovery(miss)]
        if not misses or (self._is_open(time) and not self._is_far_worse(misses)):
            return None
        wariness = self.wariness * decay(self.values_since, _WARINESS_HALF_LIFE)
        margin = MARGIN * (1 + wariness)
        if self._joint_excess(misses) <= margin:
            return None
        miss = next((miss for miss in misses if miss.excess > margin), misses[0])
        self.began, self.values_since, self.wariness = time, 0, wariness + WARINESS
        self.away, self.evidence = (miss.seen, (miss.low + miss.high) / 2), {}
        self.level = None if miss.way in _RHYTHMS else miss.low
        return miss

    def forget(self) -> None:
        """For an incident that nobody was told of, so that it does not hide the next."""
        self.began, self.wariness = None, 0.0

    def _is_recovery(self, miss: Miss) -> bool:
        """Whether the series has only gone back towards its level, from a forecast dragged off."""
        if self.level is None or self.level == miss.low or miss.way in _RHYTHMS:
            return False
        return -_OVERSHOOT < (miss.seen - self.level) / (miss.low - self.level) < 1

    def _joint_excess(self, misses: Sequence[Miss]) -> float:
        if self.values_since - self.last_missed >= RECENT:
            self.evidence = {}
        self.last_missed = self.values_since
        for miss in misses:
            way = Way.DRIFT if miss.way is Way.SWELL else miss.way  # one chart, but for spikes
            self.evidence[way] = max(miss.excess, self.evidence.get(way, 1.0))
        return 1 + sum(excess - 1 for excess in self.evidence.values())

    def _is_open(self, time: float) -> bool:
        if self.began is None or self.values_since > (LONG if self.away else LASTS):
            return False
        return self.values_since < _FEWEST or abs(time - self.began) < 2 * DAY

    def _is_far_worse(self, misses: Sequence[Miss]) -> bool:
        return self.values_since >= RECENT and any(
            miss.way is Way.JUMP and miss.excess >= _FAR_WORSE for miss in misses
        )
