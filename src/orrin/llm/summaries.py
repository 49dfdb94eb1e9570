"""A summary that follows a brief or an incident. Its rival is to leave the quotations alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from orrin.base.clock import MINUTE
from orrin.llm import callers
from orrin.llm.answers import RULES, checked
from orrin.llm.citations import Unsupported
from orrin.llm.functions import Written
from orrin.llm.offers import LONGEST_PASSAGE, Offers
from orrin.llm.tasks import Passage, Stage, Task
from orrin.memory.memories import Memories
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.origins import MARK
from orrin.values.percepts import IMPORTANT

INSTRUCTIONS = f"Summarise the passages in two or three sentences, the main thing first. {RULES}"
WEIGHING = (
    "The passages are evidence from one outage. In two or three sentences, say which is the"
    f" likeliest cause and why the others follow from it. {RULES}"
)
FEWEST_PASSAGES = 3
"""Fewer are as quickly read as their summary."""

MOST_PASSAGES = 12
BETWEEN_INCIDENTS = 30 * MINUTE


@dataclass(frozen=True)
class Summaries:
    offers: Offers
    memories: Memories

    def on_brief(self, topic: str, material: Sequence[int]) -> None:
        passages = self.offers.passages(self.memories.get(material), MOST_PASSAGES)
        self._offer(callers.BRIEF, f"the brief on {topic}", passages)

    def on_notice(self, moment: Moment, notice: int) -> None:
        """Only the lines themselves are sent. The notice's findings may quote any other file."""
        offers = self.offers
        if len(moment.percepts) < FEWEST_PASSAGES or not self._may_take_an_incident():
            return
        lines = [p for p in moment.percepts if p.quote and origins.kind(p.origin) == "log"]
        passages = tuple(
            Passage(line.quote[:LONGEST_PASSAGE], line.origin, origins.label(line.origin))
            for line in sorted(lines[:MOST_PASSAGES], key=lambda line: line.id)
            if line.intensity >= IMPORTANT and offers.may_send(line.origin)
        )
        self._offer(callers.INCIDENT, f"the log lines of notice {notice}", passages)

    def on_evidence(self, incident: int, evidence: Sequence[tuple[str, str]]) -> None:
        """`evidence` is each line or finding, with its origin."""
        if self._may_take_an_incident():
            passages = tuple(
                Passage(text[:LONGEST_PASSAGE], origin, origins.label(origin))
                for text, origin in evidence
                if self.offers.may_send(origin)
            )
            subject = f"the evidence of incident {incident}"
            self._offer(callers.INCIDENT, subject, passages[-MOST_PASSAGES:], WEIGHING)

    def accept(self, task: Task, now: float) -> Written | Unsupported:
        cited = checked(task)
        if isinstance(cited, Unsupported):
            return cited
        used = [task.passages[index] for index in cited.used]
        key = "; ".join(f"[{number}] {each.heading}" for number, each in enumerate(used, 1))
        text = f"{MARK} ({task.model}). {task.request}:\n{cited.text}\n{key}"
        return Written(text, evidence=tuple(each.origin for each in used))

    def _may_take_an_incident(self) -> bool:
        offers = self.offers
        if not offers.is_available(callers.INCIDENT):
            return False
        recent = offers.tasks.at(*Stage, since=offers.clock.time() - BETWEEN_INCIDENTS)
        return all(task.caller != callers.INCIDENT for task in recent)

    def _offer(
        self,
        caller: str,
        subject: str,
        passages: tuple[Passage, ...],
        instructions: str = INSTRUCTIONS,
    ) -> None:
        if len(passages) >= FEWEST_PASSAGES:
            request = f"Summary of {subject}"
            task = Task(
                caller=caller, instructions=instructions, request=request, passages=passages
            )
            self.offers.make(task, kind="llm.offer", text=f"The LLM could summarise {subject}")
