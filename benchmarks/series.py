"""The NAB score of the notices that `orrin replay` prints, and its speed and memory on tables."""

import argparse
import csv
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean, median
from unittest.mock import patch

from orrin.base.clock import DAY, HOUR
from orrin.senses.series import extremes, forecasts, incidents, shapes
from orrin.senses.series.budget import Spending
from orrin.senses.series.misses import Miss
from orrin.senses.series.series import Series

FALSE_ALARM = 0.11
"""NAB's standard profile, in which a hit and a miss each weigh 1."""

MEMORIES = (50, 100, 8 * HOUR), (28, 250, DAY)
VIGILANCES = 0.7, 0.85
SPANS_PER_DELAY = 2, 4, 8
MARGINS = 1.1, 1.15, 1.2, 1.25, 1.3, 1.4
WARINESSES = 0.0, 0.02, 0.04
PARTS = "speed", "replay", "held-out"


@dataclass(frozen=True)
class Labelled:
    path: Path
    times: list[float]
    values: list[float]
    windows: list[range]

    @property
    def probation(self) -> int:
        return min(int(0.15 * len(self.values)), 750)

    def score(self, alarms: Iterable[int]) -> float:
        """The earliest alarm in a window earns up to 1; one outside costs less just after it."""
        rows = sorted({row for row in alarms if row >= self.probation})
        total = 0.0
        for window in self.windows:
            first = next((row for row in rows if row in window), None)
            if first is not None:
                total += math.tanh(2.5 * (window.stop - first) / len(window)) / math.tanh(2.5)
            elif window[-1] >= self.probation:
                total -= 1
        for row in self.false_alarms(rows):
            last = next((w for w in reversed(self.windows) if w[-1] < row), None)
            distance = (row - last[-1]) / (len(last) - 1) if last else math.inf
            total -= FALSE_ALARM * (1 if distance > 3 else math.tanh(2.5 * distance))
        return total

    def false_alarms(self, rows: Iterable[int]) -> list[int]:
        return [r for r in rows if r >= self.probation and not any(r in w for w in self.windows)]


@dataclass(frozen=True)
class Run:
    lines: list[int]
    cpu_seconds: float
    peak_mib: float


def replay(path: Path) -> Run:
    environment = {name: v for name, v in os.environ.items() if not name.startswith("ORRIN_")}
    with tempfile.TemporaryDirectory() as home:
        environment |= {"ORRIN_DATA_HOME": home, "ORRIN_TIME_ZONE": "UTC"}
        command = [sys.executable, "-m", "orrin", "replay", str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            lines = [json.loads(line)["line"] for line in process.stdout or ()]
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"the replay of {path} failed")
    return Run(lines, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def load(folder: Path, labels: Path) -> list[Labelled]:
    def seconds(stamp: str) -> float:
        return datetime.fromisoformat(stamp).replace(tzinfo=UTC).timestamp()

    found = []
    for name, spans in json.loads(labels.read_text()).items():
        if name.startswith("real") and (path := folder / name).exists():
            _, *rows = csv.reader(path.read_text().splitlines())
            times = [seconds(stamp) for stamp, _ in rows]
            windows = [
                range(times.index(seconds(a)), times.index(seconds(b)) + 1) for a, b in spans
            ]
            found.append(Labelled(path, times, [float(value) for _, value in rows], windows))
    return found


def scaled(raw: float, files: Sequence[Labelled]) -> float:
    windows = sum(len(file.windows) for file in files)
    return 50 * (raw + windows) / windows


def through_the_command(files: Sequence[Labelled]) -> None:
    raw = cpu = 0.0
    hits = false_alarms = 0
    for file in files:
        run = replay(file.path)
        rows = [line - 2 for line in run.lines]
        raw, cpu = raw + file.score(rows), cpu + run.cpu_seconds
        hits += sum(any(row in window for row in rows) for window in file.windows)
        false_alarms += len(file.false_alarms(rows))
    windows, total = sum(len(f.windows) for f in files), sum(len(f.values) for f in files)
    print(f"NAB score through `orrin replay`: {scaled(raw, files):.1f}")
    print(f"  {hits} of {windows} windows, {false_alarms} false alarms, {len(files)} series")
    print(f"  {total / cpu:,.0f} rows a second of CPU, start-up included")


def scores_by_choice(file: Labelled) -> Iterator[float]:
    """For each choice of constants, with all the detectors and without each in turn."""
    for (windows, values, seconds), vigilance, delay in product(
        MEMORIES, VIGILANCES, SPANS_PER_DELAY
    ):
        with (
            patch.multiple(extremes, WINDOWS=windows, WINDOW=values, WINDOW_LASTS=seconds),
            patch.object(shapes, "VIGILANCE", vigilance),
            patch.object(forecasts, "SPAN_PER_DELAY", delay),
        ):
            misses = list(map(forecasts.Forecasts().see, file.values, file.times))
        for omitted in None, *forecasts.TRAITS:
            kept = [[miss for miss in each if miss.way is not omitted] for each in misses]
            for margin, wariness in product(MARGINS, WARINESSES):
                with patch.multiple(incidents, MARGIN=margin, WARINESS=wariness):
                    yield file.score(alarms(file, kept))


def alarms(file: Labelled, misses: Sequence[Sequence[Miss]]) -> list[int]:
    begun = map(incidents.Incidents().judge, misses, file.values, file.times)
    return [row for row, miss in enumerate(begun) if miss]


def cross_validated(files: Sequence[Labelled]) -> None:
    """Each series is scored with the choice that does best on all the others."""
    table = [list(scores_by_choice(file)) for file in files]
    totals = [sum(column) for column in zip(*table, strict=True)]
    choices = range(len(totals))
    held_out = sum(row[max(choices, key=lambda i: totals[i] - row[i])] for row in table)
    print(f"Without the loop, chosen with each series left out: {scaled(held_out, files):.1f}")
    print(f"  mean over all {len(totals):,} choices: {scaled(mean(totals), files):.1f}")


def healthy(path: Path) -> None:
    """A table with no fault in it, and then with each latency in turn five times as long."""
    print(f"Notices on {path.name}: {len(replay(path).lines)}")
    (_, *names), *rows = csv.reader(path.read_text().splitlines())
    table = [
        (float(time), {name: float(c) for name, c in zip(names, cells, strict=True) if c})
        for time, *cells in rows
    ]
    series = {name: Series() for name in names}
    delays: list[int | None] = []
    for row, (time, values) in enumerate(table):
        spent = Spending.of(((each.departed, each.told) for each in series.values()), time)
        for name, value in values.items():
            if name.endswith("latency") and row % 100 == 50 and row > 100:
                hour = [(t, 5 * v[name]) for t, v in table[row : row + 12] if name in v]
                delays.append(values_until_told(deepcopy(series[name]), hour, spent))
            series[name].see(value, time, crowd=len(names), spending=partial(replace, spent))
    told = [delay for delay in delays if delay]
    print(f"  of {len(delays)} slowdowns of an hour, {len(told)} told, by value {median(told)}")


def values_until_told(
    series: Series, points: Sequence[tuple[float, float]], spent: Spending
) -> int | None:
    see = partial(series.see, crowd=spent.series, spending=lambda: spent)
    return next((n for n, (time, value) in enumerate(points, 1) if see(value, time)), None)


def at_size(rows: int, columns: int) -> None:
    random, start = Random(0), datetime(2020, 1, 1, tzinfo=UTC)
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "noise.csv")).open("w") as file:
            print("time", *(f"s{column}" for column in range(columns)), sep=",", file=file)
            for row in range(rows):
                values = (f"{random.gauss(50, 5):.2f}" for _ in range(columns))
                print(start + timedelta(minutes=5 * row), *values, sep=",", file=file)
        run = replay(path)
    speed = f"{rows * columns / run.cpu_seconds:,.0f} values a second, {run.peak_mib:.0f} MiB"
    print(f"Noise, {rows:,} rows of {columns} series: {speed}, {len(run.lines)} notices")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAB's real*/ folders")
    parser.add_argument("--windows", type=Path, help="the labels; default: FOLDER/windows.json")
    parser.add_argument("--healthy", type=Path, help="a table of latencies with no fault in it")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="the parts to run")
    arguments = parser.parse_args()
    # First, while this process is small: a child's peak memory starts from its parent's.
    if "speed" in arguments.only:
        for rows, columns in (100_000, 1), (1_000_000, 1), (1_000, 800):
            at_size(rows, columns)
    files = load(arguments.folder, arguments.windows or arguments.folder / "windows.json")
    if "replay" in arguments.only:
        through_the_command(files)
    if "held-out" in arguments.only:
        cross_validated(files)
    if arguments.healthy:
        healthy(arguments.healthy)


if __name__ == "__main__":
    main()
