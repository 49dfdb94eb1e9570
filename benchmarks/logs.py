"""`orrin replay` on Loghub: grouping accuracy beside drain3, BGL's alerts, speed and memory."""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any, NamedTuple

LABELLED = ("BGL", "Thunderbird")
"""Loghub starts each line of these with its alert label, which a real log would not have."""


class Run(NamedTuple):
    events: list[dict[str, Any]]
    cpu_seconds: float
    peak_mib: float


def replay(log: Path, *options: str) -> Run:
    command = [sys.executable, "-m", "orrin", "replay", str(log), *options]
    environment = os.environ | {"ORRIN_DATA_HOME": str(log.parent / "home")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        events = [json.loads(line) for line in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"orrin replay failed on {log}")
    return Run(events, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def grouping_accuracy(truth: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """The share of lines whose group holds all the lines of their template, and no others."""
    groups_of, templates_of = defaultdict(set), defaultdict(set)
    for template, group in zip(truth, found, strict=True):
        groups_of[template].add(group)
        templates_of[group].add(template)
    return mean(
        len(groups_of[t]) == len(templates_of[g]) == 1 for t, g in zip(truth, found, strict=True)
    )


def drain(lines: Sequence[str]) -> list[int]:
    from drain3 import TemplateMiner
    from drain3.template_miner_config import TemplateMinerConfig

    config = TemplateMinerConfig()
    config.drain_sim_th, config.drain_depth = 0.8, 3  # its best of the settings tried
    miner = TemplateMiner(config=config)
    masked = (re.sub(r"[\w.-]*\d[\w.-]*", "<value>", line) for line in lines)
    return [miner.add_log_message(line)["cluster_id"] for line in masked]


def alerts(rows: Sequence[dict[str, str]], lines: Sequence[str], run: Run) -> str:
    """A template is surfaced if a notice quotes one of its lines that is labelled an alert."""
    texts = [event["text"] for event in run.events if event["event"] == "notice"]
    labelled = [(r["EventId"], x) for r, x in zip(rows, lines, strict=True) if r["Label"] != "-"]
    told = "\n".join(texts)
    surfaced = {id_ for id_, line in labelled if " ".join(line.split())[:300] in told}
    grepped = {id_ for id_, line in labelled if "FATAL" in line}
    return (
        f"{len(surfaced)} of {len(dict(labelled))} alert templates in {len(texts)} notices; "
        f"grep FATAL: {len(grepped)} in {sum('FATAL' in line for line in lines)} lines"
    )


def loghub_lines(source: Path) -> list[str]:
    lines = source.read_text(encoding="utf-8", errors="replace").rstrip("\n").split("\n")
    is_labelled = source.name.startswith(LABELLED)
    return [line.partition(" ")[2] for line in lines] if is_labelled else lines


def loghub(data: Path, scratch: Path) -> None:
    scores, reports = [], []
    print(f"{'System':14}Orrin  drain3  notices")
    for source in sorted(data.glob("**/*_2k.log")):
        system = source.name.removesuffix("_2k.log")
        with open(f"{source}_structured.csv", encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        lines, log = loghub_lines(source), scratch / "system.log"
        log.write_text("\n".join(lines) + "\n", encoding="utf-8")
        run, truth = replay(log, "--trace"), [row["EventId"] for row in rows]
        found = [event["pattern"] for event in run.events if event["event"] == "record"]
        scores.append((grouping_accuracy(truth, found), grouping_accuracy(truth, drain(lines))))
        notices = sum(event["event"] == "notice" for event in run.events)
        print(f"{system:14}{scores[-1][0]:.3f}  {scores[-1][1]:.3f}   {notices}")
        if system == "BGL":
            reports.append(f"BGL: {alerts(rows, lines, run)}")
    ours, theirs = map(mean, zip(*scores, strict=True))
    print(f"{'Mean':14}{ours:.3f}  {theirs:.3f}", *reports, sep="\n")


def service_lines(number: int) -> Iterator[str]:
    """A busy service, at 20 lines a second, with ids and names that never repeat."""
    random, start = Random(0), datetime.fromisoformat("2027-03-01")
    for index in range(number):
        name = "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=7))
        id_, ms = f"{random.getrandbits(64):016x}", random.randrange(900)
        message = random.choices(
            (
                f"INFO [http-{ms % 9}] shop.web: GET /orders/{index} took {ms} ms request={id_}",
                f"INFO [http-{ms % 9}] shop.auth: session {id_} opened for user {name}",
                f"DEBUG [pool-{ms % 4}] shop.db: query returned {ms} rows in {ms / 7:.2f} ms",
                f"WARN [pool-{ms % 4}] shop.cache: entry {id_} expired after {ms} s",
                f"ERROR [mail] shop.mail: delivery to {name}@example.org failed with code {ms}",
            ),
            (50, 15, 30, 4, 1),
        )[0]
        yield f"{start + timedelta(seconds=index / 20):%Y-%m-%d %H:%M:%S.%f} {message}\n"


def speed(scratch: Path) -> None:
    for number in (100_000, 1_000_000):
        log = scratch / "service.log"
        with log.open("w") as file:
            file.writelines(service_lines(number))
        run = replay(log)
        print(
            f"{number:,} lines: {number / run.cpu_seconds:,.0f} a CPU second, start-up included; "
            f"peak memory {run.peak_mib:.0f} MiB; notices: {len(run.events)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loghub", type=Path, nargs="?", help="a folder of Loghub's 2k samples")
    parser.add_argument("--no-speed", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not arguments.no_speed:
            speed(Path(scratch))  # first, since a child's peak memory starts from its parent's
        if arguments.loghub:
            loghub(arguments.loghub, Path(scratch))


if __name__ == "__main__":
    main()
