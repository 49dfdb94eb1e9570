"""The gate to an LLM, and what is done through it."""

from collections.abc import Iterable

from orrin.llm import breakers, calls, local_only
from orrin.llm.choice import Choice
from orrin.llm.gate import Gate
from orrin.llm.results import Prompt, Result
from orrin.loop.maintain import Expiring
from orrin.runtime.parts import Part
from orrin.runtime.parts.basics import Basics
from orrin.text.forgotten import Forgotten


class LlmPart(Part):
    migrations = (*calls.MIGRATIONS, *breakers.MIGRATIONS, *local_only.MIGRATIONS)

    def __init__(self, basics: Basics) -> None:
        core = basics.core
        choice = Choice(core.home.config, core.settings)
        self.gate = Gate(core.store, core.clock, core.faults, choice)

    def ask_llm(self, caller: str, prompt: Prompt) -> Result:
        """It blocks until the deadline at most, so it is for a worker or a request's thread."""
        return self.gate.generate_response(caller, prompt)

    def is_available(self, caller: str) -> bool:
        return self.gate.obstacle(caller) is None

    def is_local_only(self, origin: str) -> bool:
        return self.gate.local_only.covers(origin)

    def expiring(self) -> Iterable[Expiring]:
        return self.gate.calls, self.gate.breakers

    def forget(self, forgotten: Forgotten) -> None:
        self.gate.calls.forget(forgotten)
