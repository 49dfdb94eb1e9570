"""A time that counts from something that Orrin knows of, as in "a day before the dentist"."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from orrin.goals.timing.locate import lift_times
from orrin.goals.timing.phrases import read
from orrin.goals.types import GoalKind, Order

_OFFSET = re.compile(
    r"""(?ix) \b(?P<span>(?:(?:half\ an?|a\ couple\ of|an?|the|[a-z]+(?:-[a-z]+)?)\ |\d+\ ?)
    (?:min(?:ute)?|h(?:(?:ou)?r)?|day|night|evening|week|fortnight|month)s?)
    \ (?P<way>before|after|ahead\ of|prior\ to)(?:\ of)?(?P<rest>\ .+|$)"""
)
_UNNAMED = re.compile(r"(?i)(?:it|that)(?: \w+s)?|")
_REQUEST = re.compile(r"(?i)^.*?\b(?:remind(?:er)?|tell|ping|nudge|alert|warn)\b(?: me)?[,:]? ?")


@dataclass(frozen=True, slots=True)
class Anchored:
    subject: str
    offset: str
    """As in "1 day before"."""
    time_of_day: str
    task: str

    def order(self, start: datetime, has_time: bool) -> Order:
        """It has only the user's words, since the event may be from a file that is local-only."""
        its_time = f" at {start:%H:%M}" * has_time
        text = self.task or f"about {self.subject} ({start:%a} {start.day} {start:%b}{its_time})"
        when = f"{self.offset} {start:%Y-%m-%d} {self.time_of_day or its_time.strip()}"
        return Order(GoalKind.REMINDER, text, (when.strip(),))

    def undated(self) -> Order:
        """The answer to "when is it?" completes its time."""
        when = f"{self.offset} {self.time_of_day}".strip()
        return Order(GoalKind.REMINDER, self.task or f"about {self.subject}", (when,))


class Events(Protocol):
    def find(self, subject: str) -> tuple[datetime, bool] | None:
        """When the next thing that it names starts, and whether that is a time of day."""

    def follow(self, goal: int, anchored: Anchored, start: datetime, has_time: bool) -> None:
        """Keep a reminder in step with its event."""

    def followers(self) -> set[int]:
        """The goals that are kept in step."""


def anchored(text: str, topic: str = "") -> Anchored | None:
    """`topic` is the event meant by "it", or by an offset that names none.

    >>> anchored("remind me a week before the trip to pack")
    Anchored(subject='the trip', offset='a week before', time_of_day='', task='to pack')
    """
    if not (found := _OFFSET.search(text)) or not _REQUEST.match(text[: found.start()]):
        return None
    subject, *purpose = re.split(r",? (?=(?:to|about|that) )", found["rest"], maxsplit=1)
    lead = _REQUEST.sub("", text[: found.start()]).strip()
    if lead and not read(lead) and subject:  # the task came first, and "to" is part of the subject
        subject, purpose = found["rest"], []
    subject, when = lift_times(subject)
    if topic and _UNNAMED.fullmatch(subject):
        subject = topic
    task, before = lift_times(" ".join([lead, *purpose]).strip())
    span, time_of_day = found["span"].lower(), f"{before} {when}".strip()
    if not subject or ((slots := read(time_of_day)) and slots.names_a_day):
        return None
    if span in ("the night", "the evening"):
        span, time_of_day = "a day", time_of_day or "in the evening"
    way = "after" if found["way"].lower() == "after" else "before"
    offset = f"{span.replace('the ', 'a ')} {way}"
    is_its_own_time = when and re.search(r"min|h(?:ou)?r|\dh", span)  # "before my flight at 6pm"
    return (
        Anchored(subject, offset, time_of_day, task)
        if read(offset) and not is_its_own_time
        else None
    )
