"""What Orrin remembers."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class MemoryKind(StrEnum):
    TOLD = "told"
    PASSAGE = "passage"
    OBSERVATION = "observation"


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    id: int
    text: str
    origin: str
    kind: MemoryKind
    time: datetime
    speaker: str | None = None
    line: int | None = None
    """Where a passage starts in its file, counted from 1."""
    decision: int | None = None
    """The decision that stored it, which is paid when it is used in an answer."""
