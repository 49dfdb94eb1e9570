"""`agent.connections.clients`"""

import os
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from orrin.clock import DAY
from orrin.errors import InputError
from orrin.goals.model import Goal
from orrin.memory.memories import Draft
from orrin.runtime.services import Services
from orrin.text.display import printable, shorten
from orrin.text.periods import period_in
from orrin.text.secrets import mask_secrets
from orrin.values import origins
from orrin.values.clients import News
from orrin.values.goals import GoalKind, GoalReport, Order
from orrin.values.memories import Memory, MemoryKind

LONGEST_NOTE = 20_000
MOST_GOALS = 100
"""Open at once, of all clients together, so that they leave room for the user's."""

MOST_LISTED = 30
_KINDS = (GoalKind.REMINDER, GoalKind.MENTION, GoalKind.LIMIT, GoalKind.EXPECTATION)


class Clients:
    """All that a connected program may change. Its words are stored, and never interpreted."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._core = services.core
        self._memories = services.memory.memories
        self._desk = services.goals.desk

    def remember(self, client: str, text: str) -> Memory:
        """It has no theme, so it replaces nothing."""
        if not text.strip():
            raise InputError("there is no text to remember")
        if len(text) > LONGEST_NOTE:
            raise InputError(f"that is over {LONGEST_NOTE:,} characters; remember it in parts")
        origin = _origin_of(client)
        draft = Draft(
            text=mask_secrets(printable("\n".join(text.strip().splitlines()))),
            origin=origin,
            kind=MemoryKind.TOLD,
            time=self._core.clock.time(),
            speaker=origins.label(origin),
        )
        return self._memories.get([self._memories.add(draft)])[0]

    def news(self, client: str, since: str = "") -> News:
        """By default, since this client last asked, or else of the last day."""
        core, origin = self._core, _origin_of(client)
        visits = self._services.connections.clients.visits
        with core.store.transaction():
            now = core.clock.time()
            start = self._time_of(since) if since.strip() else visits.last(origin) or now - DAY
            if not since.strip():
                visits.note(origin, now)
            counts = [core.notices.count(start, held=held) for held in (False, True)]
            told, held = (
                core.notices.latest(min(count, MOST_LISTED), held=bool(is_held))[::-1]
                for is_held, count in enumerate(counts)
            )
            reported = {notice.decision for notice in (*told, *held)}
            seen = self._memories.observed_between(start + 1e-6, now, 10 * MOST_LISTED)
        unreported = [each for each in seen if each.decision not in reported]
        return News(
            since=core.clock.local(start),
            until=core.clock.local(now),
            notices=told,
            held=held,
            observations=unreported[:MOST_LISTED][::-1],
            is_complete=max(*counts, len(unreported)) <= MOST_LISTED,
        )

    def place(self, client: str, order: Order) -> GoalReport:
        if order.kind not in _KINDS:
            raise InputError("a client may set only reminders and watches")
        self._check_is_watched(order)
        with self._core.store.transaction():
            if len(self._goals()) >= MOST_GOALS:
                raise InputError(f"clients already have {MOST_GOALS} open goals; cancel one first")
            aim = replace(self._desk.aims.of(order), origin=_origin_of(client))
            return self._desk.report(self._desk.adopt(aim))

    def goals(self, client: str) -> list[GoalReport]:
        """The open ones that it set."""
        origin = _origin_of(client)
        return [self._desk.report(goal) for goal in self._goals() if goal.aim.origin == origin]

    def cancel(self, client: str, goal: int) -> GoalReport:
        origin = _origin_of(client)
        if self._desk.book.get(goal).aim.origin != origin:
            raise InputError(f"this client did not set goal {goal}, so only the user can cancel it")
        return self._desk.report(self._desk.cancel(goal, f"cancelled by {origins.label(origin)}"))

    def _goals(self) -> list[Goal]:
        return [goal for goal in self._desk.book.all() if origins.is_client(goal.aim.origin)]

    def _check_is_watched(self, order: Order) -> None:
        """What Orrin reads is the user's choice. A goal with a new path would widen it."""
        if not os.path.isabs(path := os.path.expanduser(printable(order.path))):
            return
        path, roots = os.path.realpath(path), self._services.folders.watches.roots()
        if order.kind is GoalKind.MENTION:
            is_watched = path in self._services.logs.paths()
        else:
            is_watched = any(os.path.commonpath([root, path]) == root for root in roots)
        if not is_watched:
            raise InputError(f"{path} is not being watched; the user can `orrin watch` it")

    def _time_of(self, since: str) -> float:
        clock = self._core.clock
        with suppress(ValueError, OverflowError):
            return clock.timestamp(datetime.fromisoformat(since.strip()))
        if period := period_in(since[:200], clock.now()):
            return period.start.timestamp()
        shown = printable(shorten(since, 60))
        raise InputError(f"“{shown}” is no time I know; give one like 2027-03-01T09:00")


def _origin_of(client: str) -> str:
    name = re.sub(r"[^\w.-]+", "-", client[:200]).strip("-.")[:40]
    return origins.of_client(name or "a-client")
