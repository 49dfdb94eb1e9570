"""Actions and their runs."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True, slots=True, kw_only=True)
class Declaration:
    name: str
    command: tuple[str, ...]
    """The program and its arguments. No shell reads them, and nothing is ever put into them."""
    target: str = ""
    """A check's name or address, or a source. With none, it runs only when it is asked for."""
    is_auto: bool = False
    folder: str = ""
    within: str = ""
    """How long a run may take; a minute by default."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionReport:
    name: str
    command: tuple[str, ...]
    target: str
    is_auto: bool
    is_approved: bool
    """False for one that came from a backup."""
    is_offered: bool
    tried: int
    helped: int
    """Of its runs for incidents."""


class Stage(StrEnum):
    OFFERED = "offered"
    APPROVED = "approved"
    RUNNING = "running"
    FINISHED = "finished"
    INTERRUPTED = "interrupted"
    """Orrin stopped while it ran."""
    DECLINED = "declined"
    LAPSED = "lapsed"
    WITHHELD = "withheld"
    """Orrin has stopped running it for this incident."""
    OVERTAKEN = "overtaken"
    """The incident ended while it was on offer, queued or withheld."""


class Verdict(StrEnum):
    NONE = ""
    AWAITED = "awaited"
    ENDED = "the trouble stopped"
    HELPED = "it ended the incident"
    RELAPSED = "the trouble came back"
    FAILED = "it did not help"


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    id: int
    action: str
    incident: int | None
    time: datetime
    stage: Stage
    is_auto: bool
    status: int | None
    """None if it was not started, or was ended for taking too long."""
    output: str
    """Its end, masked."""
    verdict: Verdict
