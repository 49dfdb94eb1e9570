"""What Orrin shows to the user."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from orrin.values.memories import Memory


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    decision: int
    sources: list[Memory]
    """The memories that the answer rests on; empty when Orrin does not know."""
    intent: str = ""
    """How the message was taken, such as `remember`, `question` or `schedule`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    id: int
    time: datetime
    text: str
    decision: int
    held: bool = False
    """It was kept back, and did not interrupt."""
    useful: bool | None = None
    incident: int | None = None
    """The one that it opens, updates or closes."""


@dataclass(frozen=True, slots=True)
class Thought:
    """One winner of the workspace, and what came of it."""

    decision: int
    time: datetime
    text: str
    outcome: str


@dataclass(frozen=True, slots=True)
class Watch:
    path: str
    files: int
    trouble: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Progress:
    """What the memory daemon has yet to do."""

    unread: int
    unembedded: int
    recall: str
    """How recall works at the moment, in words."""
    has_model: bool
    is_downloading: bool
    reader: str
    """Whether the reader is ready, and if not, why."""


@dataclass(frozen=True, slots=True)
class Fault:
    where: str
    count: int
    error: str
    time: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    running: bool
    cycles: int
    ignitions: int
    memories: int
    llm_calls: int
    notices: int
    held: int
    waiting: int
    """Percepts that have not had their turn."""
    unread: int
    """Documents that the memory daemon has yet to read."""
    unembedded: int
    """Memories that wait for a vector."""
    recall: str
    """How recall works at the moment: with embeddings or by keywords only, and why."""
    reader: str
    """Whether the reader is ready, and if not, why."""
    native: str
    """How the native model stands, or how to turn it on."""
    skipped: list[Skipped]
    """The first hundred files that were not read, documents first."""
    skipped_count: int
    closed_seconds: float
    focus: str
    paused: str
    signals: Mapping[str, float]
    demands: Mapping[str, float]
    watches: list[Watch]
    faults: list[Fault]
    channels_down: list[str]
    """Each with the reason. A ping that fails is among them."""
