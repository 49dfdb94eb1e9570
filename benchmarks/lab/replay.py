"""Plays a recording to Orrin under a virtual clock, through the public interface only."""

import math
import os
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.lab.recording import Change, Recording
from benchmarks.lab.scores import Told
from orrin import Orrin, Settings, VirtualClock


def replay(recording: Recording) -> list[Told]:
    by_second = defaultdict(list)
    for change in recording.changes:
        by_second[math.ceil(change.time)].append(change)
    first = min(by_second)
    clock = VirtualClock(datetime.fromtimestamp(recording.start + first, UTC))
    with tempfile.TemporaryDirectory() as temporary:
        logs = Path(temporary, "logs")
        logs.mkdir()
        # The servers were up before the watch began.
        for change in by_second.pop(first):
            apply(change, logs, clock.time())
        settings = Settings(embeddings=False)
        with Orrin(Path(temporary, "home"), clock=clock, seed=0, settings=settings) as agent:
            agent.watch(logs)
            for second in range(first, math.ceil(recording.length) + 1):
                for change in by_second[second]:
                    apply(change, logs, clock.time())
                agent.run_for(timedelta(seconds=1))
            return told(agent, recording.start)


def apply(change: Change, logs: Path, now: float) -> None:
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
