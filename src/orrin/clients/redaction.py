"""What an MCP client or a two-way channel may be told: nothing from a local-only path."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from orrin.base.errors import NotFoundError
from orrin.checks.types import CheckReport
from orrin.core.context import Core
from orrin.goals.model import Goal
from orrin.goals.types import GoalKind
from orrin.goals.wiring import GoalsFeature
from orrin.incidents.operations import Incidents
from orrin.incidents.types import Incident
from orrin.llm.wiring import LlmFeature
from orrin.senses.logs.wiring import LogsFeature
from orrin.values import origins
from orrin.values.decisions import Contender, Decision, Perceived
from orrin.values.memories import Memory, MemoryKind
from orrin.values.reports import Notice

WITHHELD = "[withheld, as some paths are local-only]"

WATCHES_AND_REMINDERS = (GoalKind.REMINDER, GoalKind.MENTION, GoalKind.LIMIT, GoalKind.EXPECTATION)

_FIRST_HAND = ("log.", "file.", "series.", "host.", "plugin.", "trouble.channel")
"""Percepts that quote only their own origin. A digest, a rule or a finding may quote any."""


class Redactor:
    """For one call. While no path is marked, it changes nothing."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._llm = core.feature(LlmFeature)
        self._marks = self._llm.gate.local_only.paths()

    @cached_property
    def _names(self) -> set[str]:
        """Of the logs too, since an incident's cause or a watch names one without its folder."""
        logs = self._core.feature(LogsFeature).paths()
        marked = (log for log in logs if self._llm.is_local_only(origins.of_log(log)))
        return {os.path.basename(path) for path in (*self._marks, *marked)}

    def allows(self, memory: Memory) -> bool:
        if memory.kind is MemoryKind.OBSERVATION:
            return self.may_tell(memory.origin, memory.text)
        return not (self._marks and self._llm.is_local_only(memory.origin))

    def allows_own_words(self, text: str) -> bool:
        """Of a reply that cites nothing, but may name a path or list a snoozed notice."""
        goals = self._core.feature(GoalsFeature).repository.all(closed_too=True)
        quoted = (goal for goal in goals if goal.brings_back and goal.aim.text in text)
        return self.may_tell(origins.ORRIN, text) and all(map(self._may_quote, quoted))

    def allows_incident(self, incident: Incident) -> bool:
        told = "\n".join([incident.cause, *incident.findings, incident.ended_by])
        return all(self.may_tell(origin, told) for origin in incident.origins)

    def allows_check(self, check: CheckReport) -> bool:
        return self.may_tell(origins.of_file(check.target), f"{check.target} {check.detail}")

    def notice(self, notice: Notice) -> Notice | None:
        """Its text is made again from the events that may be told, without the findings."""
        if not self._marks:
            return notice
        decision = self._core.decisions.find(notice.decision)
        told = self._percepts(decision, self._kinds_of(notice.incident)) if decision else ()
        return replace(notice, text="\n".join(each.text for each in told)) if told else None

    def decision(self, decision: Decision) -> Decision:
        """Its numbers all stay."""
        if not self._marks:
            return decision
        incident = next(filter(None, (each.incident for each in decision.percepts)), None)
        percepts = self._percepts(decision, self._kinds_of(incident))
        conclusion = decision.conclusion

        def screened(contender: Contender) -> Contender:
            is_told = any(contender.text == each.text for each in percepts)
            return contender if is_told else replace(contender, text=WITHHELD)

        if conclusion:
            findings = tuple(replace(each, claim=WITHHELD) for each in conclusion.findings)
            conclusion = replace(conclusion, findings=findings, checked=(WITHHELD,))
        return replace(
            decision,
            percepts=percepts,
            said="",
            winner=decision.winner and screened(decision.winner),
            rivals=tuple(map(screened, decision.rivals)),
            conclusion=conclusion,
            outcome=WITHHELD,
        )

    def _kinds_of(self, incident: int | None) -> tuple[str, ...]:
        """What is told of an incident may quote any of its logs, and what the probes found."""
        if not incident:
            return _FIRST_HAND
        with suppress(NotFoundError):
            if self.allows_incident(Incidents(self._core).get(incident)):
                return (*_FIRST_HAND, "incident.")
        return ()

    def _percepts(self, decision: Decision, kinds: tuple[str, ...]) -> tuple[Perceived, ...]:
        return tuple(
            each
            for each in decision.percepts
            if self._is_first_hand(each, kinds) and self.may_tell(each.origin, each.text)
        )

    def _is_first_hand(self, percept: Perceived, kinds: tuple[str, ...]) -> bool:
        if percept.goal is None:
            return percept.kind.startswith(kinds)
        goal = self._core.feature(GoalsFeature).repository.find(percept.goal)
        return goal is not None and goal.aim.kind in WATCHES_AND_REMINDERS and self._may_quote(goal)

    def _may_quote(self, goal: Goal) -> bool:
        """The reminder of a snoozed notice quotes that notice."""
        kind, _, id_ = goal.brings_back.partition(" ")
        if kind != "notice":
            return True
        with suppress(NotFoundError):
            notice = self._core.notices.get(int(id_))
            told = self.notice(notice)
            return told is not None and notice.text.partition("\n")[0] in told.text
        return False

    def may_tell(self, origin: str, text: str) -> bool:
        """An event of a whole folder, or a move, can tell of a marked path within or beside it."""
        if not self._marks:
            return True
        folder = os.path.join(origins.place(origin) or os.sep, "")
        is_above = origins.kind(origin) == "file" and any(m.startswith(folder) for m in self._marks)
        is_named = any(name in text for name in self._names)
        return not (is_above or is_named or self._llm.is_local_only(origin))
