"""Which lines carry on the event before them, as the lines of a stack trace do."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self

from orrin.base.text.display import SIGNATURE
from orrin.base.text.hashing import digest
from orrin.base.text.secrets import MASK, ends_in_a_label, mask_secrets, names_a_secret
from orrin.senses.logs import levels
from orrin.senses.logs.levels import Level
from orrin.senses.logs.records import Record

OPEN_FOR = 30.0
"""Seconds after an event's last line in which more of it may come."""

_FRAME = re.compile(
    r"""(?x)\s|\#011|at\ \S+(?:\ ?\(|$)|\.\.\.\ \d+\ |goroutine\ \d|created\ by\ |\[signal\ |\#\d+\s
    |[\w./*()-]+\([^()]*\)$|[}\])]+[,;]?$|(?i:stack\ ?(?:back)?trace:)
    |exit\ status\ \d|Node\.js\ v"""
)
_CHAINED = ("During handling of", "The above exception")
_THROWN = re.compile(r"(Caused by: )?[\w.$]{0,200}(?:Error|Exception|Interrupt|Exit)(?::|$| \[)")
_KEY_EDGE = re.compile(r"-----(BEGIN|END)[A-Z ]{0,20}PRIVATE KEY")


class Place(Enum):
    HEAD = auto()
    CAUSE = auto()
    """It names the exception behind the event."""
    DETAIL = auto()


@dataclass(frozen=True, slots=True)
class Unfinished:
    """A line that was looked at before its end had been written."""

    length: int = 0
    hash: str = ""
    was_taken: bool = False

    @classmethod
    def of(cls, text: str, *, was_taken: bool) -> Self:
        return cls(len(text), digest(text, 8).hex(), was_taken)

    def part_of(self, line: str) -> str:
        """Empty if that is another line."""
        start = line[: self.length]
        return start if start and digest(start, 8).hex() == self.hash else ""


@dataclass(slots=True)
class Event:
    """The event that a log is in the middle of. It is stored, so a read may end anywhere."""

    pattern: str = ""
    """Of its first line; empty while a trace that has no such line waits for its exception."""
    level: Level = Level.INFO
    time: float = 0.0
    stamped: bool = False
    told: bool = False
    has_cause: bool = False
    in_traceback: bool = False
    in_key: bool = False
    after_label: bool = False
    after_name: bool = False
    last_new_error: float = 0.0
    """When. A dump of registers soon after is a part of it."""
    program: str = ""
    line: str = ""
    """Its first line, masked, to be quoted if an exception comes in a later read."""
    unfinished: Unfinished = field(default_factory=Unfinished)

    @property
    def label(self) -> tuple[str, ...]:
        """Stands for the line before, if that makes a secret of the next."""
        return ("Password:",) * self.after_label or ("name: PASSWORD",) * self.after_name

    def hides(self, line: str) -> bool:
        """Whether the line is a secret that only the lines before it give away, or Orrin's own."""
        hidden = self.in_key and " " not in line.strip()
        if self.after_label or self.after_name:
            hidden |= mask_secrets("\n".join([*self.label, line])).endswith(MASK)
        self.after_label, self.after_name = ends_in_a_label(line), names_a_secret(line)
        if "-----" in line and (edges := _KEY_EDGE.findall(line)):
            self.in_key = edges[-1] == "BEGIN"
        return hidden or SIGNATURE in line

    def begin(self, pattern: str, record: Record, time: float) -> None:
        self.pattern, self.level, self.time = pattern, record.wording.level, time
        self.stamped = record.body is record.text and record.own_timestamp is not None
        self.has_cause = self.level is not Level.INFO and bool(_THROWN.match(record.body))
        self.told = self.in_traceback = False
        self.program, self.line = record.program, ""

    def is_carried_on(self, record: Record, time: float) -> bool:
        """Looks without changing anything."""
        return replace(self).place(record, time) is not Place.HEAD

    def stands_alone(self, record: Record) -> bool:
        """Whether the line that has just begun this event would begin one after any like it."""
        if self.in_key or self.after_label or self.after_name:
            return False
        if _is_plainly_a_head(record):
            return True
        open_event = Event(self.pattern, Level.ERROR, self.time, stamped=True)
        open_event.program = record.program
        return open_event.place(record, self.time) is Place.HEAD

    def place(self, record: Record, time: float) -> Place:
        if _is_plainly_a_head(record):
            return Place.HEAD
        body = record.body
        is_open = bool(self.pattern) and self.level is not Level.INFO
        is_open = is_open and time - self.time <= OPEN_FOR and record.program == self.program
        if body.startswith(_CHAINED):
            self.has_cause = False
            return Place.DETAIL
        if body.startswith("Traceback ("):
            if not is_open or self.has_cause:
                self.pattern = ""
            self.in_traceback = True
            return Place.DETAIL
        thrown = _THROWN.match(body)
        if thrown or body.startswith("Caused by") or (self.in_traceback and body[:1].isalpha()):
            belongs = is_open and (not self.has_cause or body.startswith("Caused by"))
            self.has_cause, self.in_traceback = True, False
            return Place.CAUSE if belongs else Place.HEAD
        return Place.DETAIL if self._is_detail(record, is_open) else Place.HEAD

    def _is_detail(self, record: Record, is_open: bool) -> bool:
        body = record.body
        if self.in_traceback or body.startswith(("    ", "\t")):
            return is_open or self.in_traceback or not record.own_timestamp
        if levels.STATED.search(body, 0, 40):
            return False
        if record.own_timestamp:
            return is_open and bool(_FRAME.match(body))
        spills_over = self.stamped and record.wording.level in (Level.INFO, Level.WARNING)
        return body[:1].isspace() or (is_open and (spills_over or bool(_FRAME.match(body))))


def _is_plainly_a_head(record: Record) -> bool:
    """Whether its own program put a timestamp on it."""
    body = record.body
    return bool(record.own_timestamp) and body is record.text and not body[:1].isspace()
