"""What each room of the page shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from orrin.actions.types import ActionReport, Run
from orrin.checks.types import CheckOrder, CheckReport
from orrin.goals.types import GoalReport
from orrin.incidents.types import Incident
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
    incidents: int = 0
    """Those that are open."""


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
    reasons: Mapping[int, str]
    """By the id of a held notice: why it was held."""
    snoozed: Mapping[int, datetime]
    """By the id of a notice: when it comes back."""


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


Point = tuple[float, float]
"""A time, in seconds since 1970, and a value."""


@dataclass(frozen=True, slots=True)
class Try:
    time: float
    is_up: bool
    seconds: float | None


@dataclass(frozen=True, slots=True)
class Period:
    """Of a check's history."""

    start: float
    uptime: float
    """The share of the time that was checked."""
    seconds: float | None
    """The mean response time."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckRow:
    check: CheckReport
    order: CheckOrder
    """Adding this again would change nothing."""
    tries: list[Try]
    uptime: float | None
    """Over the last 24 hours."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckPage:
    rows: list[CheckRow]
    states: Mapping[str, int]
    """How many of all the checks are in each."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckHistory:
    row: CheckRow
    hours: list[Period]
    uptime: float | None
    """Over all those hours."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pattern:
    example: str
    level: str
    status: int
    route: str
    is_trouble: bool
    lines: list[int]


@dataclass(frozen=True, slots=True, kw_only=True)
class LogChart:
    """Each list of counts has one for every `width` seconds from `start`."""

    log: str
    start: float
    width: float
    trouble: list[int]
    others: list[int]
    patterns: list[Pattern]
    """Trouble first, and then the commonest."""
    more: int
    """Patterns that are left out."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SeriesChart:
    name: str
    points: list[Point]
    usual: list[tuple[float, float] | None]
    """The range for each point's time, by what has been learned up to now."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SeriesPage:
    series: list[SeriesChart]
    total: int


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceList:
    logs: list[str]
    series: Mapping[str, int]
    """By origin: how many it has."""


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenIncident:
    incident: Incident
    offer: Run | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Glance:
    open: list[OpenIncident]
    """The gravest first."""
    checks: Mapping[str, int]
    """How many are in each state."""
    logs: int


@dataclass(frozen=True, slots=True, kw_only=True)
class IncidentPage:
    closed: list[Incident]
    older: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class IncidentStory:
    incident: Incident
    offer: Run | None
    notices: list[Notice]
    runs: list[Run]
    remedies: list[ActionReport]
    """The actions that are declared for it."""
    earlier: list[Incident]
    logs: list[LogChart]
    checks: Mapping[str, list[Try]]
    """By name: their tries around that time, if those are still kept."""
