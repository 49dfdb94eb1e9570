"""A summary that follows a brief or an incident. Its rival is to leave the quotations alone."""

from collections.abc import Callable
from dataclasses import dataclass

from orrin.clock import MINUTE
from orrin.functions.llm.answers import RULES, checked
from orrin.functions.llm.arms import Written
from orrin.functions.llm.offers import LONGEST_PASSAGE, Offers
from orrin.goals.model import Goal
from orrin.goals.planner import REPORT, Advanced, Step, StepResult
from orrin.language.citations import Unsupported
from orrin.llm import callers
from orrin.llm.errands import Errand, Passage, Stage
from orrin.memory.memories import Memories
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.goals import GoalKind
from orrin.values.llm import MARK
from orrin.values.percepts import IMPORTANT

INSTRUCTIONS = f"Summarise the passages in two or three sentences, the main thing first. {RULES}"
FEWEST_PASSAGES = 3
"""Fewer are as quickly read as their summary."""

MOST_PASSAGES = 12
BETWEEN_INCIDENTS = 30 * MINUTE


@dataclass(frozen=True)
class Summaries:
    offers: Offers
    memories: Memories

    def step(self, write: Callable[[Goal], StepResult], material: str) -> Step:
        """It costs less than writing alone, so it is planned whenever the LLM is available."""

        def run(goal: Goal) -> StepResult:
            if isinstance(result := write(goal), Advanced):
                found = self.memories.get(goal.progress.material)
                passages = self.offers.passages(found, MOST_PASSAGES)
                self._offer(callers.BRIEF, f"the brief on {goal.aim.text}", passages)
            return result

        return Step(
            name="write, check and offer a summary",
            needs=frozenset({GoalKind.BRIEF, material}),
            gives=REPORT,
            run=run,
            cost=0.9,
            llm_caller=callers.BRIEF,
        )

    def on_notice(self, moment: Moment, notice: int) -> None:
        """Only the lines themselves are sent. The notice's findings may quote any other file."""
        offers = self.offers
        if len(moment.percepts) < FEWEST_PASSAGES or not offers.is_available(callers.INCIDENT):
            return
        recent = offers.errands.at(*Stage, since=moment.time - BETWEEN_INCIDENTS)
        if any(errand.caller == callers.INCIDENT for errand in recent):
            return
        lines = [p for p in moment.percepts if p.quote and origins.kind(p.origin) == "log"]
        passages = tuple(
            Passage(line.quote[:LONGEST_PASSAGE], line.origin, origins.label(line.origin))
            for line in sorted(lines[:MOST_PASSAGES], key=lambda line: line.id)
            if line.intensity >= IMPORTANT and offers.may_send(line.origin)
        )
        self._offer(callers.INCIDENT, f"the log lines of notice {notice}", passages)

    def accept(self, errand: Errand, now: float) -> Written | Unsupported:
        cited = checked(errand)
        if isinstance(cited, Unsupported):
            return cited
        used = [errand.passages[index] for index in cited.used]
        key = "; ".join(f"[{number}] {each.heading}" for number, each in enumerate(used, 1))
        text = f"{MARK} ({errand.model}). {errand.request}:\n{cited.text}\n{key}"
        return Written(text, evidence=tuple(each.origin for each in used))

    def _offer(self, caller: str, subject: str, passages: tuple[Passage, ...]) -> None:
        if len(passages) >= FEWEST_PASSAGES:
            request = f"Summary of {subject}"
            errand = Errand(
                caller=caller, instructions=INSTRUCTIONS, request=request, passages=passages
            )
            self.offers.make(errand, kind="llm.offer", text=f"The LLM could summarise {subject}")
