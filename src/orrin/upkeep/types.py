"""Backups, exports, the service and the doctor's findings, as the user sees them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Backup:
    path: str
    time: datetime
    size: int
    """In bytes."""


@dataclass(frozen=True, slots=True)
class Restored:
    backup: Backup | None
    """None when Orrin was started empty."""
    set_aside: str | None
    """The folder that holds what was replaced."""


@dataclass(frozen=True, slots=True)
class Exported:
    path: str
    rows: Mapping[str, int]
    """By table."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ServiceState:
    file: str
    installed: bool
    running: bool = False
    detail: str = ""
    """In the service manager's words."""


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    verdict: Verdict
    finding: str
    remedy: str = ""
