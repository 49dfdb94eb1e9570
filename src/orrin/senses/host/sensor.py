"""The supervisor's watch on the machine: floors, learned bands, disks and spare capacity."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from orrin.base.clock import HOUR, MINUTE, Clock
from orrin.base.store import Checkpoints, Store
from orrin.base.text.display import duration
from orrin.base.worker import Worker
from orrin.core.faults import Faults
from orrin.senses.host.disk_forecast import DiskForecast
from orrin.senses.host.floors import Breach, breaches
from orrin.senses.host.growth import in_bytes
from orrin.senses.host.loads import Loads, LoadsState
from orrin.senses.series.monitor import Monitor
from orrin.values import origins
from orrin.values.host import Disk, DiskProbe, Footprint, Probe, Reading
from orrin.values.percepts import Duty, Percept, Post, Urge
from orrin.values.regulation import HostState

READ_EVERY = 15.0
RECOVERED_AFTER = 10 * MINUTE
"""Heavy work resumes at once, but the user hears of a recovery only when it has lasted."""

SAVE_EVERY = HOUR

_QUIETLY = 0.3
"""Too little for any interruption. A heavy load is most often the user's own work."""

_Event = tuple[Percept, Callable[[], str] | None]
"""With the way to find what is behind it."""


@dataclass(slots=True)
class _State:
    breached: list[str] = field(default_factory=list)
    last_breached: dict[str, float] = field(default_factory=dict)
    """For each floor that the user was told of, until they are told of its recovery."""
    loads: LoadsState = field(default_factory=LoadsState)
    forecasts: dict[str, DiskForecast] = field(default_factory=dict)


class HostSensor(Worker):
    """An alert or a forecast is meant to interrupt, so it is investigated before it is posted."""

    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        faults: Faults,
        home: Path,
        probe: Probe,
        footprint: Callable[[], Footprint],
        learner: Monitor,
        post: Post,
        publish: Callable[[HostState], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._home = home
        self._probe = probe
        self._footprint = footprint
        self._learner = learner
        self._post = post
        self._publish = publish
        self._checkpoints = Checkpoints(store)
        self._state = self._checkpoints.restore("host", _State)
        self._loads = Loads(self._state.loads, learner)
        self._saved = clock.monotonic()

    def step(self) -> float:
        reading, own = self._probe.read(), self._footprint()
        breached = list(breaches(reading, self._state.breached))
        self._state.breached = [breach.name for breach in breached]
        loads = self._loads.see(_without(reading, own), self._clock.time())
        worst = max(loads, key=lambda load: load.excess)
        capacity = (1 - max(reading.cpu - 0.5, 0)) * (1.0 if reading.battery is None else 0.5)
        paused = "; ".join(each.text for each in breached if each.holds_up(reading, self._home))
        shares = {"cpu": reading.cpu, "memory": reading.memory, "swap": reading.swap}
        summary = worst.text if worst.excess else ""
        on_battery = reading.battery is not None
        self._publish(
            HostState(worst.excess, summary, capacity, paused, shares, on_battery, own.cpu)
        )

        events = [*self._check_floors(breached), *self._check_disks(reading)]
        percepts = [self._with_evidence(*event) for event in events]
        for load in loads:
            if load.is_news and load.name not in self._state.last_breached:
                unusual = self._percept("host.unusual", load.name, load.text, _QUIETLY)
                percepts.append(replace(unusual, surprise=load.excess, urge=Urge.EXAMINE))
        if percepts or self._clock.monotonic() - self._saved >= SAVE_EVERY:
            with self._store.transaction():
                for percept in percepts:
                    self._post(percept)
                self.close()
        return READ_EVERY

    def close(self) -> None:
        self._checkpoints.save()
        self._learner.save(origins.HOST)
        self._saved = self._clock.monotonic()

    def _check_floors(self, breached: list[Breach]) -> Iterator[_Event]:
        last_breached, now = self._state.last_breached, self._clock.time()
        for breach in breached:
            if breach.name not in last_breached:
                alert = self._percept("host.floor", breach.name, breach.text, 1.0)
                yield replace(alert, duty=Duty.ALERT), self._culprit(breach)
            last_breached[breach.name] = now
        for name in [n for n, then in last_breached.items() if now - then >= RECOVERED_AFTER]:
            del last_breached[name]
            over = self._percept("host.recovered", name, f"No longer short of {name}", _QUIETLY)
            # Whoever plugged the machine in knows that already.
            yield over if name == "battery" else replace(over, intensity=0.6, duty=Duty.ALERT), None

    def _check_disks(self, reading: Reading) -> Iterator[_Event]:
        known = self._state.forecasts
        self._state.forecasts = {
            d.mount: known.get(d.mount) or DiskForecast() for d in reading.disks
        }
        for disk in reading.disks:
            climb = self._state.forecasts[disk.mount].see(disk.free, self._clock.time())
            if climb and (name := f"disk {disk.mount}") not in self._state.last_breached:
                text = (
                    f"Disk {disk.mount} will be full in about {duration(climb.left)} at this rate: "
                    f"it has steadily lost {in_bytes(climb.lost)} in {duration(climb.span)}, "
                    f"and {in_bytes(disk.free)} is free"
                )
                forecast = replace(self._percept("host.forecast", name, text, 0.8), surprise=0.5)
                yield forecast, self._growth(disk, climb.lost, climb.span)

    def _culprit(self, breach: Breach) -> Callable[[], str] | None:
        if breach.disk:
            return self._growth(breach.disk, breach.disk.free, HOUR)
        return partial(self._probe.busiest, "memory") if breach.name == "memory" else None

    def _growth(self, disk: Disk, lost: float, span: float) -> Callable[[], str] | None:
        if isinstance(self._probe, DiskProbe):
            return partial(self._probe.growing, disk.mount, lost, span)
        return None

    def _with_evidence(self, percept: Percept, look: Callable[[], str] | None) -> Percept:
        with self._faults.boundary("host investigation"):
            if look and (found := look()):
                return replace(percept, text=f"{percept.text}\n{found}")
        return percept

    def _percept(self, kind: str, name: str, text: str, intensity: float) -> Percept:
        return Percept(
            kind=kind,
            text=text,
            gist=name,
            origin=origins.HOST,
            theme=f"{kind}:{name}",
            time=self._clock.time(),
            intensity=intensity,
            entities=(name,),
        )


def _without(reading: Reading, own: Footprint) -> Reading:
    """Orrin's own training is neither news nor a part of what is usual."""
    cpu, memory = max(reading.cpu - own.cpu, 0.0), max(reading.memory - own.memory, 0.0)
    return replace(reading, cpu=cpu, memory=memory)
