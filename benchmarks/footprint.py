"""What Orrin costs to leave running, and how quickly it starts, notices and stops."""

import argparse
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_lowercase

import psutil

from benchmarks.daemon import Daemon, seconds_until
from orrin import Orrin, VirtualClock
from orrin.senses.host.probe import SystemProbe

RANDOM = Random(0)
START = datetime(2027, 3, 1, tzinfo=UTC)


def words(number: int) -> str:
    return " ".join("".join(RANDOM.choices(ascii_lowercase[6:], k=3)) for _ in range(number))


def furnish(folder: Path) -> tuple[Path, Path]:
    notes, log = folder / "notes", folder / "app.log"
    notes.mkdir(parents=True)
    for number in range(200):
        (notes / f"{number}.md").write_text(words(150))
    log.write_text("INFO request 1 served\n" * 10_000)
    return notes, log


def append(log: Path, line: str) -> None:
    with log.open("a") as file:
        file.write(line + "\n")


def simulated(folder: Path) -> None:
    notes, log = furnish(folder)
    with Orrin(folder / "home", clock=VirtualClock(START), seed=0) as agent:
        agent.watch(notes)
        agent.watch(log)
        agent.settle()
        beats: list[float] = []
        with agent.listening(lambda: beats.append(time.process_time())):
            for hour in range(24):
                append(log, f"ERROR {words(5)}")
                (notes / f"{hour}.md").write_text(words(150))
                agent.say(f"The {words(2)} is in box {hour}")
                agent.run_for(timedelta(hours=1))
        cycles = [after - before for before, after in pairwise(beats)]
        print(f"CPU per cycle over a working day: median {median(cycles) * 1e3:.2f} ms")
        replies = []
        for _ in range(200):
            started = time.process_time()
            agent.say(f"Where is the {words(2)}?")
            replies.append(time.process_time() - started)
        print(f"CPU to take in and answer a question: median {median(replies) * 1e3:.2f} ms")


def quiet_day(folder: Path) -> None:
    """The real machine is sensed, so that what is learned about it is written too."""
    notes, log = furnish(folder)
    with Orrin(folder / "home", clock=VirtualClock(START), seed=0, probe=SystemProbe()) as agent:
        agent.watch(notes)
        agent.watch(log)
        agent.run_for(timedelta(hours=1))
        before, written = agent.status(), psutil.Process().io_counters().write_chars
        agent.run_for(timedelta(days=1))
        after, written = agent.status(), psutil.Process().io_counters().write_chars - written
    share = (after.ignitions - before.ignitions) / (after.cycles - before.cycles)
    print(f"A quiet day: {share:.1%} of cycles ignite, {after.notices} notices, ", end="")
    print(f"{written / 1e6:.1f} MB written")


def live(folder: Path, idle_seconds: float) -> None:
    notes, log = furnish(folder)
    starts, stops = [], []
    for run in range(5):
        with Daemon(folder / f"home-{run}", notes, log) as daemon:
            starts.append(daemon.start_seconds)
        stops.append(daemon.stop_seconds)
    print(f"Start to first cycle: median {median(starts):.2f} s; stop: at most {max(stops):.2f} s")
    with Daemon(folder / "home", notes, log) as daemon:
        time.sleep(30)
        cpu = sum(daemon.process.cpu_times()[:4])
        time.sleep(idle_seconds)
        cpu = sum(daemon.process.cpu_times()[:4]) - cpu
        print(f"Idle: {cpu / idle_seconds:.2%} of a core, {daemon.resident_mib():.0f} MiB resident")
        delays = []
        for told in range(5):
            append(log, f"ERROR {words(5)}")
            delays.append(seconds_until(lambda told=told: len(daemon.call("notices")) > told))
            time.sleep(1)
        print(f"New error to notice: at most {max(delays):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle-seconds", type=float, default=120)
    idle_seconds = parser.parse_args().idle_seconds
    with tempfile.TemporaryDirectory() as folder:
        simulated(Path(folder, "simulated"))
        quiet_day(Path(folder, "quiet"))
        live(Path(folder, "live"), idle_seconds)


if __name__ == "__main__":
    main()
