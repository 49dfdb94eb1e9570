"""What each room of the page shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from orrin.goals.types import GoalReport
from orrin.values.decisions import Decision
from orrin.values.insight import Appraisal, Chart, Entry, LedgerEntry, Lesson, Use
from orrin.values.memories import Memory
from orrin.values.reports import Notice, Thought


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    time: datetime
    zone: str
    unseen: int
    """Notices that interrupted after the time asked about."""
    paused: str
    demo: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    said: str
    reply: str
    time: datetime
    decision: int
    sources: list[Memory]


@dataclass(frozen=True, slots=True, kw_only=True)
class Now:
    """Each list has its newest first."""

    thoughts: list[Thought]
    turns: list[Turn]
    notices: list[Notice]
    held: list[Notice]
    watched: list[str]
    unread: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Absence:
    since: datetime
    notices: int
    held: int
    thoughts: int
    goals_met: int


@dataclass(frozen=True, slots=True, kw_only=True)
class BrainReport:
    cycles: int
    pause: float
    quiet_for: float
    latest: Decision | None
    """The last competition that had a winner."""
    situations: list[Entry]
    ignitions: list[Entry]
    chart: Chart


@dataclass(frozen=True, slots=True)
class FunctionReport:
    name: str
    use: Use
    appraisal: Appraisal


@dataclass(frozen=True, slots=True, kw_only=True)
class CognitionReport:
    cycles: int
    ignitions: int
    triggers: Mapping[str, int]
    functions: list[FunctionReport]
    reactive_cpu: float
    deliberate_cpu: float
    """Seconds of the loop's own thread, across restarts."""


@dataclass(frozen=True, slots=True, kw_only=True)
class LearningReport:
    from_you: list[Lesson]
    from_experience: list[Lesson]
    rules: list[str]
    ledger: list[LedgerEntry]


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    decisions: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TimelinePage:
    entries: list[Entry]
    older: int | None
    """Give this as `before` for the next page."""
    days: list[Day]


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalPage:
    goals: list[GoalReport]
    older: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class MemoryPage:
    memories: list[Memory]
    older: int | None
    total: int
    recall: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Preference:
    name: str
    description: str
    value: bool | str
    """What the next start will use. An unset time zone is empty."""
    needs_restart: bool
    overridden_by: str | None
    """The environment variable that outranks the file, if one is set."""
