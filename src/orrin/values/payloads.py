"""What a percept or a candidate carries for the function that handles it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class GoalRound:
    """One occasion of a goal, whose report this is."""

    goal: int
    round: int
    type: Literal["goal"] = "goal"


@dataclass(frozen=True, slots=True)
class Row:
    """A record in a table of the feature that posted it: an LLM task, say, or a proposal."""

    id: int
    type: Literal["row"] = "row"


@dataclass(frozen=True, slots=True)
class Topic:
    """Something that Orrin could look into."""

    text: str
    rule: str = ""
    """The key of the rule that it states, if it states one."""
    type: Literal["topic"] = "topic"


@dataclass(frozen=True, slots=True)
class IncidentRef:
    id: int
    is_follow_up: bool = False
    """It comes after the opening, and needs no explaining."""
    type: Literal["incident"] = "incident"


@dataclass(frozen=True, slots=True)
class Departed:
    origin: str
    name: str


@dataclass(frozen=True, slots=True)
class Departures:
    """The series that a percept names as having left their forecasts."""

    series: tuple[Departed, ...]
    since: float | None = None
    """The time of the first such value, which may be long before it was read."""
    type: Literal["series"] = "series"


Payload = Departures | GoalRound | IncidentRef | Row | Topic
