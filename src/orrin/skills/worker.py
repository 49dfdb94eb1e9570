"""The worker that does everything slow about skills, so that no cycle has to."""

from collections.abc import Callable, Sequence

from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.skills.sandbox import Sandbox

Task = Callable[[], float | None]
"""Does what is due, and may return the seconds until more is."""


class SkillWorker(Worker):
    def __init__(self, tasks: Sequence[Task], sandbox: Sandbox) -> None:
        self._tasks = tasks
        self._sandbox = sandbox

    def step(self) -> float:
        pauses = [task() for task in self._tasks]
        return min((each for each in pauses if each is not None), default=UNTIL_WOKEN)

    def close(self) -> None:
        self._sandbox.close()
