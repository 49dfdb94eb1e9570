"""The throw-away Orrin that a file is played to, and what a feed may ask of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import Protocol

from orrin.runtime.engine import Engine
from orrin.runtime.stepping import SteppingDriver


@dataclass(frozen=True, slots=True)
class Told:
    """A notice. `line` is the last line of the file that had been read when it was raised."""

    line: int
    time: datetime
    text: str
    incident: int | None = None


@dataclass(frozen=True, slots=True)
class Traced:
    """The pattern that a line of a log was given when it was read."""

    line: int
    pattern: int | str


class Audience(Protocol):
    def told(self, notice: Told) -> None: ...

    def traced(self, record: Traced) -> None: ...

    def progressed(self, line: int, share: float) -> None:
        """Called for every record, so it must be quick."""


class Feed(Protocol):
    def play(self, stage: "Stage") -> Iterator[float]:
        """Play the whole file, or raise `InputError`. For each record, in the file's order:

        1. yield its time, so that other files can catch up, and `stage.advance(time)`;
        2. hand it to the code that a live sensor uses, which posts to `stage.core.inbox`;
        3. `stage.trace(line, pattern)` for each of its lines, if it is from a log;
        4. `stage.reached(line, share)`, with its last line.

        To perceive a silence, advance to the moment it is due, post, and call `stage.settle()`.
        """


class Stage:
    def __init__(self, engine: Engine, audience: Audience) -> None:
        self.core = engine.core
        assert isinstance(engine.driver, SteppingDriver)
        self._driver = engine.driver
        self._audience = audience
        self._wakes = [self.core.wake_events[worker] for worker in ("loop", "incidents")]
        self._started = False
        self._due = -inf
        self._line = 0
        self._last_notice = 0

    def advance(self, time: float) -> None:
        """Run until `time`. The first call sets the clock; after that it never goes back.

        Until the loop or an incident is due the clock merely moves, so a quiet row is cheap.
        """
        clock = self.core.clock
        ahead = time - clock.time()
        if not self._started or (ahead > 0 and time < self._due):
            self._started = True
            clock.sleep(ahead)
        elif ahead > 0:
            self._run(ahead)

    def reached(self, line: int, share: float) -> None:
        """The file is read up to `line`, counted from 1, which is `share` of the way through."""
        self._line = line
        if self._wakes[0].is_set() or self._wakes[1].is_set():
            self.settle()
        self._audience.progressed(line, share)

    def trace(self, line: int, pattern: int | str) -> None:
        self._audience.traced(Traced(line, pattern))

    def settle(self) -> None:
        """Let the loop deal with what has been posted."""
        self._run(0.0)

    def _run(self, seconds: float) -> None:
        core = self.core
        cycles = core.telemetry.heartbeat.tally.cycles
        self._driver.carry_on(seconds)
        tally = core.telemetry.heartbeat.tally
        incidents = core.clock.time() + self._driver.sleep_left("incidents")
        self._due = min(tally.last_cycle + tally.pause, incidents)
        if tally.cycles > cycles:
            for notice in core.notices.all(after=self._last_notice):
                self._last_notice = notice.id
                self._audience.told(Told(self._line, notice.time, notice.text, notice.incident))
