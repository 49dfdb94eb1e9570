"""What the sensors of numbers need of the world model, which the runtime hands them."""

from typing import Protocol

from orrin.values.percepts import Percept


class Learner(Protocol):
    """See `orrin.world.series.monitor.Monitor`."""

    def see(
        self, origin: str, name: str, value: float, time: float, *, quietly: bool = False
    ) -> None: ...

    def usual(self, origin: str, name: str, time: float) -> tuple[float, float] | None: ...

    def take_percepts(self) -> list[Percept]: ...

    def save(self, origin: str) -> None: ...

    def unload(self, origin: str) -> None: ...


class Learned(Protocol):
    """What is saved of the series of each source."""

    def move(self, origin: str, to: str) -> None: ...

    def drop(self, origin: str) -> None: ...
