"""What the loop records about itself, for the user to look at."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True, slots=True, kw_only=True)
class Gauge:
    """Levels from 0 to 1, one for each of the chart's times. None where there is none."""

    group: str
    name: str
    values: list[float | None]
    low: list[float | None]
    high: list[float | None]
    """The learned band. A signal's is its set point, so its two edges meet."""
    latest: float | None
    """The last sample, where a value is the highest of several."""


@dataclass(frozen=True, slots=True)
class Chart:
    start: float
    end: float
    times: list[float]
    gauges: list[Gauge]


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A decision in a list."""

    decision: int
    time: datetime
    text: str
    chosen: str
    outcome: str
    triggers: tuple[str, ...]
    parts: int
    """How many percepts the winner stood for."""


@dataclass(frozen=True, slots=True)
class Use:
    """What one function has been picked for, across restarts."""

    picks: int = 0
    seconds: float = 0.0
    tokens: int = 0


@dataclass(frozen=True, slots=True)
class Appraisal:
    """Both are in units of reward."""

    value: float | None
    """Its learned value, averaged over its latest contexts. None if it has had none."""
    cost: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    time: datetime
    function: str
    decision: int
    before: float
    after: float
    because: str
    about: str = ""
    """What was in focus; empty once the decision has expired."""


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerEntry:
    time: datetime
    decision: int
    kind: str
    paid: float
    about: str = ""


class Sieve(StrEnum):
    """Which decisions a list holds."""

    ALL = "all"
    THOUGHTS = "thoughts"
    EFFECTS = "effects"
    IGNITIONS = "ignitions"
    SITUATIONS = "situations"
