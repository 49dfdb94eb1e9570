"""The CPU time of taking in a watched log, beside that of drain3's grouping alone."""

import argparse
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from time import process_time

from benchmarks.lab.recording import Recording
from benchmarks.lab.replay import RecordedMachine
from benchmarks.logs import drain, loghub_lines
from orrin import Orrin, VirtualClock

LINES_A_SECOND = 2000
_RECORDINGS = Path(__file__).parent / "lab" / "recordings"
_LONG_NUMBER = re.compile(r"(?<![\d:.-])\d{5,}(?![\d:])")


def watched(lines: Sequence[str]) -> float:
    """From the append to the last decision about it, with default settings."""
    clock = VirtualClock(datetime(2027, 3, 1, 9, tzinfo=UTC))
    with (
        tempfile.TemporaryDirectory() as folder,
        Orrin(Path(folder, "home"), clock=clock, seed=0, probe=RecordedMachine()) as agent,
    ):
        (log := Path(folder, "system.log")).touch()
        agent.watch(log)
        agent.run_for(timedelta(minutes=1))
        began = process_time()
        for first in range(0, len(lines), LINES_A_SECOND):
            with log.open("a", encoding="utf-8") as file:
                file.write("\n".join(lines[first : first + LINES_A_SECOND]) + "\n")
            agent.run_for(timedelta(seconds=1))
        agent.run_for(timedelta(minutes=1))
        return process_time() - began


def grouped(lines: Sequence[str]) -> float:
    began = process_time()
    drain(lines)
    return process_time() - began


def lengthened(lines: Sequence[str], length: int) -> list[str]:
    """Over and over, with other ids each time round."""
    random = Random(0)

    def other(number: re.Match[str]) -> str:
        return number[0][:-3] + f"{random.randrange(1000):03}"

    again = (_LONG_NUMBER.sub(other, lines[i % len(lines)]) for i in range(len(lines), length))
    return [*lines[:length], *again]


def lab_logs() -> Iterator[tuple[str, list[str]]]:
    by_file = defaultdict(list)
    for path in sorted(_RECORDINGS.iterdir()):
        for change in Recording.load(path).changes:
            if change.kind == "line":
                by_file[change.file].append(change.text)
    return ((name, lines) for name, lines in by_file.items() if len(lines) >= 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loghub", type=Path, nargs="?", help="a folder of Loghub's 2k samples")
    parser.add_argument("--lines", type=int, default=100_000)
    arguments = parser.parse_args()
    sources = sorted(arguments.loghub.glob("**/*_2k.log")) if arguments.loghub else []
    logs = [(source.stem, loghub_lines(source)) for source in sources] or list(lab_logs())
    grouped(logs[0][1][:100])  # so that its import is not counted
    ours = theirs = 0.0
    print(f"{'Microseconds a line':24}Orrin  drain3  ratio")
    for name, sample in logs:
        lines = lengthened(sample, arguments.lines)
        own, other = (1e6 * run(lines) / len(lines) for run in (watched, grouped))
        print(f"{name:24}{own:5.1f}  {other:6.1f}  {own / other:5.2f}")
        ours, theirs = ours + own / len(logs), theirs + other / len(logs)
    print(f"{'Mean':24}{ours:5.1f}  {theirs:6.1f}  {ours / theirs:5.2f}")


if __name__ == "__main__":
    main()
