"""A STRIPS planner (Fikes and Nilsson, 1971): the cheapest way from what holds to the end."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count

from orrin.goals.model import Goal, Report
from orrin.values.outcomes import Failed

REPORT = "report"
"""The fact that every plan ends in: there is something to tell."""

MOST_TRIES = 3


@dataclass(frozen=True, slots=True)
class Advanced:
    goal: Goal


@dataclass(frozen=True, slots=True)
class Waiting:
    """Try this step again at `until`, or on `event`, whichever is first."""

    goal: Goal
    until: float | None = None
    event: str = ""


@dataclass(frozen=True, slots=True)
class DeadEnd:
    """A failure that trying again would only repeat."""

    summary: str


StepResult = Advanced | Waiting | Failed | DeadEnd


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """A function as the planner sees it. It runs in the Executive, outside any transaction."""

    name: str
    needs: frozenset[str]
    gives: str
    run: Callable[[Goal], StepResult]
    cost: float = 1.0
    llm_caller: str = ""
    """The name under which it would use an LLM; empty if it uses none."""


def reporting(goal: Goal, report: Report) -> Advanced:
    return Advanced(replace(goal, progress=replace(goal.progress, report=report)))


class Planner:
    def __init__(
        self, steps: Iterable[Step], llm_is_available: Callable[[str], bool] = lambda _: False
    ) -> None:
        self._steps = tuple(steps)
        self._llm_is_available = llm_is_available

    def add_llm_step(self, step: Step, llm_is_available: Callable[[str], bool]) -> None:
        self._steps += (step,)
        self._llm_is_available = llm_is_available

    def plan(self, goal: Goal) -> Sequence[Step] | None:
        """A step that has failed costs more, and in the end is left out. None: there is no way."""
        usable = [step for step in self._steps if self._is_usable(step, goal)]
        start = frozenset({goal.aim.kind.value, *goal.progress.facts})
        order = count()
        frontier: list[tuple[float, int, frozenset[str], tuple[Step, ...]]] = [(0, -1, start, ())]
        reached = set()
        while frontier:
            cost, _, facts, steps = heappop(frontier)
            if REPORT in facts:
                return steps
            if facts not in reached:
                reached.add(facts)
                for step in _applicable(usable, facts):
                    price = step.cost + goal.progress.failures.get(step.name, 0)
                    heappush(
                        frontier, (cost + price, next(order), facts | {step.gives}, (*steps, step))
                    )
        return None

    def _is_usable(self, step: Step, goal: Goal) -> bool:
        if goal.progress.failures.get(step.name, 0) >= MOST_TRIES:
            return False
        caller = step.llm_caller
        return not caller or (caller in goal.aim.llm_callable_by and self._llm_is_available(caller))


def _applicable(steps: Collection[Step], facts: frozenset[str]) -> Iterable[Step]:
    return (step for step in steps if step.needs <= facts and step.gives not in facts)
