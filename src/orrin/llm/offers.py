"""Puts a piece of work before the bandit, which chooses between the LLM and doing without."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from orrin.base.clock import MINUTE, Clock
from orrin.base.errors import NotFoundError
from orrin.base.store import Store
from orrin.base.text.hashing import word_for
from orrin.core.effects import standard
from orrin.core.effects.notices import Notices
from orrin.core.selection.decisions import Decisions
from orrin.llm import callers
from orrin.llm.gate import Gate
from orrin.llm.results import LlmError
from orrin.llm.runner import UNREMARKABLE
from orrin.llm.tasks import OPEN, Passage, Stage, Task, Tasks
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Credit
from orrin.values.payloads import Row
from orrin.values.percepts import Duty, Percept, Post, Urge

OFFER = "llm.offer"
MOST_OPEN = 4
"""Past this many, work is done without the LLM at once, and waits in no queue."""

LLM_TRIAL, QUOTING_TRIAL = 8, 4
"""In questions."""

LONGEST_PASSAGE = 1500
LONGEST_REQUEST = 1500
_OPEN_FOR = 10 * MINUTE


@dataclass(frozen=True, kw_only=True)
class Offers:
    store: Store
    clock: Clock
    gate: Gate
    tasks: Tasks
    decisions: Decisions
    notices: Notices
    post: Post

    def is_available(self, caller: str) -> bool:
        return self.gate.obstacle(caller) is None

    def may_send(self, origin: str) -> bool:
        return origins.is_evidence(origin) and not self.gate.local_only.covers(origin)

    def passages(self, memories: Iterable[Memory], most: int) -> tuple[Passage, ...]:
        """The first that may leave. A note that a file changed can name another, so none does."""
        found: list[Passage] = []
        for memory in memories:
            is_of_file = origins.kind(memory.origin) == "file"
            is_change = is_of_file and memory.kind is MemoryKind.OBSERVATION
            if len(found) < most and not is_change and self.may_send(memory.origin):
                found.append(passage_of(memory))
        return tuple(found)

    def make(self, task: Task, *, kind: str, text: str) -> bool:
        """False if the LLM cannot be asked now."""
        now, endpoint = self.clock.time(), self.gate.choice.endpoint()
        with self.store.transaction():
            if (
                isinstance(endpoint, LlmError)
                or self.gate.obstacle(task.caller, task.prompt()) is not None
                or len(self.tasks.at(*OPEN, since=now - _OPEN_FOR)) >= MOST_OPEN
            ):
                return False
            self._pass_on_ratings()
            case = f"{task.caller} {bool(task.sources)} {endpoint.address} {endpoint.model}"
            task = replace(task, case=word_for(case))
            offer = Percept(
                kind=kind,
                text=text,
                quote="" if task.message is None else task.request,
                gist=task.case,
                origin=origins.ORRIN,
                theme=OFFER,
                time=now,
                intensity=UNREMARKABLE,
                duty=Duty.PROMISE,
                urge=self._leaning(task),
            )
            self.post(replace(offer, payload=Row(self.tasks.add(task, now))))
        return True

    def rate(self, decision: int | None, *, useful: bool) -> int:
        """Judge a choice to ask or to do without; by default, the last reply's. Returns its id."""
        done = self.tasks.at(Stage.TOLD, Stage.CLOSED)
        if decision is None:
            replies = [e.decision for e in done if e.caller in (callers.ANSWER, callers.GOAL)]
            if not replies:
                raise NotFoundError("the LLM has not been weighed for any reply yet")
            decision = max(replies)
        if all(task.decision != decision for task in done):
            raise NotFoundError(f"decision {decision} was not about asking the LLM")
        amount = standard.verdict(useful=useful)
        reason = f"you rated it {'useful' if useful else 'not useful'}"
        self.decisions.credit(Credit(decision, amount, reason, self.decisions.get(decision).chosen))
        return decision

    def _leaning(self, task: Task) -> Urge:
        """The user chose a provider, so the workspace leans its way.

        But where quoting has an answer too, that would outweigh any cost. There each rival has a
        trial, and then neither is favoured.
        """
        offered = self.tasks.count(task.case) if task.sources else 0
        if offered < LLM_TRIAL:
            return Urge.EXAMINE
        return Urge.ANSWER if offered < LLM_TRIAL + QUOTING_TRIAL else Urge.EASE_OFF

    def _pass_on_ratings(self) -> None:
        """A rating of a summary's notice is a rating of the decision to ask for it."""
        for task in self.tasks.at(Stage.TOLD):
            useful = self.notices.get(task.notice).useful
            if useful is not None and self.decisions.find(task.decision):
                self.rate(task.decision, useful=useful)
                self.tasks.close(task)


def passage_of(memory: Memory) -> Passage:
    """A file goes by its name alone, since its folder would tell the provider more."""
    source = memory.speaker or origins.label(memory.origin)
    replaced = "since replaced" if memory.replaced else None
    heading = ", ".join(filter(None, (source, memory.title, f"{memory.time:%Y-%m-%d}", replaced)))
    return Passage(memory.text[:LONGEST_PASSAGE], memory.origin, heading, memory.id)
