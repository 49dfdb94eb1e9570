"""Questions about the lab's recorded runs, through `say` with default settings.

Each line of a question file is `WHEN | KIND | QUESTION`. It is put `during` every fault, `after`
it, or when all is `calm`. What a right reply holds follows from its kind and from the recording,
and never from Orrin's own records. `{...}` in a question is filled in with a time.
"""

import argparse
import math
import re
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import quantiles

from benchmarks.lab.recording import SUFFIX, Change, Fault, Recording
from benchmarks.lab.replay import RecordedMachine, apply
from orrin import Orrin, VirtualClock
from orrin.values.host import Disk, Reading

HERE = Path(__file__).parent
BEFORE_THE_END, AFTER_THE_END, CALM_AT = 3, 80, 80
SLACK = 8
"""Seconds by which a fault's first or last line may be off its recorded start or end."""

_REQUEST = re.compile(r'"\w+ (/\w*)\S* HTTP/1.1" (\d{3}) .* ([\d.]+)$')
_ERROR = re.compile(
    r"\[?\d.{0,60}(?:\b(?:ERROR|FATAL|CRITICAL)\b|\[(?:error|crit)\](?!.* open\(\) .*No such))"
)
"""A file that a visitor asks for in vain is a 404, and no error."""
_STARTED = {"postgresql.log": "ready to accept", "redis.log": "Ready to accept"}


class Machine(RecordedMachine):
    def read(self) -> Reading:
        return Reading(cpu=0.12, memory=0.34, disks=(Disk("/", 56 * 10**9, 200 * 10**9),))

    def busiest(self, resource: str) -> str:
        return f"postgres (pid 7) uses 21% of {resource}"


@dataclass
class Truth:
    recording: Recording
    second: int
    fault: Fault | None
    question: str

    @property
    def since(self) -> float:
        """A count is of today, unless it is of the last hour. Some runs cross midnight."""
        now = self.recording.start + self.second
        return -math.inf if "hour" in self.question else self.second - now % 86400

    def lines(self, file: str = "", since: float = -math.inf) -> list[Change]:
        changes = (c for c in self.recording.changes if c.kind == "line" and file in c.file)
        return [c for c in changes if since <= c.time and math.ceil(c.time) <= self.second]

    def requests(self, since: float = -math.inf) -> list[re.Match[str]]:
        return list(filter(None, (_REQUEST.search(c.text) for c in self.lines("access", since))))

    def clock(self, second: float, form: str = "%H:%M:%S") -> str:
        return datetime.fromtimestamp(self.recording.start + second, UTC).strftime(form)

    def has_time(self, reply: str, second: float, slack: int = SLACK) -> bool:
        return any(self.clock(second + off) in reply for off in range(-slack, slack + 1))

    def is_right(self, kind: str, reply: str) -> bool | None:
        """None if the question makes no sense at this point."""
        kind, _, detail = kind.partition(" ")
        return getattr(self, f"_{kind}")(reply, detail)

    def _fine(self, reply, _):
        return reply.startswith(("No incident", "I have seen no incident"))

    def _wrong(self, reply, _):
        return "so far" in reply and self.has_time(reply, self.fault.start)

    def _cause(self, reply, _):
        return any(word in reply.lower() for word in self.fault.words)

    def _ongoing(self, reply, _):
        return "so far" in reply and "over" not in reply.partition("\n")[0]

    def _over(self, reply, _):
        is_over = re.search(r"It is over|seems to be over|; over\)", reply)
        return bool(is_over) and self.has_time(reply, self.fault.start)

    def _start(self, reply, _):
        return self.has_time(reply, self.fault.start)

    def _length(self, reply, _):
        said = re.findall(r"(\d+) seconds", reply)[-1:]
        true = min(self.fault.end, self.second) - self.fault.start
        return bool(said) and abs(int(said[0]) - true) <= SLACK and self._start(reply, "")

    def _route(self, reply, _):
        failed = Counter(r[1] for r in self.requests(self.fault.start) if r[2] >= "500")
        return failed.most_common(1)[0][0] in reply if failed else None

    def _status(self, reply, status):
        return _gives(reply, sum(bool(re.match(status, r[2])) for r in self.requests(self.since)))

    def _errors(self, reply, file):
        errors = [c for c in self.lines(file, self.since) if _ERROR.match(c.text)]
        return _gives(reply, len(errors), file)

    def _last(self, reply, file):
        errors = [c for c in self.lines(file) if _ERROR.match(c.text)]
        return self.has_time(reply, errors[-1].time, 2) if errors else None

    def _context(self, reply, _):
        shown = [line.removeprefix("> ")[-40:] for line in reply.splitlines()[1:]]
        written = "\n".join(c.text for c in self.lines())
        return sum(line in written for line in shown) >= 3

    def _restart(self, reply, file):
        starts = [c for c in self.lines(file) if _STARTED[file] in c.text]
        written = re.search(r"\d\d:\d\d:\d\d", starts[-1].text)[0]
        return written in reply

    def _diff(self, reply, _):
        texts = [c for c in self.recording.changes if c.kind == "text" and c.time <= self.second]
        versions = [set(c.text.splitlines()) for c in texts if c.file == "nginx.conf"]
        new = versions[-1] - versions[-2] if versions[1:] else ()
        return all(line.strip() in reply for line in new) if new else None

    def _day(self, reply, _):
        faults = [f for f in self.recording.faults if self.since <= f.start < self.second]
        return all(self.has_time(reply, each.start) for each in faults)

    def _latency(self, reply, _):
        latest = sorted(float(r[3]) for r in self.requests(self.second - 10))
        said = re.search(r"([\d.]+) (m?)s\b", reply)
        seconds = float(said[1]) / (1000 if said[2] else 1) if said else math.inf
        return latest[0] <= seconds <= latest[-1]

    def _says(self, reply, words):
        return words in reply


def _gives(reply: str, number: int, file: str = "") -> bool:
    if not number:
        return reply.startswith("No ") or bool(
            file and " error line" in reply and file not in reply
        )
    return bool(re.search(rf"(?<![\d,:]){number:,} (?:in {file}|(?:\w+ )?(?:request|line))", reply))


def verdicts(file: Path, cases: list[list[str]]) -> Iterator[tuple[str, bool, str, float]]:
    recording = Recording.load(file)
    by_second, stops = defaultdict(list), {CALM_AT: ("calm", None)}
    for change in recording.changes:
        by_second[math.ceil(change.time)].append(change)
    for fault in recording.faults:
        if not any(f is not fault and abs(f.start - fault.start) < 60 for f in recording.faults):
            stops[int(fault.end) - BEFORE_THE_END] = "during", fault
            stops[int(fault.end) + AFTER_THE_END] = "after", fault
    first, machine = min(by_second), Machine()
    clock = VirtualClock(datetime.fromtimestamp(recording.start + first, UTC))
    with tempfile.TemporaryDirectory() as folder:
        (logs := Path(folder, "logs")).mkdir()
        with Orrin(Path(folder, "home"), clock=clock, seed=0, probe=machine) as agent:
            agent.say(
                "The site was down for a week in May, because of 502 errors from the database"
            )
            for second in range(first, math.ceil(recording.length) + 1):
                for change in by_second[second]:
                    apply(change, logs, machine, clock.time())
                if second == first:
                    agent.watch(logs)
                agent.run_for(timedelta(seconds=1))
                when, fault = stops.get(second, ("", None))
                for _, kind, question in (case for case in cases if case[0] == when):
                    truth = Truth(recording, second, fault, question)
                    minute = truth.clock(fault.start + 5, "%H:%M") if fault else ""
                    began = time.perf_counter()
                    reply = agent.say(question.format(minute=minute)).text
                    took = time.perf_counter() - began
                    if (is_right := truth.is_right(kind, reply)) is not None:
                        yield f"{when}: {question}", is_right, reply, took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("questions", choices=["development", "unseen", "fresh"])
    parser.add_argument("runs", nargs="+", help="names in lab/recordings, such as aside-1")
    parser.add_argument("--mistakes", action="store_true", help="list them")
    options = parser.parse_args()
    lines = (HERE / "state_questions" / f"{options.questions}.txt").read_text().splitlines()
    cases = [line.split(" | ") for line in lines if line and not line.startswith("#")]
    files = [HERE / "lab" / "recordings" / f"{name}{SUFFIX}" for name in options.runs]
    results = [each for file in files for each in verdicts(file, cases)]
    right = sum(is_right for _, is_right, _, _ in results)
    print(f"{len(cases)} questions, put {len(results)} times: {right / len(results):.1%} right")
    print(f"p95 of a reply: {1000 * quantiles([r[3] for r in results], n=20)[-1]:.0f} ms")
    missed = Counter(question for question, is_right, _, _ in results if not is_right)
    for question, number in missed.most_common() if options.mistakes else ():
        reply = next(r for q, is_right, r, _ in results if q == question and not is_right)
        print(f"  {number} times, {question} -> {reply[:300]!r}")


if __name__ == "__main__":
    main()
