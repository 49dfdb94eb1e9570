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
    number: int = 0
    """That line's, in its file. 0 if it is not known."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    goes_on: bool = False
    """It is of a check or the host, and is still failing."""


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
    findings: tuple[str, ...] = ()
    """What else the probes found."""
    routes: tuple[str, ...] = ()
    """Those that fail or are slow, the worst first."""
    is_quiet: bool = False
    """It is open, but the trouble has stopped."""
    is_muted: bool = False
    recovered: bool = False
    """One that closed without that had its check stopped, or its log fall silent."""
    ended_by: str = ""
    gravity: float = 0.0
    origins: tuple[str, ...] = ()
    """Of everything that it quotes."""


@dataclass(frozen=True, slots=True)
class Mute:
    """With neither words nor a source, it is a maintenance window."""

    id: int
    words: str
    source: str
    until: datetime | None


@dataclass(frozen=True, slots=True)
class LineCount:
    log: str
    level: str
    status: int
    """Of a web request, or 0."""
    route: str
    """Of a request that got a 4xx or 5xx."""
    example: str
    lines: int
