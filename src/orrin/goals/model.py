"""A goal: an aim that never changes, and the progress made toward it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from operator import not_
from typing import Annotated, Self

from pydantic import Field

from orrin.goals.limits import Limit
from orrin.goals.schedules import Interval, Once, Schedule, describe_time, off_the_wall, on_the_wall
from orrin.goals.types import GoalKind, GoalState
from orrin.values import origins
from orrin.values.percepts import REPORTABLE

OWN_KINDS = (GoalKind.EXPLANATION, GoalKind.RULE_TEST)
_UNHURRIED = (GoalKind.QUESTION, GoalKind.BRIEF, *OWN_KINDS)

_MOST_NOTED = 3
_LINK = re.compile(r"(?i)^(?:to|that|about|of) ")

_DONE_WHEN = {
    GoalKind.REMINDER: "the reminder has been delivered",
    GoalKind.MENTION: "a line that mentions it has been reported",
    GoalKind.LIMIT: "a reading past the limit has been reported",
    GoalKind.EXPECTATION: "the folder has been checked at the deadline",
    GoalKind.QUESTION: "an answer has been delivered with its source",
    GoalKind.BRIEF: "a brief in which each claim cites its source has been delivered",
    GoalKind.DIGEST: "whatever was held back has been delivered",
    GoalKind.EXPLANATION: "something you wrote about it has been found",
    GoalKind.RULE_TEST: "the rule has been dropped, or has stood further trials",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Aim:
    """Fixed when the goal is made. To change a goal is to replace it."""

    kind: GoalKind
    text: str = ""
    path: str = ""
    schedule: Schedule | None = None
    limit: Limit | None = None
    rule: str = ""
    standing: bool = False
    """It begins a new round each time it is met."""
    llm_callable_by: frozenset[str] = frozenset()
    origin: Annotated[str, Field(exclude_if=origins.USER.__eq__)] = origins.USER
    """Who asked for it. The default is not written, since a stored aim may never change."""
    is_literal: Annotated[bool, Field(exclude_if=not_)] = False
    """For a mention: an "or" in its text is one of the words to find."""

    @property
    def is_own(self) -> bool:
        return self.kind in OWN_KINDS

    @property
    def is_unhurried(self) -> bool:
        return self.kind in _UNHURRIED

    @property
    def done_when(self) -> str:
        return _DONE_WHEN[self.kind] + ("; then it starts again" if self.standing else "")

    @property
    def credit(self) -> str:
        """To follow its title and its reports, if it was not the user who asked."""
        return f" (set by {origins.label(self.origin)})" if origins.is_client(self.origin) else ""

    @property
    def task(self) -> str:
        """For a reminder: its text, without the word that ties it to "remind me"."""
        return _LINK.sub("", self.text).strip("“”")

    @property
    def _purpose(self) -> str:
        return self.text if _LINK.match(self.text) else f"of “{self.text}”"

    def title(self, zone: tzinfo) -> str:
        when = self.schedule.describe(zone) if self.schedule else ""
        log = os.path.basename(self.path) or "any log"
        return {
            GoalKind.REMINDER: f"remind you {self._purpose}, {when}",
            GoalKind.MENTION: f"tell you when {log} mentions “{self.text}”",
            GoalKind.LIMIT: f"tell you when {self.limit}",
            GoalKind.EXPECTATION: f"tell you if no new file has landed in {self.path}, {when}",
            GoalKind.QUESTION: f"find out {self.text}",
            GoalKind.BRIEF: f"write a brief on {self.text}",
            GoalKind.DIGEST: f"send a digest of what was held back, {when or 'now'}",
            GoalKind.EXPLANATION: f"explain “{self.text}”",
            GoalKind.RULE_TEST: f"see whether this lasts: {self.text}",
        }[self.kind] + self.credit


@dataclass(frozen=True, slots=True)
class Report:
    """What there is to tell."""

    text: str
    origin: str
    importance: float = 1.0
    """Under the usual thresholds, it is held back or only recorded."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    """Within one round."""

    facts: tuple[str, ...] = ()
    """What the steps taken so far have brought about."""
    failures: Mapping[str, int] = field(default_factory=dict)
    occasion: float | None = None
    """The scheduled time that this round is for."""
    utc_offset: float | None = None
    """Of the user's zone at that time, which tells what the wall clock was to show."""
    instead_of: float | None = None
    """The time at which it would have come, if this one round was moved."""
    material: tuple[int, ...] = ()
    """The ids of the memories gathered."""
    report: Report | None = None

    @classmethod
    def toward(cls, occasion: float | None, zone: tzinfo, instead_of: float | None = None) -> Self:
        offset = datetime.fromtimestamp(occasion, zone).utcoffset() if occasion else None
        seconds = None if offset is None else offset.total_seconds()
        return cls(occasion=occasion, utc_offset=seconds, instead_of=instead_of)


@dataclass(frozen=True, slots=True, kw_only=True)
class Goal:
    aim: Aim
    created: float
    due: float | None
    """When the Executive next looks at it; None while it waits only for an event."""
    set_by: int | None = None
    """The decision that set it, if it was set in conversation or by Orrin."""
    id: int = 0
    version: int = 0
    state: GoalState = GoalState.OPEN
    waits_for: str = ""
    snoozed_until: float = 0.0
    round: int = 1
    progress: Progress = field(default_factory=Progress)
    mark: tuple[int, ...] = ()
    """What a watch carries from round to round: the newest file seen, when it last fired."""
    episodes: Mapping[int, float] = field(default_factory=dict)
    """For a mention: the hash of each kind of line that matched lately, and when it last did."""
    history: tuple[str, ...] = ()
    evidence: int | None = None
    """The decision whose entry on the ledger last met the predicate."""
    met: float | None = None
    counts_from: float | None = None
    """Where a series of days starts afresh, after a change of zone."""
    brings_back: str = ""
    """For a reminder that a snooze set: what was snoozed."""
    exceptions: Mapping[str, float | None] = field(default_factory=dict)
    """Occasions of a series, by the wall clock: the seconds each is moved by, or None to skip."""

    @property
    def schedule(self) -> Schedule | None:
        """Its aim's, as a snooze or a change of zone has left it."""
        schedule = self.aim.schedule
        if isinstance(schedule, Once):
            return Once(max(schedule.at, self.snoozed_until))
        if isinstance(schedule, Interval) and self.counts_from:
            return replace(schedule, first=self.counts_from)
        return schedule

    @property
    def upcoming(self) -> float:
        """When this round is due; 0 if it has no time."""
        return max(self.progress.occasion or 0, self.snoozed_until)

    @property
    def usual(self) -> float:
        """When its schedule would have had this round."""
        return self.progress.instead_of or self.progress.occasion or 0

    def round_after(self, time: float, zone: tzinfo) -> Progress:
        """The next by its schedule, as the exceptions leave it."""
        schedule = self.schedule
        while schedule and (usual := schedule.next_after(time, zone)):
            if (shift := self.exceptions.get(on_the_wall(usual, zone), 0)) is not None:
                return Progress.toward(usual + shift, zone, instead_of=usual if shift else None)
            time = usual
        return Progress()

    def exceptions_after(self, time: float, zone: tzinfo) -> dict[str, float | None]:
        return {at: by for at, by in self.exceptions.items() if at > on_the_wall(time, zone)}

    def title(self, zone: tzinfo) -> str:
        title = replace(self.aim, schedule=self.schedule).title(zone)
        notes = self._departures(zone) if self.aim.standing and self.state is GoalState.OPEN else []
        notes[_MOST_NOTED:] = ["and more"] * (len(notes) > _MOST_NOTED)
        return f"{title} ({'; '.join(notes)})" if notes else title

    def _departures(self, zone: tzinfo) -> list[str]:
        later, notes = self.exceptions_after(self.usual, zone), []
        if self.usual and (self.upcoming != self.usual or later != self.exceptions):
            notes.append(f"next on {describe_time(self.upcoming, zone)}")
        for shown, shift in sorted(later.items()):
            usual = off_the_wall(shown, zone)
            instead = "" if shift is None else f"on {describe_time(usual + shift, zone)}, "
            notes.append(f"{instead}not on {describe_time(usual, zone)}")
        return notes

    @property
    def is_missed(self) -> bool:
        """Whether this round's expected file failed to come. One that came is not worth telling."""
        report = self.progress.report
        is_told = report is not None and report.importance >= REPORTABLE
        return self.aim.kind is GoalKind.EXPECTATION and is_told

    @property
    def subject(self) -> str:
        """The name of this round on the ledger."""
        return f"goal {self.id} round {self.round}"

    def noting(self, line: str) -> tuple[str, ...]:
        return (*self.history[-9:], line)
