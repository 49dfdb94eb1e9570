"""What a connected program, such as a coding agent, is told."""

from dataclasses import dataclass
from datetime import datetime

from orrin.values.memories import Memory
from orrin.values.reports import Notice


@dataclass(frozen=True, slots=True, kw_only=True)
class News:
    """The latest of each sort, oldest first."""

    since: datetime
    until: datetime
    notices: list[Notice]
    held: list[Notice]
    observations: list[Memory]
    """What was seen and was not worth a notice."""
    is_complete: bool
