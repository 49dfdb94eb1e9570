"""The gate to an LLM, and what is done through it."""

from collections.abc import Iterable

from orrin.functions.goals.research import MATERIAL
from orrin.functions.llm.answers import Answers
from orrin.functions.llm.arms import AskLlm, Deliver, DoWithout, Use
from orrin.functions.llm.offers import Offers
from orrin.functions.llm.proposals import Proposals
from orrin.functions.llm.summaries import Summaries
from orrin.llm import breakers, callers, calls, errands, local_only, shaping
from orrin.llm.choice import Choice
from orrin.llm.gate import Gate
from orrin.llm.results import Prompt, Result
from orrin.llm.runner import Runner
from orrin.loop.maintain import Expiring
from orrin.perception.files.changes import Change
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.basics import Basics
from orrin.text.forgotten import Forgotten
from orrin.values.functions import Function


class LlmPart(Part):
    migrations = (
        *calls.MIGRATIONS,
        *breakers.MIGRATIONS,
        *local_only.MIGRATIONS,
        *errands.MIGRATIONS,
        *shaping.MIGRATIONS,
    )

    def __init__(self, basics: Basics) -> None:
        self._core = core = basics.core
        self._memories = basics.memory.memories
        store, clock, post = core.store, core.clock, core.inbox.post
        self.gate = Gate(store, clock, core.faults, Choice(core.home.config, core.settings))
        self._errands = errands.Errands(store)
        self.offers = Offers(
            store=store,
            clock=clock,
            gate=self.gate,
            errands=self._errands,
            decisions=core.decisions,
            notices=core.notices,
            post=post,
        )
        self.shaping = shaping.Shaping(
            store=store, clock=clock, gate=self.gate, post=post, wake=core.waker("shaping")
        )
        self._runner = Runner(
            store=store,
            clock=clock,
            faults=core.faults,
            errands=self._errands,
            gate=self.gate,
            post=post,
        )
        self._proposals = Proposals(self.offers, basics.goals.desk, core.replies)
        self._uses = self._plug_in(basics)

    def ask_llm(self, caller: str, prompt: Prompt) -> Result:
        """It blocks until the deadline at most, so it is for a worker or a request's thread."""
        return self.gate.generate_response(caller, prompt)

    def traces(self) -> Prompt:
        from orrin.functions.llm.traces import TraceExport

        return TraceExport(self.offers, self._memories, self._core.replies).gather()

    def is_available(self, caller: str) -> bool:
        return self.offers.is_available(caller)

    def is_local_only(self, origin: str) -> bool:
        return self.gate.local_only.covers(origin)

    def workers(self) -> Builders:
        return {"llm": lambda: self._runner, "shaping": lambda: self.shaping}

    def functions(self) -> Iterable[Function]:
        core = self._core
        rival = DoWithout(self._errands, self._memories, core.replies)
        deliver = Deliver(
            uses=self._uses,
            rival=rival,
            notices=core.notices,
            ledger=core.ledger,
            faults=core.faults,
        )
        return AskLlm(self.gate, self._errands, core.waker("llm")), rival, deliver, self._proposals

    def expiring(self) -> Iterable[Expiring]:
        return self.gate.calls, self.gate.breakers, self._errands

    def forget(self, forgotten: Forgotten) -> None:
        self.gate.calls.forget(forgotten)
        self._errands.forget(forgotten)

    def _on_change(self, change: Change) -> None:
        if change.moved_from:
            self.gate.local_only.follow(change.moved_from, change.path)

    def _plug_in(self, basics: Basics) -> dict[str, Use]:
        answers = Answers(self.offers, self._memories)
        summaries = Summaries(self.offers, self._memories)
        basics.folders.watches.listeners.append(self._on_change)
        basics.memory.refer_question = answers.refer
        basics.memory.refer_request = self._proposals.refer
        basics.cognition.notice_listeners.append(summaries.on_notice)
        step = summaries.step(basics.goals.research.write, MATERIAL)
        basics.goals.planner.add_llm_step(step, self.is_available)
        return {
            callers.ANSWER: answers,
            callers.GOAL: self._proposals,
            callers.BRIEF: summaries,
            callers.INCIDENT: summaries,
        }
