"""The Executive: gives each goal that is due its turn."""

from collections.abc import Callable, Mapping
from math import inf

from orrin.base.clock import Clock
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.goals.clock_changes import ClockChanges
from orrin.goals.repository import GoalRepository, Lane
from orrin.goals.runner import GoalRunner

TICK = 7.0
TURNS = {Lane.USER: 20, Lane.OWN: 2}
"""In each tick. Prompt goals are not counted, and go between any two other turns."""

_PROMPT_BATCH = 50


class Executive(Worker):
    def __init__(
        self,
        repository: GoalRepository,
        runner: GoalRunner,
        clock: Clock,
        *,
        clock_changes: ClockChanges,
        versions: Mapping[str, Callable[[], object]],
        is_paused: Callable[[], bool],
    ) -> None:
        """`versions` tells, for each event that goals wait for, a value that changes with it."""
        self._repository = repository
        self._runner = runner
        self._clock = clock
        self._clock_changes = clock_changes
        self._versions = versions
        self._is_paused = is_paused
        self._seen: dict[str, object] = {}
        self._tick_began = -inf
        self._turns = dict(TURNS)

    def step(self) -> float:
        now = self._clock.time()
        if not 0 <= now - self._tick_began < TICK:
            self._tick_began, self._turns = now, dict(TURNS)
        self._clock_changes.follow()
        self._signal_changes()
        for goal in self._repository.due(Lane.PROMPT, now, _PROMPT_BATCH):
            self._runner.take_turn(goal)
        for lane, left in self._turns.items():
            if left and not self._is_paused() and (due := self._repository.due(lane, now, 1)):
                self._turns[lane] -= 1
                self._runner.take_turn(due[0])
                break
        return self._pause()

    def _signal_changes(self) -> None:
        for event, version in self._versions.items():
            if self._repository.is_awaited(event) and (current := version()) != self._seen.get(
                event
            ):
                self._seen[event] = current
                self._repository.signal(event)

    def _pause(self) -> float:
        times = []
        for lane in Lane:
            if (due := self._repository.next_due(lane)) is not None:
                must_wait = lane in TURNS and (not self._turns[lane] or self._is_paused())
                times.append(max(due, self._tick_began + TICK) if must_wait else due)
        if not (times or any(map(self._repository.is_awaited, self._versions))):
            return UNTIL_WOKEN
        return min(max(min(times, default=inf) - self._clock.time(), 0.0), self._clock.longest_nap)
