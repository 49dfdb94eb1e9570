"""A client passes what it is told to an LLM, so it is told nothing from a local-only path."""

import os
from dataclasses import replace

from orrin.core.context import Core
from orrin.goals.types import GoalKind
from orrin.goals.wiring import GoalsFeature
from orrin.incidents.types import Incident
from orrin.llm.wiring import LlmFeature
from orrin.values import origins
from orrin.values.decisions import Contender, Decision, Perceived
from orrin.values.memories import Memory, MemoryKind
from orrin.values.reports import Notice

WITHHELD = "[withheld, as some paths are local-only]"

WATCHES_AND_REMINDERS = (GoalKind.REMINDER, GoalKind.MENTION, GoalKind.LIMIT, GoalKind.EXPECTATION)

_FIRST_HAND = ("log.", "file.", "series.", "host.", "plugin.")
"""Percepts that quote only their own origin. A digest, a rule or a finding may quote any."""


class Redactor:
    """For one call. While no path is marked, it changes nothing."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._llm = core.feature(LlmFeature)
        self._marks = self._llm.gate.local_only.paths()

    def allows(self, memory: Memory) -> bool:
        if memory.kind is MemoryKind.OBSERVATION:
            return self._may_tell(memory.origin, memory.text)
        return not (self._marks and self._llm.is_local_only(memory.origin))

    def allows_incident(self, incident: Incident) -> bool:
        return all(self._may_tell(each.origin, incident.cause) for each in incident.evidence)

    def notice(self, notice: Notice) -> Notice | None:
        """Its text is made again from the events that may be told, without the findings."""
        if not self._marks:
            return notice
        decision = self._core.decisions.find(notice.decision)
        told = self._percepts(decision) if decision else ()
        return replace(notice, text="\n".join(each.text for each in told)) if told else None

    def decision(self, decision: Decision) -> Decision:
        """Its numbers all stay."""
        if not self._marks:
            return decision
        percepts, conclusion = self._percepts(decision), decision.conclusion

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

    def _percepts(self, decision: Decision) -> tuple[Perceived, ...]:
        return tuple(
            each
            for each in decision.percepts
            if self._is_first_hand(each) and self._may_tell(each.origin, each.text)
        )

    def _is_first_hand(self, percept: Perceived) -> bool:
        if percept.goal is None:
            return percept.kind.startswith(_FIRST_HAND)
        goal = self._core.feature(GoalsFeature).repository.find(percept.goal)
        return goal is not None and goal.aim.kind in WATCHES_AND_REMINDERS

    def _may_tell(self, origin: str, text: str) -> bool:
        """An event of a whole folder, or a move, can tell of a marked path within or beside it."""
        if not self._marks:
            return True
        folder = os.path.join(origins.place(origin) or os.sep, "")
        is_above = origins.kind(origin) == "file" and any(m.startswith(folder) for m in self._marks)
        is_named = any(os.path.basename(mark) in text for mark in self._marks)
        return not (is_above or is_named or self._llm.is_local_only(origin))
