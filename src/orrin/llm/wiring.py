"""The gate to an LLM, and what is done through it."""

from collections.abc import Iterable

from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.llm import breakers, callers, calls, fine_tuning, local_only, tasks
from orrin.llm.answers import Answers
from orrin.llm.choice import Choice
from orrin.llm.functions import AskLlm, Deliver, DoWithout, Use
from orrin.llm.gate import Gate
from orrin.llm.offers import Offers
from orrin.llm.results import Prompt, Result
from orrin.llm.runner import Runner
from orrin.llm.summaries import Summaries
from orrin.memory.wiring import MemoryFeature
from orrin.senses.files.changes import Change
from orrin.senses.files.wiring import FilesFeature
from orrin.values.functions import Function


class LlmFeature(Feature):
    migrations = (
        *calls.MIGRATIONS,
        *breakers.MIGRATIONS,
        *local_only.MIGRATIONS,
        *tasks.MIGRATIONS,
        *fine_tuning.MIGRATIONS,
    )

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._memories = core.feature(MemoryFeature).memories
        store, clock, post = core.store, core.clock, core.inbox.post
        self.gate = Gate(store, clock, core.faults, Choice(core.home.config, core.settings))
        self._tasks = tasks.Tasks(store)
        self.offers = Offers(
            store=store,
            clock=clock,
            gate=self.gate,
            tasks=self._tasks,
            decisions=core.decisions,
            notices=core.notices,
            post=post,
        )
        self.fine_tuning = fine_tuning.FineTuning(
            store=store, clock=clock, gate=self.gate, post=post, wake=core.waker("fine-tuning")
        )
        self._runner = Runner(
            store=store,
            clock=clock,
            faults=core.faults,
            tasks=self._tasks,
            gate=self.gate,
            post=post,
        )
        self.answers = Answers(self.offers, self._memories)
        self.summaries = Summaries(self.offers, self._memories)
        self.uses: dict[str, Use] = {
            callers.ANSWER: self.answers,
            callers.BRIEF: self.summaries,
            callers.INCIDENT: self.summaries,
        }
        """By caller: what checks a reply. Other features add theirs."""
        core.feature(FilesFeature).watches.listeners.append(self._on_change)

    def ask_llm(self, caller: str, prompt: Prompt) -> Result:
        """It blocks until the deadline at most, so it is for a worker or a request's thread."""
        return self.gate.generate_response(caller, prompt)

    def traces(self) -> Prompt:
        from orrin.llm.traces import TraceExport

        return TraceExport(self.offers, self._memories, self._core.replies).gather()

    def is_available(self, caller: str) -> bool:
        return self.offers.is_available(caller)

    def is_local_only(self, origin: str) -> bool:
        return self.gate.local_only.covers(origin)

    def workers(self) -> Builders:
        return {"llm": lambda: self._runner, "fine-tuning": lambda: self.fine_tuning}

    def functions(self) -> Iterable[Function]:
        core = self._core
        rival = DoWithout(self._tasks, self._memories, core.replies)
        deliver = Deliver(
            uses=self.uses,
            rival=rival,
            notices=core.notices,
            ledger=core.ledger,
            faults=core.faults,
        )
        return AskLlm(self.gate, self._tasks, core.waker("llm")), rival, deliver

    def expiring(self) -> Iterable[Expiring]:
        return self.gate.calls, self.gate.breakers, self._tasks

    def forget(self, forgotten: Forgotten) -> None:
        self.gate.calls.forget(forgotten)
        self._tasks.forget(forgotten)

    def _on_change(self, change: Change) -> None:
        if change.moved_from:
            self.gate.local_only.follow(change.moved_from, change.path)
