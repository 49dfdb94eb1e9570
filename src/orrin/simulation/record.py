"""What happened in a run: what the world did, and what Orrin made of it."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf

from orrin.values.reports import Notice


@dataclass(slots=True, kw_only=True)
class Incident:
    kind: str
    subject: str
    day: int
    began: float
    marks: tuple[str, ...]
    """A notice that holds one of these is about it."""
    wanted: bool = True
    welcome: int = 1
    """How many notices it is worth. An alert and its all-clear are two."""
    cause: str = ""
    """The words that a notice holds if it explains the incident."""
    innocent: str = ""
    """A file that had nothing to do with it, and that a notice should not name."""
    ended: float = inf
    told: list[Notice] = field(default_factory=list)
    held: list[Notice] = field(default_factory=list)
    all_clear: Notice | None = None
    remedies: list[bool] = field(default_factory=list)
    """Of each that was run while it lasted, whether it was the one that ends it."""

    @property
    def is_explained(self) -> bool:
        text = self.told[0].text if self.told else ""
        return self.cause in text and not (self.innocent and self.innocent in text)


class Verdict(StrEnum):
    WANTED = "wanted"
    UNWANTED = "unwanted"
    """It is about something that the user does not care for."""
    REPEAT = "repeat"
    """They had been told of that incident already."""
    FALSE_ALARM = "false alarm"
    """It is about nothing that was planted."""


@dataclass(frozen=True, slots=True)
class Interruption:
    """A notice other than a reminder, as the user took it."""

    notice: Notice
    day: int
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Rating:
    time: float
    useful: bool


@dataclass(slots=True)
class Reminder:
    task: str
    due: list[float]
    delivered: list[float] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Day:
    cycles: int
    ignitions: int
    thoughts: int
    flickers: int
    """Times that the focus left a source and was back at it within two thoughts and a minute."""
    memories: int
    stored: int
    """The size of the database, in bytes."""


@dataclass(slots=True)
class Record:
    incidents: list[Incident] = field(default_factory=list)
    interruptions: list[Interruption] = field(default_factory=list)
    ratings: dict[int, Rating] = field(default_factory=dict)
    """By the id of the notice."""
    reminders: list[Reminder] = field(default_factory=list)
    answers: list[bool] = field(default_factory=list)
    """Whether each was right."""
    days: list[Day] = field(default_factory=list)
    breaches: dict[str, list[str]] = field(default_factory=dict)
    """For each invariant, how it was broken."""
    checks: Counter[str] = field(default_factory=Counter)
    """How often each was put to the test."""
    choices: int = 0
    """Decisions among two or more functions."""
    swayed: Counter[str] = field(default_factory=Counter)
    """For each term of a score, the choices that would have gone another way without it."""
    restarts: int = 0
    digest: str = ""
    """Of every stored decision, so that two runs are easily compared."""
    cpu_seconds: float = 0.0
