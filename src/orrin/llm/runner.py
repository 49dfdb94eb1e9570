"""Takes errands through the gate, each on a thread of its own, and posts what came of them."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace

from orrin.clock import Clock, VirtualClock
from orrin.errors import StoreError
from orrin.faults import Faults
from orrin.llm.errands import Errand, Errands, Stage
from orrin.llm.gate import Gate
from orrin.llm.results import LlmError, Problem, Result
from orrin.store import Store
from orrin.values import origins
from orrin.values.percepts import Duty, Percept, Post
from orrin.worker import UNTIL_WOKEN, Worker

RETURNED = "llm.returned"
UNREMARKABLE = 0.3
"""An intensity too low for a percept to be reported or recalled for."""


@dataclass(kw_only=True)
class Runner(Worker):
    """A step only starts calls, so a provider that hangs holds up no other work.

    Under a virtual clock the step makes the call itself, so that a run repeats exactly.
    """

    store: Store
    clock: Clock
    faults: Faults
    errands: Errands
    gate: Gate
    post: Post
    _running: dict[int, threading.Thread] = field(default_factory=dict)
    _stepped_by: threading.Thread | None = None

    def step(self) -> float:
        self._stepped_by = threading.current_thread()
        self._running = {id_: each for id_, each in self._running.items() if each.is_alive()}
        for errand in self.errands.at(Stage.ASKED, Stage.SENT):
            if errand.stage is Stage.ASKED:
                self._start(errand.id)
            elif errand.id not in self._running:  # it may have been paid for, so it is not resent
                self._finish(errand.id, LlmError(Problem.INTERRUPTED, "Orrin stopped meanwhile"))
        return UNTIL_WOKEN

    def close(self) -> None:
        """A passing command waits for the calls that it began. A stopping daemon does not."""
        if self._stepped_by is threading.current_thread():
            for thread in self._running.values():
                thread.join()

    def _start(self, id_: int) -> None:
        with self.store.transaction():
            errand = self.errands.get(id_)
            self.errands.save(replace(errand, stage=Stage.SENT))
        if isinstance(self.clock, VirtualClock):
            self._run(errand)
            return
        self._running[id_] = threading.Thread(
            target=self._run, args=(errand,), name="llm errand", daemon=True
        )
        self._running[id_].start()

    def _run(self, errand: Errand) -> None:
        prompt = errand.prompt()

        def is_current() -> bool:
            """Something in it may have been forgotten since it was read."""
            return self.errands.get(errand.id).prompt() == prompt

        with suppress(StoreError):  # the home was closed, and the next start finds the errand
            with self.faults.boundary("llm errand") as boundary:
                result = self.gate.generate_response(errand.caller, prompt, is_current)
                self._finish(errand.id, result)
            if boundary.error:
                self._finish(errand.id, LlmError(Problem.INTERRUPTED, boundary.error))

    def _finish(self, id_: int, result: Result) -> None:
        with self.store.transaction():
            errand = self.errands.get(id_)
            if errand.stage is not Stage.SENT:
                return
            if isinstance(result, LlmError):
                problem = result.problem
                errand = replace(errand, problem=problem, is_models_fault=problem.is_the_models)
            else:
                errand = replace(errand, output=result.text, model=result.model)
            self.errands.save(replace(errand, stage=Stage.RETURNED))
            self.post(
                Percept(
                    kind=RETURNED,
                    text=f"The LLM has {'replied' if result else 'given no reply'}",
                    origin=origins.ORRIN,
                    theme=RETURNED,
                    time=self.clock.time(),
                    intensity=UNREMARKABLE,
                    entities=(f"errand {id_}",),
                    duty=Duty.PROMISE,
                )
            )
