"""What the processes of one run share: the time, the files and the record."""

import os
from pathlib import Path
from random import Random

from orrin.base.clock import HOUR, VirtualClock
from orrin.simulation.agenda import Agenda, Process
from orrin.simulation.record import Incident, Record
from orrin.simulation.scenario import Scenario


class Stage:
    def __init__(self, scenario: Scenario, folder: Path, seed: int) -> None:
        wakes, sleeps = scenario.machine.awake
        self.scenario = scenario
        self.folder = folder
        self.seed = seed
        self.clock = VirtualClock(scenario.beginning)
        self.agenda = Agenda((sleeps - wakes) * HOUR)
        self.record = Record()
        self.changed: set[Path] = set()
        """The files written since Orrin was last told, as a system's file events would."""
        self._references = 10_000
        for name in ("notes", "logs", "tables", "config"):
            (folder / name).mkdir(parents=True)

    @property
    def day(self) -> int:
        """Counted from 1."""
        return int(self.agenda.now // self.agenda.awake_each_day) + 1

    def random(self, purpose: str) -> Random:
        """A stream for each purpose, so that the world is the same whatever Orrin does in it."""
        return Random(f"{self.seed} {purpose}")

    def reference(self) -> str:
        """A number that nothing else in this run has, by which a notice can be traced."""
        self._references += 7
        return f"#{self._references}"

    def write(self, name: str, text: str, *, append: bool = False) -> None:
        path = self.folder / name
        with path.open("a" if append else "w", encoding="utf-8") as file:
            file.write(text)
        os.utime(path, (self.clock.time(), self.clock.time()))
        self.changed.add(path)

    def incident(
        self,
        kind: str,
        subject: str,
        *marks: str,
        wanted: bool = True,
        welcome: int = 1,
        cause: str = "",
        innocent: str = "",
    ) -> Incident:
        """Record that one begins now."""
        incident = Incident(
            kind=kind,
            subject=subject,
            day=self.day,
            began=self.clock.time(),
            marks=marks,
            wanted=wanted,
            welcome=welcome,
            cause=cause,
            innocent=innocent,
        )
        self.record.incidents.append(incident)
        return incident

    def play(self, incident: Incident, course: Process) -> Process:
        yield from course
        incident.ended = self.clock.time()
