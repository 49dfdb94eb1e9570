"""`agent.connections.clients`"""

import os
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice

from orrin.clock import DAY
from orrin.errors import InputError
from orrin.facades.discretion import WATCHES_AND_REMINDERS, Discretion
from orrin.goals.model import Aim, Goal
from orrin.memory.memories import Draft
from orrin.runtime.engine import Engine
from orrin.text.display import printable, shorten
from orrin.text.periods import period_in
from orrin.text.secrets import mask_secrets
from orrin.values import origins
from orrin.values.clients import News
from orrin.values.decisions import Decision
from orrin.values.goals import GoalKind, GoalReport, Order
from orrin.values.memories import Memory, MemoryKind

LONGEST_NOTE = 20_000
MOST_GOALS = 100
"""Open at once, of all clients together, so that they leave room for the user's."""

MOST_LISTED = 30
MOST_RECALLED = 50


class Clients:
    """All that a connected program may do. Its words are stored, and never interpreted."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._services = services = engine.services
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

    def recall(self, query: str, k: int) -> list[Memory]:
        self._engine.catch_up("embedding")
        self._services.memory.embed_in_passing()
        found = self._memories.search(printable(query), 4 * MOST_RECALLED)
        allowed = filter(Discretion(self._services).allows, found)
        return list(islice(allowed, min(max(k, 0), MOST_RECALLED)))

    def why(self, decision: int | None = None) -> Decision:
        decisions = self._core.decisions
        record = decisions.latest() if decision is None else decisions.get(decision)
        return Discretion(self._services).decision(record)

    def news(self, client: str, since: str = "") -> News:
        """By default, since this client last asked, or else of the last day."""
        core, origin = self._core, _origin_of(client)
        visits = self._services.clients.visits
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
        discretion = Discretion(self._services)
        unreported = [m for m in seen if m.decision not in reported and discretion.allows(m)]
        return News(
            since=core.clock.local(start),
            until=core.clock.local(now),
            notices=list(filter(None, map(discretion.notice, told))),
            held=list(filter(None, map(discretion.notice, held))),
            observations=unreported[:MOST_LISTED][::-1],
            is_complete=max(*counts, len(unreported)) <= MOST_LISTED,
        )

    def place(self, client: str, order: Order) -> GoalReport:
        if order.kind not in WATCHES_AND_REMINDERS:
            raise InputError("a client may set only reminders and watches")
        self._check_is_watched(order)
        with self._core.store.transaction():
            if len(self._goals()) >= MOST_GOALS:
                raise InputError(f"clients already have {MOST_GOALS} open goals; cancel one first")
            aim = replace(self._desk.aims.of(order), origin=_origin_of(client))
            self._check_is_shared(aim)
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

    def _check_is_shared(self, aim: Aim) -> None:
        """Even whether a watch has fired would tell of what a local-only path holds."""
        is_of_any_log = aim.kind is GoalKind.MENTION and not aim.path
        paths = self._services.logs.paths() if is_of_any_log else [aim.path]
        if any(self._services.llm.is_local_only(origins.of_file(path)) for path in paths):
            raise InputError("that would watch a local-only path; name another")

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
