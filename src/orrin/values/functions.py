"""What a function declares about itself, and what it is given."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Protocol, runtime_checkable

from orrin.values.decisions import Conclusion
from orrin.values.memories import Memory
from orrin.values.outcomes import Outcome
from orrin.values.percepts import Duty, Percept, Urge
from orrin.values.regulation import Demand, HostState
from orrin.values.workspace import Candidate

NOTIFY, HOLD = "notify", "hold"
"""The functions that a rating of a notice judges."""


class Effort(StrEnum):
    PASSIVE = "passive"
    """Promises nothing, so going unpaid is not held against it."""
    LIGHT = "light"
    HEAVY = "heavy"
    """Damped in a reactive cycle and under strain."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Spec:
    name: str
    effort: Effort
    serves: Urge
    discharges: Duty | None = None
    precedence: int = 0
    """Of the functions that can discharge an obligation, only those with the highest compete."""
    relieves: Demand | None = None
    llm_callable_by: frozenset[str] = frozenset()
    """The callers on whose behalf it may use an LLM."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    time: float
    decision: int
    """The id under which this cycle's decision will be stored."""
    focus: Candidate | None
    memories: tuple[Memory, ...] = ()
    """What was recalled for the focus, best first."""
    conclusion: Conclusion | None = None
    """What the inner loop came to; None in a reactive cycle."""
    host: HostState = field(default_factory=HostState)

    @property
    def subject(self) -> Candidate:
        """The focus, for a function whose precondition has made sure of one."""
        assert self.focus is not None
        return self.focus

    @property
    def percepts(self) -> tuple[Percept, ...]:
        return self.focus.percepts if self.focus else ()

    @property
    def importance(self) -> float:
        return self.focus.importance if self.focus else 0.0

    @property
    def message(self) -> str:
        """What the user said, if that is the focus."""
        return self.focus.content if self.focus and self.focus.duty is Duty.REPLY else ""

    def as_sent(self) -> "Moment":
        """As a function is given it: a message's times count from when it was sent."""
        return replace(self, time=min(self.time, self.percepts[0].time)) if self.message else self


class Function(Protocol):
    @property
    def spec(self) -> Spec: ...

    def applies(self, moment: Moment) -> bool:
        """The precondition. It must be quick and change nothing."""

    def run(self, moment: Moment) -> Outcome:
        """Act, within the cycle's transaction. `Done` means that the focus is dealt with."""


@runtime_checkable
class Confident(Protocol):
    """A function that can tell how well it would meet a message, which leans the choice its way."""

    def confidence(self, moment: Moment) -> float:
        """From 0 to 1. It is asked only if the function applies."""
