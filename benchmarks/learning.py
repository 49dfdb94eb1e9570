"""What Orrin learns from a log: from a simulated user's ratings, and from planted rules."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.logs import replay
from orrin import Orrin, Settings, VirtualClock

START = datetime(2026, 3, 1, tzinfo=UTC)

# A kind is one subject that fails in many ways. All kinds share the ways, the log and its header.
SUBJECTS = (
    "thumbnail cache", "metrics exporter", "avatar resize", "sitemap crawler", "payment gateway",
    "database replica", "backup volume", "login service", "mail relay", "order queue",
    "session cache", "payment ledger",
)  # fmt: skip
FAILURES = (
    "connection refused", "connection reset by peer", "timed out after 30 s", "ran out of memory",
    "returned an invalid response", "permission denied", "is not responding", "lost its lock",
    "crashed with signal 11", "checksum mismatch", "exceeded its quota", "could not be started",
)  # fmt: skip


def rating_user(folder: Path, seed: int, *, praises: bool) -> tuple[list[int], int, int]:
    """The ratings that each unwanted kind took, and the wanted errors told and written."""
    random, log, clock = Random(seed), folder / "app.log", VirtualClock(START)
    unwanted = random.sample(SUBJECTS, 4)
    errors = [(subject, failure) for subject in SUBJECTS for failure in FAILURES]
    random.shuffle(errors)
    told: Counter[str] = Counter()
    log.touch()
    # Long idle pauses only spare the benchmark empty cycles.
    with Orrin(folder / "home", clock=clock, seed=seed, settings=Settings(idle_sleep=600)) as agent:
        agent.watch(log)
        last = 0
        for subject, failure in errors:
            with log.open("a") as file:
                file.write(f"{clock.now():%b %d %T} web shop[7]: ERROR {subject} {failure}\n")
            agent.run_for(timedelta(minutes=random.uniform(2, 30)))
            for notice in agent.notices(after=last):
                last = notice.id
                told[subject] += 1
                if praises or subject in unwanted:
                    agent.rate(notice.id, useful=subject not in unwanted)
    ratings = [told.pop(subject, 0) for subject in unwanted]
    return ratings, told.total(), (len(SUBJECTS) - len(unwanted)) * len(FAILURES)


def ratings(scratch: Path, seeds: int) -> None:
    for praises, user in ((False, "only complains"), (True, "rates everything")):
        runs = [
            rating_user(Path(tempfile.mkdtemp(dir=scratch)), seed, praises=praises)
            for seed in range(seeds)
        ]
        taken = [number for run in runs for number in run[0]]
        share = sum(run[1] for run in runs) / sum(run[2] for run in runs)
        print(
            f"A user who {user}: an unwanted kind takes {sum(taken) / len(taken):.1f} ratings, "
            f"at most {max(taken)}; {share:.1%} of wanted errors arrive"
        )


def stream(random: Random, mean_gap: float, days: int) -> Iterator[float]:
    time = 0.0
    while (time := time + random.expovariate(1 / mean_gap)) < days * 86400:
        yield time


def rules_found(scratch: Path, seed: int, planted: int) -> set[tuple[int, int]]:
    """Of 24 random streams, the first `planted` are each followed by an error 85% of the time."""
    random = Random(seed)
    lines = [f"INFO {subject} started" for subject in SUBJECTS]
    lines += [f"ERROR {s} {f}" for s, f in zip(SUBJECTS, FAILURES, strict=True)]
    times = [list(stream(random, random.uniform(1, 12) * 3600, days=14)) for _ in lines]
    for cause in range(planted):
        followed = [time for time in times[cause] if random.random() < 0.85]
        times[len(SUBJECTS) + cause] += [time + random.uniform(30, 280) for time in followed]
    events = sorted((time, line) for line, each in zip(lines, times, strict=True) for time in each)
    log = scratch / "rules.log"
    log.write_text("".join(f"{START + timedelta(seconds=t):%F %T} {x}\n" for t, x in events))
    texts = (event.get("text", "") for event in replay(log).events)
    quoted = (text.split("“") for text in texts if text.startswith("Early"))
    return {tuple(lines.index(part.partition("”")[0]) for part in parts[1:3]) for parts in quoted}


def rules(scratch: Path, seeds: int) -> None:
    planted = {(cause, len(SUBJECTS) + cause) for cause in range(3)}
    found = [rules_found(scratch, seed, len(planted)) for seed in range(seeds)]
    hits, others = sum(len(f & planted) for f in found), sum(len(f - planted) for f in found)
    print(f"Planted rules: {hits} of {seeds * len(planted)} found, and {others} others")
    spurious = sum(len(rules_found(scratch, seed, 0)) for seed in range(seeds))
    print(f"Independent streams: {spurious} rules in {seeds} runs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = parser.parse_args().seeds
    with tempfile.TemporaryDirectory() as scratch:
        ratings(Path(scratch), seeds)
        rules(Path(scratch), seeds)


if __name__ == "__main__":
    main()
