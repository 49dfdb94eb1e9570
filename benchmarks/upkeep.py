"""The start of light commands; and backups, restore and export of a large store."""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from statistics import median

import psutil

from benchmarks.daemon import ORRIN, Daemon
from benchmarks.scale import NOW, fill
from orrin import Orrin, Settings, VirtualClock


def start(home: Path, *arguments: object) -> subprocess.Popen[bytes]:
    environment = os.environ | {"ORRIN_DATA_HOME": str(home)}
    command = [ORRIN, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


def timed(home: Path, *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    began, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    assert start(home, *arguments).wait() == 0
    return time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def commands(folder: Path) -> None:
    with Daemon(home := folder / "small"):
        for command in ("--version", "--help", "status", "notices", "why", "goals", "say hello"):
            timed(home, "say", "hello")
            wall, cpu = zip(*(timed(home, *command.split()) for _ in range(9)), strict=True)
            print(f"{command}: {median(wall) * 1000:.0f} ms, {median(cpu) * 1000:.0f} ms of CPU")


def copies(folder: Path, size: int) -> None:
    home, backup = folder / "large", folder / "backup.zip"
    fill(str(home), size, synthetic=True)
    print(f"{size:,} memories: {(home / 'orrin.db').stat().st_size / 1e6:.0f} MB")
    for place, command in (
        (home, ("backup", backup)),
        (folder / "restored", ("restore", backup)),
        (home, ("export", folder / "export")),
    ):
        wall, cpu = timed(place, *command)
        print(f"{command[0]}: {wall:.1f} s, {cpu:.1f} s of CPU")
    print(f"the backup: {backup.stat().st_size / 1e6:.0f} MB")
    with Daemon(home) as daemon:
        daemon.call("say", text="What is in the attic?")
        copying, waits = start(home, "backup", folder / "live.zip"), []
        while copying.poll() is None:
            began = time.perf_counter()
            daemon.call("say", text="hello")
            waits.append((time.perf_counter() - began) * 1000)
            time.sleep(0.1)
        print(f"a reply during a backup: {median(waits):.0f} ms, {max(waits):.0f} ms at most")
    with Orrin(home, clock=VirtualClock(NOW), settings=Settings(embeddings=False)) as agent:
        for day in ("the first day, with its backup", "a quiet day"):
            before = psutil.Process().io_counters().write_chars
            agent.run_for(timedelta(days=1))
            print(f"{day}: {(psutil.Process().io_counters().write_chars - before) / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("commands", "copies"))
    parser.add_argument("--memories", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.part == "commands":
            commands(Path(scratch))
        else:
            copies(Path(scratch), options.memories)
