"""Control signals, demands and the state of the host."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Signal(StrEnum):
    UNCERTAINTY = "uncertainty"
    SURPRISE = "surprise"
    STRAIN = "strain"
    STAGNATION = "stagnation"


class Demand(StrEnum):
    ATTEND = "attend"
    UNDERSTAND = "understand"
    CONSOLIDATE = "consolidate"
    REST = "rest"


@dataclass(frozen=True, slots=True)
class Nudge:
    """A proposed change to a signal. Only the arbiter commits it."""

    signal: Signal
    amount: float
    cause: str


@dataclass(frozen=True, slots=True)
class Levels:
    """Signals and demands as of one cycle, each from 0 to 1."""

    signals: Mapping[Signal, float]
    demands: Mapping[Demand, float]
    causes: Mapping[Signal, str]
    spike: float = 0.0
    """The largest rise of any signal in this cycle."""


@dataclass(frozen=True, slots=True)
class HostState:
    deviation: float = 0.0
    """How far the machine is outside its learned bands, from 0 to 1."""
    summary: str = ""
    capacity: float = 1.0
    """The share of the machine that is free for Orrin, from 0 to 1."""
    paused: str = ""
    """Why heavy work is paused; empty when it is not."""
    loads: Mapping[str, float] = field(default_factory=dict)
    """The shares of CPU, memory and swap in use, as last read."""
    on_battery: bool = False
    own_cpu: float = 0.0
    """How much of that CPU load is Orrin's own training."""
