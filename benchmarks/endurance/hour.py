"""Memory, threads and descriptors of a daemon and its children under a steady, varied load."""

import argparse
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.daemon import Daemon
from benchmarks.endurance.material import Receiver, new_error, note, routine_lines, word

NOTES = 40
"""They are rewritten in turn, so that what Orrin is asked to keep stays nearly the same size."""

SAMPLE_EVERY = 30
WARM_UP = 1 / 6
ROOMS = ("overview", "now", "brain", "cognition", "learning", "archive/memories", "archive/goals")


class Household:
    """Each method is one thing that happens, and `habits` says every how many seconds."""

    def __init__(self, daemon: Daemon, folder: Path, receiver: Receiver) -> None:
        self._daemon, self._folder, self._random = daemon, folder, Random(0)
        self._things = [word(self._random) for _ in range(20)]
        self._rated = 0
        daemon.call("channels", url=receiver.url)
        examples = [[[name], name.upper()] for name in self._things[:4]]
        daemon.call("skills/shout/learn", examples=examples)

    def habits(self) -> dict[Callable[[], object], int]:
        return {
            self.log: 2,
            self.observe: 7,
            self.drop_streams: 11,
            self.look: 13,
            self.write_note: 17,
            self.ask: 19,
            self.tell: 29,
            self.call_skill: 31,
            self.remind: 59,
            self.rate: 61,
            self.fail: 89,
        }

    def log(self) -> None:
        self._append(routine_lines(self._random, 10))

    def fail(self) -> None:
        self._append(new_error(self._random, word(self._random)))

    def observe(self) -> None:
        lines = routine_lines(self._random, 3).splitlines()
        depth = self._random.gauss(50, 3)
        self._daemon.call("observe", source="queue", lines=lines, values={"depth": depth})

    def drop_streams(self) -> None:
        for route in ("thoughts", "cycles"):
            with self._daemon.open(route) as stream:
                stream.readline()

    def look(self) -> None:
        self._daemon.call(self._random.choice(ROOMS))

    def write_note(self) -> None:
        (self._folder / f"note-{self._random.randrange(NOTES)}.md").write_text(note(self._random))

    def tell(self) -> None:
        thing, place = self._random.choice(self._things), word(self._random)
        self._daemon.call("say", text=f"My {thing} is in the {place}")

    def ask(self) -> None:
        self._daemon.call("say", text=f"Where is my {self._random.choice(self._things)}?")

    def remind(self) -> None:
        self._daemon.call("say", text=f"Remind me in 1 minute to check the {word(self._random)}")

    def rate(self) -> None:
        for notice in self._daemon.call(f"notices?after={self._rated}"):
            self._rated, useful = notice["id"], self._random.random() < 0.8
            self._daemon.call(f"notices/{notice['id']}/rating", "PUT", useful=useful)

    def call_skill(self) -> None:
        self._daemon.call("skills/shout/run", rows=[[word(self._random)]])

    def _append(self, text: str) -> None:
        with (self._folder / "app.log").open("a") as log:
            log.write(text)


def sample(daemon: Daemon) -> dict[str, float]:
    return {
        "MiB": daemon.resident_mib(),
        "MiB of the daemon": daemon.process.memory_info().rss / 2**20,
        "threads": daemon.total(lambda process: process.num_threads()),
        "descriptors": daemon.total(lambda process: process.num_fds()),
        "processes": len(daemon.family()),
    }


def summarise(samples: dict[int, dict[str, float]], seconds: int) -> None:
    """A level is the median of five samples, since children and pooled threads come and go."""
    times = [each for each in samples if each >= WARM_UP * seconds]
    for name in samples[0]:
        values = [samples[each][name] for each in times]
        slope = statistics.linear_regression(times, values).slope * 3600
        first, last = statistics.median(values[:5]), statistics.median(values[-5:])
        print(f"{name}: {first:.1f} after warm-up, {last:.1f} at the end, {slope:+.1f} an hour")


def live(root: Path, seconds: int, speed: float) -> None:
    folder, receiver, random = root / "watched", Receiver(), Random(1)
    folder.mkdir()
    for number in range(NOTES):
        (folder / f"note-{number}.md").write_text(note(random))
    (folder / "app.log").write_text(routine_lines(random, 500))
    samples, done = {}, Counter[str]()
    with Daemon(root / "home", folder) as daemon:
        habits, started = Household(daemon, folder, receiver).habits(), time.monotonic()
        for second in range(seconds + 1):
            time.sleep(max(started + second / speed - time.monotonic(), 0))
            if second % SAMPLE_EVERY == 0:
                samples[second] = sample(daemon)
                print(
                    second, {name: round(n, 1) for name, n in samples[second].items()}, flush=True
                )
            for habit in (habit for habit, every in habits.items() if second % every == 0):
                habit()
                done[habit.__name__] += 1
        status = daemon.call("status")
    summarise(samples, seconds)
    print(f"done: {dict(done)}; delivered: {len(receiver.texts)}")
    print({name: status[name] for name in ("cycles", "memories", "notices", "waiting", "faults")})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--speed", type=float, default=1, help="do it all so many times as fast")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        live(Path(scratch), 60 * arguments.minutes, arguments.speed)
