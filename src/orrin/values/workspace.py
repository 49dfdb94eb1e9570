"""What competes for the workspace, and what comes out of it."""

from dataclasses import dataclass
from enum import Enum, auto

from orrin.values import origins
from orrin.values.payloads import Payload
from orrin.values.percepts import Duty, Percept, Urge
from orrin.values.regulation import Nudge

GRAVE = 0.9
"""The importance from which lesser troubles beside it cannot hide it."""


class Welcome(Enum):
    """What has been learned of interrupting for something."""

    MUTED = auto()
    UNKNOWN = auto()
    WANTED = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    kind: str
    text: str
    theme: str
    intensity: float
    """Its own claim to attention, before habituation, priming, hysteresis and waiting."""
    urge: Urge
    origin: str = origins.ORRIN
    percepts: tuple[Percept, ...] = ()
    """The percepts that acting on it deals with: several for a situation, the strongest first."""
    importance: float = 0.0
    """How much it matters to the user. Binding adds intensity, but not importance."""
    duty: Duty | None = None
    drift: float = 0.0
    """How far a commitment has strayed from being met."""
    nudges: tuple[Nudge, ...] = ()
    """What it writes back to the signals if it wins."""
    is_sequel: bool = False
    """It only carries on a matter that has just been dealt with."""
    payload: Payload | None = None

    @property
    def entities(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(e for percept in self.percepts for e in percept.entities))

    @property
    def content(self) -> str:
        return "\n".join(percept.content for percept in self.percepts) or self.text

    @property
    def surprise(self) -> float:
        return 0.0 if self.is_sequel else max((p.surprise for p in self.percepts), default=0.0)


@dataclass(frozen=True, slots=True)
class Bid:
    candidate: Candidate
    salience: float


@dataclass(frozen=True, slots=True)
class Broadcast:
    winner: Bid | None = None
    rivals: tuple[Bid, ...] = ()
    faded: tuple[Percept, ...] = ()
    """Minor percepts that habituation has pushed below notice."""

    @property
    def focus(self) -> Candidate | None:
        return self.winner.candidate if self.winner else None

    @property
    def salience(self) -> float:
        return self.winner.salience if self.winner else 0.0


@dataclass(frozen=True, slots=True)
class Commitment:
    """Something Orrin has taken on, as the Goal Auditor sees it."""

    name: str
    remaining: int
    """Work left, in any unit. A change is progress."""
