"""The supervisor's watch on the machine: floors, learned bands and spare capacity."""

from collections.abc import Callable
from dataclasses import dataclass, field

from orrin.clock import MINUTE, Clock
from orrin.perception.host.band import Band
from orrin.perception.host.floors import breaches
from orrin.perception.host.probe import Probe, Reading
from orrin.store import Checkpoints, Store
from orrin.values import origins
from orrin.values.percepts import Duty, Percept, Post, Urge
from orrin.values.regulation import HostState
from orrin.worker import Worker

READ_EVERY = 15.0
SUSTAINED = 2 * MINUTE
"""A load is perceived as unusual once it has been outside its band for this long."""

_NAMES = {"cpu": "CPU load", "memory": "Memory use", "swap": "Swap use"}


@dataclass(slots=True)
class _State:
    bands: dict[str, Band] = field(default_factory=dict)
    breached: list[str] = field(default_factory=list)
    unusual_since: dict[str, float] = field(default_factory=dict)
    told: set[str] = field(default_factory=set)


class HostSensor(Worker):
    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        probe: Probe,
        post: Post,
        publish: Callable[[HostState], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._probe = probe
        self._post = post
        self._publish = publish
        self._checkpoints = Checkpoints(store)
        self._state = self._checkpoints.restore("host", _State)

    def step(self) -> float:
        reading = self._probe.read()
        with self._store.transaction():
            paused = self._check_floors(reading)
            deviation, summary = max(self._check_band(n, getattr(reading, n)) for n in _NAMES)
            self._checkpoints.save()
        capacity = (1 - max(reading.cpu - 0.5, 0)) * (1.0 if reading.battery is None else 0.5)
        self._publish(HostState(deviation, summary if deviation else "", capacity, paused))
        return READ_EVERY

    def _check_floors(self, reading: Reading) -> str:
        before = self._state.breached
        current = list(breaches(reading, before))
        self._state.breached = [breach.name for breach in current]
        for breach in current:
            if breach.name not in before:
                self._tell("host.floor", breach.name, breach.text, 1.0, duty=Duty.ALERT)
        for name in before:
            if name not in self._state.breached:
                self._tell("host.recovered", name, f"No longer short of {name}", 0.4)
        return "; ".join(breach.text for breach in current)

    def _check_band(self, name: str, value: float) -> tuple[float, str]:
        state, now = self._state, self._clock.time()
        band = state.bands.setdefault(name, Band())
        excess = band.excess(value)
        text = f"{_NAMES[name]} is {value:.0%}, where {band.mean:.0%} is usual"
        band.learn(value)
        if not excess:
            state.unusual_since.pop(name, None)
            state.told.discard(name)
        elif (
            now - state.unusual_since.setdefault(name, now) >= SUSTAINED and name not in state.told
        ):
            state.told.add(name)
            self._tell("host.unusual", name, text, 0.45, surprise=excess, urge=Urge.EXAMINE)
        return excess, text

    def _tell(
        self,
        kind: str,
        name: str,
        text: str,
        intensity: float,
        *,
        surprise: float = 0.0,
        duty: Duty | None = None,
        urge: Urge | None = None,
    ) -> None:
        self._post(
            Percept(
                kind=kind,
                text=text,
                origin=origins.HOST,
                theme=f"{kind}:{name}",
                time=self._clock.time(),
                intensity=intensity,
                surprise=surprise,
                entities=(name,),
                duty=duty,
                urge=urge,
            )
        )
