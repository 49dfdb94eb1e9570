"""Keeps a reminder such as "a day before the dentist" in step with its event."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from orrin.agenda.entries import Agenda
from orrin.agenda.types import Entry
from orrin.base import codec
from orrin.base.clock import DAY, MINUTE
from orrin.base.errors import UnclearError
from orrin.base.store import Migration
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.context import Core
from orrin.goals.language.anchors import Anchored
from orrin.goals.manager import GoalManager
from orrin.goals.model import Goal
from orrin.goals.schedules import Once
from orrin.goals.timing.resolve import resolve
from orrin.goals.types import GoalState
from orrin.values import origins
from orrin.values.percepts import IMPORTANT, Percept, Urge

MIGRATIONS = (
    Migration(
        "agenda.following",
        """CREATE TABLE followed_events (
            goal INTEGER PRIMARY KEY REFERENCES goals ON DELETE CASCADE, link TEXT NOT NULL
        )""",
    ),
)

LOOKS_AGAIN_AFTER = 10 * MINUTE
"""A message, a note or a calendar that is read brings a look at once."""


@dataclass(frozen=True, slots=True)
class _Link:
    anchored: Anchored
    start: float
    has_time: bool
    is_off: bool = False
    """The event has gone, and so the reminder is cancelled. Both may come back."""


class Following(Worker):
    def __init__(self, core: Core, agenda: Agenda, goals: GoalManager) -> None:
        self._core, self._agenda, self._goals = core, agenda, goals
        self._wake = core.waker("following")
        self._seen: object = None
        core.on_activity(self._wake)

    def find(self, subject: str) -> tuple[datetime, bool] | None:
        entry = next(iter(self._agenda.named(subject, self.events())), None)
        return (entry.start, entry.has_time) if entry else None

    def follow(self, goal: int, anchored: Anchored, start: datetime, has_time: bool) -> None:
        self._keep(goal, _Link(anchored, start.timestamp(), has_time))

    def followers(self) -> set[int]:
        return {id_ for id_, _ in self._links()}

    def look_again(self) -> None:
        self._seen = None
        self._wake()

    def step(self) -> float:
        core = self._core
        if not (links := list(self._links())):
            return UNTIL_WOKEN
        period, into = divmod(core.clock.time(), LOOKS_AGAIN_AFTER)
        said = [each.decision for each in core.replies.latest(1)]
        seen = (period, said, self._agenda.memories.last_written())
        if seen != self._seen and not self._agenda.calendars.is_behind():
            self._seen = seen
            events = self.events()
            for id_, link in links:
                self._keep_in_step(id_, link, self._agenda.named(link.anchored.subject, events))
        return LOOKS_AGAIN_AFTER - into

    def forget(self, forgotten: Forgotten) -> None:
        """A reminder whose words are forgotten keeps its time."""
        for id_, link in list(self._links()):
            said = (link.anchored.subject, link.anchored.task)
            if any(forgotten.unquote(each) != each for each in said):
                self._drop(id_)

    def _keep_in_step(self, id_: int, link: _Link, events: list[Entry]) -> None:
        event = min(events, key=lambda e: abs(e.start.timestamp() - link.start), default=None)
        with self._core.store.transaction():
            goal = self._goals.repository.get(id_)
            has_begun = self._core.clock.time() >= link.start + DAY * (not link.has_time)
            if has_begun or not (link.is_off or goal.state is GoalState.OPEN):
                self._drop(id_)
            elif event and (link.is_off or event.start.timestamp() != link.start):
                self._move(goal, link, event)
            elif not (event or link.is_off):
                self._goals.cancel(id_, "cancelled, as its event is no longer on the agenda")
                self._keep(id_, replace(link, is_off=True))
                self._tell(id_, link, f"is no longer on the agenda, so goal {id_} is cancelled.")

    def _move(self, goal: Goal, link: _Link, event: Entry) -> None:
        clock, order = self._core.clock, link.anchored.order(event.start, event.has_time)
        try:
            schedule = resolve(order.when, clock.now())
        except UnclearError:  # the event is now nearer than the notice that was asked for
            schedule = Once(clock.time())
        new = self._goals.adopt(replace(goal.aim, text=order.text, schedule=schedule))
        if goal.state is GoalState.OPEN:
            self._goals.cancel(goal.id, f"replaced by goal {new.id}, as its event moved")
        self._drop(goal.id)
        self.follow(new.id, link.anchored, event.start, event.has_time)
        news = f"has a new time, so I'll {new.title(clock.zone)} (goal {new.id})."
        self._tell(goal.id, link, news)

    def events(self) -> dict[Entry, frozenset[str]]:
        """A reminder that follows an event is not that event."""
        followers = {f"goal {id_}" for id_ in self.followers()}
        return {e: held for e, held in self._agenda.to_come().items() if e.source not in followers}

    def _tell(self, goal: int, link: _Link, news: str) -> None:
        self._core.inbox.post(
            Percept(
                kind="agenda.followed",
                text=f"“{link.anchored.subject}” {news}",
                origin=origins.ORRIN,
                theme=f"agenda.followed:{goal}",
                time=self._core.clock.time(),
                intensity=IMPORTANT,
                urge=Urge.INTERRUPT,
            )
        )

    def _links(self) -> Iterator[tuple[int, _Link]]:
        for id_, saved in self._core.store.rows("SELECT * FROM followed_events"):
            yield id_, codec.load(_Link, saved)

    def _keep(self, goal: int, link: _Link) -> None:
        self._core.store.write("REPLACE INTO followed_events VALUES (?, ?)", goal, codec.dump(link))

    def _drop(self, goal: int) -> None:
        self._core.store.write("DELETE FROM followed_events WHERE goal = ?", goal)
