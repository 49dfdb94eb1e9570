"""The agenda and the lists, as the user sees them."""

from dataclasses import dataclass
from datetime import date, datetime

TO_DO = "to-do"


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    start: datetime
    has_time: bool
    """If not, `start` is the midnight with which its day begins."""
    text: str
    source: str
    """Such as "goal 3", "work.ics" or "plans.md, line 12"."""
    memory: int | None = None
    place: str = ""

    def __str__(self) -> str:
        at = f" {self.start:%H:%M}" * self.has_time
        return f"{self.start:%a} {self.start.day} {self.start:%b}{at}: {self.text} ({self.source})"


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    id: int | None
    """None for a task in a note, which only the user can change."""
    list: str
    text: str
    due: date | None = None
    source: str = ""
    memory: int | None = None

    def __str__(self) -> str:
        notes = [f"due {self.due:%a %Y-%m-%d}"] if self.due else []
        notes += [self.source] * bool(self.source)
        return f"{self.text} ({'; '.join(notes)})" if notes else self.text
