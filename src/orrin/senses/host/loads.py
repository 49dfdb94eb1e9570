"""The machine's loads, beside what is usual for it at this time of the day and the week."""

from dataclasses import dataclass, field
from statistics import fmean

from orrin.base.clock import MINUTE
from orrin.senses.series.monitor import Monitor
from orrin.values import origins
from orrin.values.host import Reading

SUSTAINED = 2 * MINUTE
"""Loads are learned as means over this long, and are news once unusual for this long."""

NEGLIGIBLE = 0.1
"""A load within this much of its usual range strains nothing, however steady the machine is."""

_NAMES = {"cpu": "CPU load", "memory": "Memory use", "swap": "Swap use"}


@dataclass(frozen=True, slots=True)
class Load:
    name: str
    text: str = ""
    excess: float = 0.0
    """From 0, inside the band, to 1."""
    is_news: bool = False


@dataclass(slots=True)
class LoadsState:
    unusual_since: dict[str, float] = field(default_factory=dict)
    told: set[str] = field(default_factory=set)


class Loads:
    def __init__(self, state: LoadsState, learner: Monitor) -> None:
        self._state = state
        self._learner = learner
        self._unlearned: list[tuple[float, Reading]] = []

    def see(self, reading: Reading, now: float) -> list[Load]:
        loads = [self._judge(name, getattr(reading, name), now) for name in _NAMES]
        if self._unlearned and abs(now - (began := self._unlearned[0][0])) >= SUSTAINED:
            for name in _NAMES:
                mean = fmean(getattr(each, name) for _, each in self._unlearned)
                self._learner.see(origins.HOST, name, mean, began, quietly=True)
            self._unlearned.clear()
        self._unlearned.append((now, reading))
        return loads

    def _judge(self, name: str, value: float, now: float) -> Load:
        state = self._state
        _, high = self._learner.usual(origins.HOST, name, now) or (0.0, 1.0)
        if (excess := min((value - high) / NEGLIGIBLE - 1, 1.0)) <= 0:
            state.unusual_since.pop(name, None)
            state.told.discard(name)
            return Load(name)
        lasted = now - state.unusual_since.setdefault(name, now)
        is_news = lasted >= SUSTAINED and name not in state.told
        if is_news:
            state.told.add(name)
        text = f"{_NAMES[name]} is {value:.0%}, where up to {high:.0%} is usual"
        return Load(name, text, excess, is_news)
