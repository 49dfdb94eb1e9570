"""`agent.connections.clients`"""

import os
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.base.text.display import printable, shorten
from orrin.base.text.periods import period_in
from orrin.base.text.secrets import mask_secrets
from orrin.checks.operations import Checks
from orrin.checks.types import CheckReport
from orrin.clients.redaction import WATCHES_AND_REMINDERS, Redactor
from orrin.clients.types import News
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.goals.model import Aim, Goal
from orrin.goals.types import GoalKind, GoalReport, Order
from orrin.incidents.operations import Incidents
from orrin.incidents.types import Incident, LineCount
from orrin.memory.memories import Draft
from orrin.values import origins
from orrin.values.decisions import Decision
from orrin.values.memories import Memory, MemoryKind

if TYPE_CHECKING:
    from orrin.clients.wiring import ClientsFeature
    from orrin.goals.wiring import GoalsFeature
    from orrin.llm.wiring import LlmFeature
    from orrin.memory.wiring import MemoryFeature
    from orrin.senses.files.wiring import FilesFeature
    from orrin.senses.logs.wiring import LogsFeature

LONGEST_NOTE = 20_000
MOST_GOALS = 100
"""Open at once, of all clients together, so that they leave room for the user's."""

MOST_LISTED = 30
MOST_INCIDENTS = 10
MOST_RECALLED = 50


class Clients(Operations):
    """All that a connected program may do. Its words are stored, and never interpreted."""

    _clients: "FeatureRef[ClientsFeature]" = FeatureRef("clients")
    _memory: "FeatureRef[MemoryFeature]" = FeatureRef("memory")
    _goals: "FeatureRef[GoalsFeature]" = FeatureRef("goals")
    _llm: "FeatureRef[LlmFeature]" = FeatureRef("llm")
    _files: "FeatureRef[FilesFeature]" = FeatureRef("senses.files")
    _logs: "FeatureRef[LogsFeature]" = FeatureRef("senses.logs")

    @operation("POST clients/remember")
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
        return self._memory.memories.get([self._memory.memories.add(draft)])[0]

    @operation("POST clients/recall")
    def recall(self, query: str, k: int) -> list[Memory]:
        self._memory.prepare_recall()
        found = self._memory.memories.search(printable(query), 4 * MOST_RECALLED)
        allowed = filter(Redactor(self._core).allows, found)
        return list(islice(allowed, min(max(k, 0), MOST_RECALLED)))

    @operation("POST clients/why")
    def why(self, decision: int | None = None) -> Decision:
        decisions = self._core.decisions
        record = decisions.latest() if decision is None else decisions.get(decision)
        return Redactor(self._core).decision(record)

    @operation("POST clients/news")
    def news(self, client: str, since: str = "") -> News:
        """By default, since this client last asked, or else of the last day."""
        core, origin = self._core, _origin_of(client)
        visits = self._clients.visits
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
            seen = self._memory.memories.observed_between(start + 1e-6, now, 10 * MOST_LISTED)
        redactor = Redactor(self._core)
        unreported = [m for m in seen if m.decision not in reported and redactor.allows(m)]
        return News(
            since=core.clock.local(start),
            until=core.clock.local(now),
            notices=list(filter(None, map(redactor.notice, told))),
            held=list(filter(None, map(redactor.notice, held))),
            observations=unreported[:MOST_LISTED][::-1],
            is_complete=max(*counts, len(unreported)) <= MOST_LISTED,
        )

    @operation("POST clients/incidents")
    def incidents(self) -> list[Incident]:
        """The open ones and the latest, oldest first."""
        found = Incidents(self._core).all()
        listed = [each for each in found if not each.closed or each in found[-MOST_INCIDENTS:]]
        return list(filter(Redactor(self._core).allows_incident, listed))

    @operation("POST clients/checks")
    def checks(self) -> list[CheckReport]:
        redactor = Redactor(self._core)
        return list(filter(redactor.allows_check, Checks(self._core).all()))

    @operation("POST clients/log-counts")
    def log_counts(self, minutes: int) -> list[LineCount]:
        found = Incidents(self._core).counts(minutes)
        return [each for each in found if not self._llm.is_local_only(origins.of_log(each.log))]

    @operation("POST clients/place")
    def place(self, client: str, order: Order) -> GoalReport:
        if order.kind not in WATCHES_AND_REMINDERS:
            raise InputError("a client may set only reminders and watches")
        self._check_is_watched(order)
        with self._core.store.transaction():
            if len(self._open_goals()) >= MOST_GOALS:
                raise InputError(f"clients already have {MOST_GOALS} open goals; cancel one first")
            aim = replace(self._goals.manager.aims.of(order), origin=_origin_of(client))
            self._check_is_shared(aim)
            return self._goals.manager.report(self._goals.manager.adopt(aim))

    @operation("POST clients/goals")
    def goals(self, client: str) -> list[GoalReport]:
        """The open ones that it set."""
        origin = _origin_of(client)
        return [
            self._goals.manager.report(goal)
            for goal in self._open_goals()
            if goal.aim.origin == origin
        ]

    @operation("POST clients/cancel")
    def cancel(self, client: str, goal: int) -> GoalReport:
        origin = _origin_of(client)
        if self._goals.manager.repository.get(goal).aim.origin != origin:
            raise InputError(f"this client did not set goal {goal}, so only the user can cancel it")
        return self._goals.manager.report(
            self._goals.manager.cancel(goal, f"cancelled by {origins.label(origin)}")
        )

    def _open_goals(self) -> list[Goal]:
        return [
            goal
            for goal in self._goals.manager.repository.all()
            if origins.is_client(goal.aim.origin)
        ]

    def _check_is_watched(self, order: Order) -> None:
        """What Orrin reads is the user's choice. A goal with a new path would widen it."""
        if not os.path.isabs(path := os.path.expanduser(printable(order.path))):
            return
        path, roots = os.path.realpath(path), self._files.watches.roots()
        if order.kind is GoalKind.MENTION:
            is_watched = path in self._logs.paths()
        else:
            is_watched = any(os.path.commonpath([root, path]) == root for root in roots)
        if not is_watched:
            raise InputError(f"{path} is not being watched; the user can `orrin watch` it")

    def _check_is_shared(self, aim: Aim) -> None:
        """Even whether a watch has fired would tell of what a local-only path holds."""
        is_of_any_log = aim.kind is GoalKind.MENTION and not aim.path
        paths = self._logs.paths() if is_of_any_log else [aim.path]
        if any(self._llm.is_local_only(origins.of_file(path)) for path in paths):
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
