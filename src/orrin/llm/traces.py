"""Answers that went well, as chat JSONL in the very form in which the LLM is asked for one."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from orrin.base.text.forgotten import BLANK
from orrin.base.text.words import overlap, terms
from orrin.core.effects.replies import Replies, StoredReply
from orrin.llm import callers
from orrin.llm.answers import INSTRUCTIONS, checked
from orrin.llm.citations import Cited
from orrin.llm.offers import Offers
from orrin.llm.results import Prompt
from orrin.llm.tasks import Task
from orrin.memory.memories import Memories
from orrin.values.decisions import Decision
from orrin.values.memories import Memory
from orrin.values.origins import MARK

GOOD_OUTCOME = 0.65
MOST_REPLIES = 2000

_QUOTATION = re.compile(r"(?m)^“(.*)” \(.*\)$")
_SOURCE = re.compile(r"\[\d+\] “")


@dataclass(frozen=True)
class TraceExport:
    offers: Offers
    memories: Memories
    replies: Replies

    def gather(self) -> Prompt:
        """One line for each trace, oldest first, with the origins of all that they quote."""
        traces = {trace.request: trace for trace in self._traces()}.values()
        return Prompt(
            instructions="",
            text="".join(f"{json.dumps(_chat(each), ensure_ascii=False)}\n" for each in traces),
            origins=tuple(passage.origin for each in traces for passage in each.passages),
        )

    def _traces(self) -> Iterator[Task]:
        for reply in reversed(self.replies.latest(MOST_REPLIES)):
            decision = self.offers.decisions.find(reply.decision) if reply.sources else None
            if decision and decision.said and outcome(decision) >= GOOD_OUTCOME:
                yield from self._trace(decision.said, reply)

    def _trace(self, question: str, reply: StoredReply) -> Iterator[Task]:
        """Nothing if a source is local-only, or is gone and so cannot be vouched for."""
        sources = self.memories.get(reply.sources)
        passages = self.offers.passages(sources, len(sources))
        if len(passages) == len(reply.sources) and BLANK not in question + reply.text:
            trace = Task(caller=callers.FINE_TUNING, instructions=INSTRUCTIONS, request=question)
            trace = replace(trace, passages=passages, output=_with_citations(reply.text, sources))
            if isinstance(checked(trace), Cited):
                yield trace


def outcome(decision: Decision) -> float:
    """Its whole reward, from 0 to 1. An answer with a source scores 0.65, unless it is rated."""
    verdicts = [credit.amount for credit in decision.credits if credit.verdict_on]
    earned = decision.reward + sum(credit.amount for credit in decision.credits)
    return round((min(max(verdicts[0] if verdicts else earned, -1), 1) + 1) / 2, 6)


def _with_citations(reply: str, sources: Sequence[Memory]) -> str:
    if reply.startswith(MARK):
        return "\n".join(line for line in reply.splitlines()[1:] if not _SOURCE.match(line))

    def number(quote: str) -> int:
        likeness = [overlap(set(terms(quote)), set(terms(source.text))) for source in sources]
        return likeness.index(max(likeness)) + 1

    return " ".join(f"{quote} [{number(quote)}]" for quote in _QUOTATION.findall(reply))


def _chat(trace: Task) -> dict[str, list[dict[str, str]]]:
    prompt = trace.prompt()
    turns = {"system": prompt.instructions, "user": prompt.text, "assistant": trace.output}
    return {"messages": [{"role": role, "content": text} for role, text in turns.items()]}
