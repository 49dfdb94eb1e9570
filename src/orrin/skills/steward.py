"""The worker that does everything slow about skills, so that no cycle has to."""

from collections.abc import Callable, Sequence

from orrin.skills.sandbox import Sandbox
from orrin.worker import UNTIL_WOKEN, Worker

Chore = Callable[[], float | None]
"""Does what is due, and may return the seconds until more is."""


class Steward(Worker):
    def __init__(self, chores: Sequence[Chore], sandbox: Sandbox) -> None:
        self._chores = chores
        self._sandbox = sandbox

    def step(self) -> float:
        pauses = [chore() for chore in self._chores]
        return min((each for each in pauses if each is not None), default=UNTIL_WOKEN)

    def close(self) -> None:
        self._sandbox.close()
