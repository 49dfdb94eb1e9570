"""Incidents and mutes, as the user sees them."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    origin: str
    what: str
    """Such as "60 failed requests to /checkout"."""
    first: datetime
    last: datetime
    lines: tuple[str, ...]
    """The first such line, then its stack trace or other details."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Incident:
    id: int
    title: str
    opened: datetime
    closed: datetime | None
    cause: str
    """The likeliest, or nothing."""
    earlier: tuple[int, ...]
    """The latest incidents that began in the same way."""
    acknowledged: bool
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Mute:
    """With neither words nor a source, it is a maintenance window."""

    id: int
    words: str
    source: str
    until: datetime | None
