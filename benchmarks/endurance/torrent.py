"""A watched log that grows very fast, with a new error in it every few seconds."""

import argparse
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.daemon import Daemon
from benchmarks.endurance.material import new_error, routine_lines, word
from benchmarks.endurance.replies import Talker

WRITES_A_SECOND = 20
ERROR_EVERY = 10
LONGEST_WAIT = 120


class Errors:
    """How long after it was written each one was told is how far behind Orrin is."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self._random = daemon, Random(1)
        self.untold: dict[str, float] = {}
        self.delays: list[float] = []

    def next_line(self) -> str:
        self.untold[name := word(self._random)] = time.monotonic()
        return new_error(self._random, name)

    def look(self) -> None:
        told = str(self._daemon.call("notices")) if self.untold else ""
        for name in [name for name in self.untold if name in told]:
            self.delays.append(round(time.monotonic() - self.untold.pop(name), 1))


def pour(root: Path, rate: int, seconds: int) -> None:
    log, random = root / "app.log", Random(0)
    log.write_text(routine_lines(random, 1000))
    # Made beforehand, or the writer would take a core of its own.
    blocks = [routine_lines(random, rate // WRITES_A_SECOND) for _ in range(100)]
    with Daemon(root / "home", log) as daemon, Talker(daemon) as talker, log.open("a") as file:
        errors, talker.phase = Errors(daemon), "in the torrent"
        began, used = time.monotonic(), sum(daemon.process.cpu_times()[:2])
        for write in range(1, seconds * WRITES_A_SECOND + 1):
            time.sleep(max(began + write / WRITES_A_SECOND - time.monotonic(), 0))
            has_error = write % (ERROR_EVERY * WRITES_A_SECOND) == 0
            file.write(random.choice(blocks) + (errors.next_line() if has_error else ""))
            file.flush()
            if write % 5 == 0:
                errors.look()
        took = time.monotonic() - began
        while errors.untold and time.monotonic() < began + took + LONGEST_WAIT:
            time.sleep(0.25)
            errors.look()
        used = sum(daemon.process.cpu_times()[:2]) - used
        print(f"{rate * seconds / took:,.0f} lines a second for {took:.0f} s")
        print(f"errors told after {errors.delays} s; never told: {len(errors.untold)}")
        print(f"{1e6 * used / (rate * seconds):.1f} µs of CPU a line, replies included")
        print("faults:", daemon.call("status")["faults"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=int, default=50_000, help="lines a second")
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pour(Path(scratch), arguments.rate, arguments.seconds)
