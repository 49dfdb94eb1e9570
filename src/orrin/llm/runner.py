"""Takes tasks through the gate, each on a thread of its own, and posts what came of them."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace

from orrin.base.clock import Clock, VirtualClock
from orrin.base.errors import StoreError
from orrin.base.store import Store
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.faults import Faults
from orrin.llm.gate import Gate
from orrin.llm.results import LlmError, Problem, Result
from orrin.llm.tasks import Stage, Task, Tasks
from orrin.values import origins
from orrin.values.payloads import Row
from orrin.values.percepts import Duty, Percept, Post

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
    tasks: Tasks
    gate: Gate
    post: Post
    _running: dict[int, threading.Thread] = field(default_factory=dict)
    _stepped_by: threading.Thread | None = None

    def step(self) -> float:
        self._stepped_by = threading.current_thread()
        self._running = {id_: each for id_, each in self._running.items() if each.is_alive()}
        for task in self.tasks.at(Stage.ASKED, Stage.SENT):
            if task.stage is Stage.ASKED:
                self._start(task.id)
            elif task.id not in self._running:  # it may have been paid for, so it is not resent
                self._finish(task.id, LlmError(Problem.INTERRUPTED, "Orrin stopped meanwhile"))
        return UNTIL_WOKEN

    def close(self) -> None:
        """A one-shot command waits for the calls that it began. A stopping daemon does not."""
        if self._stepped_by is threading.current_thread():
            for thread in self._running.values():
                thread.join()

    def _start(self, id_: int) -> None:
        with self.store.transaction():
            task = self.tasks.get(id_)
            self.tasks.save(replace(task, stage=Stage.SENT))
        if isinstance(self.clock, VirtualClock):
            self._run(task)
            return
        self._running[id_] = threading.Thread(
            target=self._run, args=(task,), name="llm task", daemon=True
        )
        self._running[id_].start()

    def _run(self, task: Task) -> None:
        prompt = task.prompt()

        def is_current() -> bool:
            """Something in it may have been forgotten since it was read."""
            return self.tasks.get(task.id).prompt() == prompt

        with suppress(StoreError):  # the home was closed, and the next start finds the task
            with self.faults.boundary("llm task") as boundary:
                result = self.gate.generate_response(task.caller, prompt, is_current)
                self._finish(task.id, result)
            if boundary.error:
                self._finish(task.id, LlmError(Problem.INTERRUPTED, boundary.error))

    def _finish(self, id_: int, result: Result) -> None:
        with self.store.transaction():
            task = self.tasks.get(id_)
            if task.stage is not Stage.SENT:
                return
            if isinstance(result, LlmError):
                problem = result.problem
                task = replace(task, problem=problem, is_models_fault=problem.is_the_models)
            else:
                task = replace(task, output=result.text, model=result.model)
            self.tasks.save(replace(task, stage=Stage.RETURNED))
            self.post(
                Percept(
                    kind=RETURNED,
                    text=f"The LLM has {'replied' if result else 'given no reply'}",
                    origin=origins.ORRIN,
                    theme=RETURNED,
                    time=self.clock.time(),
                    intensity=UNREMARKABLE,
                    payload=Row(id_),
                    duty=Duty.PROMISE,
                )
            )
