"""How much of the machine training takes, so that it is not mistaken for another program's load."""

import os

import psutil

from orrin.base.clock import Clock
from orrin.base.processes import Child
from orrin.native.trainer import Trainer
from orrin.values.host import Footprint


class FootprintGauge:
    def __init__(self, trainer: Trainer, clock: Clock) -> None:
        self._trainer = trainer
        self._clock = clock
        self._child: Child | None = None
        self._cpu_seconds = 0.0
        self._read_at = clock.monotonic()

    def read(self) -> Footprint:
        """Like the machine's, its CPU load is the mean since the last reading."""
        before, self._read_at = self._read_at, self._clock.monotonic()
        if not (child := self._trainer.last_child):
            return Footprint()
        cpu_seconds, resident = child.usage()
        used = cpu_seconds - (self._cpu_seconds if child is self._child else 0.0)
        self._child, self._cpu_seconds = child, cpu_seconds
        available = (self._read_at - before) * (os.cpu_count() or 1)
        return Footprint(
            cpu=used / available if available > 0 else 0.0,
            memory=resident / psutil.virtual_memory().total if resident else 0.0,
        )
