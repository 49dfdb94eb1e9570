"""Skills, their versions, and the file changes that they propose."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

Inputs = tuple[str, ...]
Example = tuple[Inputs, str]
GivenExamples = Iterable[tuple[Sequence[str], str]]
Rows = Sequence[Sequence[str]]


class Author(StrEnum):
    USER = "given"
    EDITOR = "edited on disk"
    SYNTHESISER = "learned from examples"
    LLM = "drafted by an LLM"
    ORRIN = "self-started"


class SkillState(StrEnum):
    ACTIVE = "active"
    DEMOTED = "demoted"
    """It still runs, but may no longer interrupt."""
    RETIRED = "retired"
    DISABLED = "disabled"

    @property
    def runs(self) -> bool:
        return self in (SkillState.ACTIVE, SkillState.DEMOTED)


@dataclass(frozen=True, slots=True)
class Review:
    approved: bool
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Check:
    examples: int
    unseen: int
    """How many of them the writer was not shown."""
    layers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Question:
    """An input on which programs that fit all the examples disagree."""

    inputs: Inputs
    outputs: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class LogMetric:
    """Where a skill reads a number: in the lines of one log that hold all these words."""

    log: str
    words: tuple[str, ...]
    label: str
    unit: str
    series: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Filing:
    """Which files a skill proposes places for. The patterns are Orrin's, never a skill's."""

    folder: str
    sort: str
    """What the files that it was learned from had in common."""
    fits: str = ""
    done: str = ""
    """Matches the names that have already been changed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """Source that nobody has reviewed yet."""

    name: str
    source: str
    author: Author
    origin: str
    """Where its examples came from."""
    examples: tuple[Example, ...]
    unseen: int = 0
    description: str = ""
    columns: Inputs = ()
    """The headings of its inputs and its output, if its examples had any."""
    questions: tuple[Question, ...] = ()
    gauge: LogMetric | None = None
    """What it reads from a log, if it is an extractor."""
    filing: Filing | None = None

    @property
    def width(self) -> int:
        """How many inputs its examples have."""
        return len(self.examples[0][0])

    @property
    def is_own(self) -> bool:
        """Whether Orrin runs it without being asked."""
        return bool(self.gauge or self.filing)


@dataclass(frozen=True, slots=True, kw_only=True)
class Version(Draft):
    number: int
    time: datetime
    inputs: int
    file: str
    """Relative to the home."""
    hash: str
    review: Review
    check: Check
    reward: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Skill:
    name: str
    version: int
    """The one in use."""
    description: str
    author: Author
    is_own: bool
    state: SkillState = SkillState.ACTIVE
    reason: str = ""
    """Why it is not active."""
    since: float
    """When its state last changed."""
    last_worked: float
    runs: int = 0
    failures: int = 0
    """In a row."""
    verdicts: dict[str, bool] = field(default_factory=dict)
    """The user's latest, by what they judged; oldest first."""
    is_changed: bool = False
    """Its file is not what was checked, so it will not run. This is found out on each asking."""


@dataclass(frozen=True, slots=True)
class SkillReport:
    skill: Skill
    versions: list[Version]
    """Newest first."""

    @property
    def current(self) -> Version:
        return next(each for each in self.versions if each.number == self.skill.version)


@dataclass(frozen=True, slots=True)
class Result:
    output: str = ""
    error: str = ""


@dataclass(frozen=True, slots=True)
class SandboxReport:
    works: bool
    layers: tuple[str, ...]
    problem: str = ""


class ProposalState(StrEnum):
    OFFERED = "offered"
    DECLINED = "declined"
    APPLYING = "being applied"
    DONE = "done"
    UNDOING = "being undone"
    PARTLY_UNDONE = "partly undone"
    UNDONE = "undone"


class MoveState(StrEnum):
    PLANNED = "planned"
    LEAVING = "leaving"
    MOVED = "moved"
    RETURNING = "returning"
    RETURNED = "returned"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Move:
    source: str
    target: str
    state: MoveState = MoveState.PLANNED
    note: str = ""
    made: int = 0
    """How many of the target's folders were made for it."""

    @property
    def place(self) -> str:
        """Where Orrin last knew the file to be."""
        return self.target if self.state in (MoveState.MOVED, MoveState.RETURNING) else self.source


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    id: int
    skill: str
    folder: str
    state: ProposalState
    time: datetime
    decision: int | None
    """The one that told the user of it."""
    moves: list[Move]
    missing: tuple[str, ...] = ()
    """The sources of the files that have since been moved or deleted by someone else."""
