"""Reads the plug-ins' sensors, each when it is due."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from orrin.base.errors import InputError
from orrin.base.store import Checkpoints
from orrin.core.context import Core
from orrin.plugin_host._messages import Sensed
from orrin.plugin_host.plugin import Plugin
from orrin.senses.feeds.intake import Intake
from orrin.values.feeds import Batch


@dataclass(slots=True)
class _LastRead:
    events: dict[str, list[str]] = field(default_factory=dict)
    """By sensor, the themes of the events that its last read gave."""


class Sensing:
    def __init__(self, core: Core, intake: Intake) -> None:
        self._core = core
        self._intake = intake
        self._due: dict[tuple[str, str], float] = {}

    def step(self, plugins: Sequence[Plugin]) -> float:
        """Read at most one, and return the seconds until the next is due."""
        sensors = [(p, name) for p in plugins if p.is_active for name in p.manifest.sensors]
        if not sensors:
            return inf
        plugin, name = min(sensors, key=lambda each: self._due.get((each[0].name, each[1]), -inf))
        clock = self._core.clock
        if (wait := self._due.get((plugin.name, name), -inf) - clock.monotonic()) > 0:
            return wait
        if sensed := plugin.call(Sensed, "read", name):
            try:
                self._take(plugin, name, sensed)
            except InputError as error:
                plugin.count_failure(name, "read", str(error))
            else:
                plugin.count_success(name, "read")
        self._due[plugin.name, name] = clock.monotonic() + plugin.manifest.sensors[name]
        return 0.0

    def _take(self, plugin: Plugin, name: str, sensed: Sensed) -> None:
        if sensed.lines or sensed.values:
            batch = Batch(source=plugin.name, lines=sensed.lines, values=sensed.values)
            self._intake.take(batch)
        percepts = {each.theme: each for each in map(plugin.percept, sensed.events)}
        checkpoints, sensor = Checkpoints(self._core.store), f"{plugin.name}.{name}"
        with self._core.store.transaction():
            last_read = checkpoints.restore("plug-in events", _LastRead).events
            known, last_read[sensor] = set(last_read.get(sensor, ())), list(percepts)
            checkpoints.save()
            for theme, percept in percepts.items():
                if theme not in known:
                    self._core.inbox.post(percept)
