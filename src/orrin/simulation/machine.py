"""The simulated machine: its loads, and the leaks and filling disks planted in it."""

from collections.abc import Sequence

from orrin.base.clock import MINUTE
from orrin.simulation.agenda import Process
from orrin.simulation.services import SimulatedService
from orrin.simulation.stage import Stage
from orrin.values.host import Disk, Listener, Reading

_DISK = 500 << 30
_USUALLY_FREE = 120 << 30


class SimulatedMachine:
    """It is the probe through which Orrin senses the host."""

    def __init__(self, stage: Stage, services: Sequence[SimulatedService]) -> None:
        self._stage = stage
        self.services = services
        self._usual = usual = stage.scenario.machine
        self._noise = stage.random("readings")
        self._job = 0.0
        self._leaked = 0.0
        self._free = _USUALLY_FREE
        for name, per_week, episode in (
            ("jobs", usual.heavy_jobs_per_week, self._heavy_job),
            ("leaks", usual.memory_leaks_per_week, self._leak),
            ("fills", usual.disk_fills_per_week, self._fill),
        ):
            stage.agenda.recur(per_week / 7, stage.random(name), episode)

    @property
    def is_loaded(self) -> bool:
        return bool(self._job or self._leaked)

    def read(self) -> Reading:
        cpu = self._usual.cpu * self._noise.uniform(0.5, 1.5) + self._job
        memory = self._usual.memory + self._noise.uniform(-0.01, 0.01) + self._leaked
        disks = (Disk("/data", self._free, _DISK),)
        return Reading(cpu=min(cpu, 1), memory=max(memory, 0), disks=disks)

    def busiest(self, resource: str) -> str:
        return "ffmpeg uses 190% of a core" if resource == "cpu" else "indexer uses 60% of memory"

    def listeners(self) -> list[Listener]:
        return [listener for service in self.services for listener in service.listeners()]

    def is_running(self, pid: int) -> bool:
        return any(each.pid == pid for each in self.listeners())

    def _heavy_job(self) -> Process:
        """The user's own work, which is no incident."""
        self._job = 0.8
        yield 25 * MINUTE
        self._job = 0.0

    def _leak(self) -> Process:
        def course() -> Process:
            for step in range(1, 41):
                self._leaked = (0.98 - self._usual.memory) * step / 40
                yield MINUTE
            yield 20 * MINUTE
            self._leaked = 0.0
            yield 15 * MINUTE

        marks = "Memory is nearly full", "short of memory"
        leak = self._stage.incident("leak", "memory", *marks, welcome=2, cause="indexer")
        return self._stage.play(leak, course())

    def _fill(self) -> Process:
        def course() -> Process:
            for _ in range(120):
                self._free -= _USUALLY_FREE // 200
                yield MINUTE
            self._free = _USUALLY_FREE

        return self._stage.play(self._stage.incident("filling", "disk", "Disk /data"), course())
