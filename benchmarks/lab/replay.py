"""Plays a recording to Orrin under a virtual clock, through the public interface only."""

import json
import math
import os
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.lab.recording import Change, Recording
from benchmarks.lab.scores import Told
from orrin import Orrin, Settings, VirtualClock
from orrin.values.host import Listener, Reading


class RecordedMachine:
    """An idle machine, whose ports are held as they were in the recording."""

    def __init__(self) -> None:
        self.listening: list[Listener] = []

    def read(self) -> Reading:
        return Reading(cpu=0.1, memory=0.3)

    def busiest(self, resource: str) -> str:
        return ""

    def listeners(self) -> list[Listener]:
        return self.listening

    def is_running(self, pid: int) -> bool:
        return any(each.pid == pid for each in self.listening)


def replay(recording: Recording, **settings: object) -> list[Told]:
    by_second = defaultdict(list)
    for change in recording.changes:
        by_second[math.ceil(change.time)].append(change)
    first, machine = min(by_second), RecordedMachine()
    clock = VirtualClock(datetime.fromtimestamp(recording.start + first, UTC))
    with tempfile.TemporaryDirectory() as temporary:
        logs = Path(temporary, "logs")
        logs.mkdir()
        # The servers were up before the watch began.
        for change in by_second.pop(first):
            apply(change, logs, machine, clock.time())
        chosen = Settings(embeddings=False, **settings)
        with Orrin(
            Path(temporary, "home"), clock=clock, seed=0, settings=chosen, probe=machine
        ) as agent:
            agent.watch(logs)
            for second in range(first, math.ceil(recording.length) + 1):
                for change in by_second[second]:
                    apply(change, logs, machine, clock.time())
                agent.run_for(timedelta(seconds=1))
            return told(agent, recording.start)


def apply(change: Change, logs: Path, machine: RecordedMachine, now: float) -> None:
    if change.kind == "ports":
        machine.listening = [Listener(*each) for each in json.loads(change.text)]
        return
    path = logs / change.file
    if change.kind == "rotated":
        path.touch()
        path.replace(f"{path}.1")
    with path.open("w" if change.kind == "text" else "a", encoding="utf-8") as file:
        file.write(change.text + "\n" * (change.kind == "line"))
    os.utime(path, (now, now))


def told(agent: Orrin, start: float) -> list[Told]:
    closed = {incident.id for incident in agent.incidents.all() if incident.closed}
    result: list[Told] = []
    for notice in sorted(agent.notices(), key=lambda notice: notice.id):
        if notice.held:
            continue
        incident = notice.incident
        opened = any(earlier.incident == incident for earlier in result)
        recovery = incident in closed and opened and notice.text.startswith("Over")
        result.append(Told(notice.time.timestamp() - start, notice.text, incident, recovery))
    return result
