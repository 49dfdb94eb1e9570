"""What Orrin remembers."""

from dataclasses import dataclass, field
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
    page: int | None = None
    title: str | None = None
    """The title and headings that a passage stands under."""
    decision: int | None = None
    """The decision that stored it, which is paid when it is used in an answer."""
    theme: str | None = None
    """What a fact settles, or what repeats of an observation have in common."""
    repeats: int = 1
    """How many tellings or observations it stands for."""
    replaced: bool = False
    """The user has since said otherwise, so it is history."""
    strength: float = field(default=1.0, compare=False)
    """It rises by one with each use, and fades in between."""
