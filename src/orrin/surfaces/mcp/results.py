"""What the tools return: few fields, named for a reader who has never heard of Orrin."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field

from orrin.checks.types import CheckReport
from orrin.clients.types import News
from orrin.goals.types import GoalReport
from orrin.incidents.types import Incident, LineCount
from orrin.values import origins
from orrin.values.memories import Memory
from orrin.values.reports import Notice

LONGEST_TEXT = 4000

NOT_DELIVERED = (
    "This is stored, but Orrin's daemon is not running, so nothing will deliver it on time."
    " Tell the user to start it with `orrin run`."
)
NOT_WATCHING = (
    "Orrin's daemon is not running. The watched files were read just now, but nothing watched"
    " the machine meanwhile."
)


class Remembered(BaseModel):
    id: int
    text: str
    origin: str = Field(description="user, host, or file:, log:, plugin: or client: and a name.")
    time: datetime
    speaker: str | None
    line: int | None
    page: int | None
    replaced: bool = Field(description="The user has since said otherwise.")

    @classmethod
    def of(cls, memory: Memory) -> Self:
        return cls(
            id=memory.id,
            text=_cut(memory.text),
            origin=memory.origin,
            time=memory.time.replace(microsecond=0),
            speaker=None if origins.is_client(memory.origin) else memory.speaker,
            line=memory.line,
            page=memory.page,
            replaced=memory.replaced,
        )


class Recalled(BaseModel):
    memories: list[Remembered] = Field(description="Best first.")


class Noticed(BaseModel):
    time: datetime
    text: str
    decision: int = Field(description="For the tool `why`.")

    @classmethod
    def of(cls, notice: Notice) -> Self:
        time = notice.time.replace(microsecond=0)
        return cls(time=time, text=_cut(notice.text), decision=notice.decision)


class Happened(BaseModel):
    since: datetime
    until: datetime
    notices: list[Noticed] = Field(description="What the user was told.")
    held: list[Noticed] = Field(description="What was not thought worth an interruption.")
    observations: list[Remembered] = Field(description="Minor events, such as changed files.")
    complete: bool = Field(description="False: there was more, and only the latest is given.")
    daemon_running: bool
    warning: str | None

    @classmethod
    def of(cls, news: News, has_daemon: bool) -> Self:
        return cls(
            since=news.since,
            until=news.until,
            notices=list(map(Noticed.of, news.notices)),
            held=list(map(Noticed.of, news.held)),
            observations=list(map(Remembered.of, news.observations)),
            complete=news.is_complete,
            daemon_running=has_daemon,
            warning=None if has_daemon else NOT_WATCHING,
        )


class Incidents(BaseModel):
    incidents: list[Incident] = Field(description="Oldest first. An open one has no `closed`.")


class Checks(BaseModel):
    checks: list[CheckReport]


class LogCounts(BaseModel):
    counts: list[LineCount] = Field(description="Errors first, then the commonest.")


class Goal(BaseModel):
    id: int
    title: str
    state: str
    next: datetime | None

    @classmethod
    def of(cls, goal: GoalReport) -> Self:
        return cls(id=goal.id, title=goal.title, state=goal.state, next=goal.next)


class Placed(BaseModel):
    goal: Goal
    daemon_running: bool
    warning: str | None

    @classmethod
    def of(cls, goal: GoalReport, has_daemon: bool) -> Self:
        warning = None if has_daemon else NOT_DELIVERED
        return cls(goal=Goal.of(goal), daemon_running=has_daemon, warning=warning)


class Goals(BaseModel):
    goals: list[Goal]


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
