"""What programs feed to Orrin."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar

MOST_LINES = 20_000
"""In one batch."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch:
    # A misspelt field would otherwise be acknowledged, and its lines lost.
    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}

    source: str
    lines: tuple[str, ...] = ()
    values: Mapping[str, float] = field(default_factory=dict)
    """Numbers by name, beside those that the lines hold."""
    history: bool = False
    """It shows what is normal, and brings no notice."""
    numbers: bool = True
    """Whether the lines that are numbers are learned as series too."""
    id: str = ""
    """With one, a batch can be sent again when no answer came, and counts once."""


@dataclass(frozen=True, slots=True)
class Receipt:
    """How much is committed."""

    source: str
    lines: int = 0
    values: int = 0


@dataclass(frozen=True, slots=True)
class FeedReport:
    source: str
    lines: int
    values: int
    series: tuple[str, ...]
    last_fed: datetime
