"""How long replies take while something else is going on."""

import statistics
import threading
import time
from collections import defaultdict
from itertools import count

from benchmarks.daemon import Daemon

_EVERY = 0.2


class Talker(threading.Thread):
    """It tells and asks in turn. Each reply is put down to the `phase` in which it was asked."""

    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon=True)
        self.phase = "before"
        self._orrin = daemon
        self._seconds: dict[str, list[float]] = defaultdict(list)
        self._mebibytes: dict[str, float] = defaultdict(float)
        self._over = threading.Event()

    def __enter__(self) -> "Talker":
        for text in ("My bike is red", "What colour is my bike?"):  # the model loads at the first
            self._orrin.call("say", text=text)
        self.start()
        time.sleep(3)
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self.join()
        for phase, seconds in self._seconds.items():
            ranked = sorted(1000 * each for each in seconds)
            print(
                f"{phase}: {len(ranked)} replies, median {statistics.median(ranked):.0f} ms,"
                f" p95 {ranked[int(0.95 * len(ranked))]:.0f}, slowest {ranked[-1]:.0f};"
                f" at most {self._mebibytes[phase]:.0f} MiB"
            )

    def run(self) -> None:
        for number in count():
            if self._over.wait(_EVERY):
                return
            text = f"Where is crate {number - 1}?" if number % 2 else f"Crate {number} is upstairs"
            phase, began = self.phase, time.perf_counter()
            self._orrin.call("say", text=text)
            self._seconds[phase].append(time.perf_counter() - began)
            if number % 5 == 0:
                self._mebibytes[phase] = max(self._mebibytes[phase], self._orrin.resident_mib())
