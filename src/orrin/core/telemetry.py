"""What the loop shows of itself to other threads."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from orrin.values.insight import Use
from orrin.values.regulation import HostState, Levels


@dataclass(slots=True)
class Tally:
    """The loop's counts and times, across restarts."""

    cycles: int = 0
    ignitions: int = 0
    closed_seconds: float = 0.0
    last_cycle: float = 0.0
    pause: float = 0.0
    quiet_for: float = 0.0
    since_retention: float = 0.0
    reactive_cpu: float = 0.0
    deliberate_cpu: float = 0.0
    triggers: Mapping[str, int] = field(default_factory=dict)
    uses: Mapping[str, Use] = field(default_factory=dict)
    """Both are replaced and never changed, since a heartbeat's copy shares them."""


@dataclass(frozen=True, slots=True)
class Heartbeat:
    tally: Tally
    """A copy."""
    levels: Levels
    focus: str = ""


class Telemetry:
    """Only the latest is kept, so a slow listener costs the loop neither time nor memory."""

    def __init__(self) -> None:
        self.host = HostState()
        self.heartbeat = Heartbeat(Tally(), Levels({}, {}, {}))
        self._listeners: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    def publish_host(self, host: HostState) -> None:
        self.host = host

    def beat(self, heartbeat: Heartbeat) -> None:
        self.heartbeat = heartbeat
        with self._lock:
            for listener in self._listeners:
                listener()

    def listen(self, listener: Callable[[], None]) -> None:
        with self._lock:
            self._listeners.append(listener)

    @contextmanager
    def listening(self, listener: Callable[[], None]) -> Iterator[None]:
        """Call `listener` after each cycle is committed. It must only set a flag."""
        self.listen(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)
