"""The order of events. A process is a generator that yields how long it waits before going on."""

import heapq
from collections.abc import Callable, Iterator
from itertools import count
from random import Random

Process = Iterator[float]


class Agenda:
    """Its time is the seconds for which the machine has been awake, since all stops with that."""

    def __init__(self, awake_each_day: float) -> None:
        self.now = 0.0
        self.awake_each_day = awake_each_day
        self._waiting: list[tuple[float, int, Process]] = []
        self._tickets = count()

    def start(self, process: Process, wait: float = 0.0) -> None:
        heapq.heappush(self._waiting, (self.now + wait, next(self._tickets), process))

    def recur(self, per_day: float, random: Random, episode: Callable[[], Process]) -> None:
        """Play episodes one after another, with random gaps."""

        def episodes() -> Process:
            while True:
                yield round(random.expovariate(per_day / self.awake_each_day))
                yield from episode()

        if per_day:
            self.start(episodes())

    def play(self, until: float, pass_time: Callable[[float], None]) -> None:
        while True:
            due = min(self._waiting[0][0] if self._waiting else until, until)
            if due > self.now:
                pass_time(due - self.now)
                self.now = due
            if due == until:
                return
            *_, process = heapq.heappop(self._waiting)
            if (wait := next(process, None)) is not None:
                self.start(process, wait)
