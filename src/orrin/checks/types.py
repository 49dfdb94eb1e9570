"""Checks, as the user orders and sees them."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal


class Kind(StrEnum):
    HTTP = "http"
    PORT = "port"
    PROCESS = "process"
    UNIT = "unit"
    METRICS = "metrics"
    FRESH = "fresh"
    JOB = "job"
    RATE = "rate"

    @property
    def is_service(self) -> bool:
        return self not in (Kind.FRESH, Kind.JOB, Kind.RATE)


class State(StrEnum):
    UP = "up"
    DOWN = "down"
    UNKNOWN = "unknown"
    PAUSED = "paused"


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckOrder:
    """Lengths of time are in words, such as "26 hours". What is left empty gets its default."""

    target: str
    kind: Kind | None = None
    """By default it follows from the target."""
    name: str = ""
    every: str = ""
    """Between two tries. For a job, between two runs, or its cron schedule."""
    within: str = ""
    """How long a reply or a job may take, or how old the newest file may be."""
    status: int = 0
    text: str = ""
    any_certificate: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckReport:
    id: int
    name: str
    kind: Kind
    target: str
    every: float
    """Seconds; 0 if it has no pace."""
    state: State
    detail: str
    since: datetime
    tried: datetime | None
    seconds: float | None
    """How long its last reply or run took."""


@dataclass(frozen=True, slots=True, kw_only=True)
class JobEvent:
    name: str
    event: Literal["start", "finish"]
    status: int = 0
    output: str = ""
    seconds: float | None = None
    every: str = ""
    within: str = ""


@dataclass(frozen=True, slots=True)
class Suggestion:
    kind: Literal["port", "log", "unit"]
    target: str
    what: str
    name: str = ""
