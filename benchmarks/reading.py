"""Questions on notes that nobody here wrote, through `say` with default settings.

With no argument the notes are the READMEs of installed packages. Or give XQuAD as notes: a JSON
file with `notes` (text by file name) and `questions` (each a `question` and its `answer`, or null).
"""

import argparse
import json
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import metadata
from pathlib import Path
from statistics import quantiles

from orrin import Orrin, Settings, VirtualClock
from orrin.values.reports import Reply

LONGEST_REPLY = 600
Case = tuple[str, str | None]
"""A question and the words of its answer, if it has one."""


def readmes() -> tuple[dict[str, str], dict[str, list[Case]]]:
    files = sorted(Path(__file__).with_name("readmes").glob("*.txt"))
    packages = [name for each in files for name in re.findall(r"(?m)^\[(.+)\]$", each.read_text())]
    notes = {f"{name}.md": metadata(name)["Description"] for name in packages}
    return notes, {file.stem: list(_cases(file)) for file in files}


def _cases(file: Path) -> Iterator[Case]:
    for line in file.read_text().splitlines():
        if line.startswith("? "):
            yield line[2:], None
        elif " => " in line and not line.startswith("#"):
            question, answer = line.split(" => ")
            yield question, answer


def xquad(file: Path) -> tuple[dict[str, str], dict[str, list[Case]]]:
    """The questions come article by article, so their halves are about different articles."""
    data = json.loads(file.read_text())
    cases = [(each["question"], each["answer"]) for each in data["questions"]]
    ends = (
        at for at in range(len(cases) // 2, len(cases)) if cases[at][1] and not cases[at - 1][1]
    )
    middle = next(ends)  # an article's last questions are those with no answer
    return data["notes"], {"development": cases[:middle], "held-out": cases[middle:]}


def verdict(reply: Reply, answer: str | None) -> str:
    if answer is None:
        return "answered the unanswerable" if reply.sources else "rightly declined"
    if not reply.sources:
        return "missed"
    pattern = r"\s+".join(map(re.escape, answer.split()))
    if not re.search(
        rf"(?i){pattern}" if len(answer) > 3 else rf"(?i)(?<!\w){pattern}(?!\w)", reply.text
    ):
        return "wrong"
    return "right" if len(reply.text) < LONGEST_REPLY else "too long"


def run(agent: Orrin, name: str, cases: list[Case], *, mistakes: bool) -> None:
    tally, arms, seconds, choices = Counter[str](), Counter[str](), [], 0
    for question, answer in cases:
        began = time.perf_counter()
        reply = agent.say(question)
        seconds.append(time.perf_counter() - began)
        decision, result = agent.why(reply.decision), verdict(reply, answer)
        tally[result] += 1
        arms[decision.chosen] += bool(reply.sources)
        choices += len(decision.scores) > 1
        if mistakes and not result.startswith("right"):
            print(f"    {result}: {question} [{answer}] {decision.chosen}: {reply.text!r}")
    answerable = sum(answer is not None for _, answer in cases)
    cuts = quantiles(seconds, n=20)
    print(
        f"{name}: {tally['right'] / answerable:.1%} right, {tally['wrong'] / answerable:.1%} wrong"
        f" of {answerable}; {tally['rightly declined']} of {len(cases) - answerable} declined;"
        f" median {cuts[9] * 1000:.0f} ms, p95 {cuts[18] * 1000:.0f} ms"
        f"\n  {dict(tally)}\n  answered by {dict(+arms)}; a choice of arms in {choices}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xquad", type=Path, nargs="?")
    parser.add_argument("--only", choices=("development", "held-out", "held-out-2"))
    parser.add_argument("--no-reader", action="store_true")
    parser.add_argument("--mistakes", action="store_true", help="list them")
    options = parser.parse_args()
    notes, sets = xquad(options.xquad) if options.xquad else readmes()
    settings = Settings(reader=False) if options.no_reader else None
    clock = VirtualClock(datetime(2027, 3, 1, tzinfo=UTC))
    with (
        tempfile.TemporaryDirectory() as home,
        tempfile.TemporaryDirectory() as folder,
        Orrin(home, clock=clock, seed=0, settings=settings) as agent,
    ):
        for name, text in notes.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        agent.watch(folder)
        agent.settle()
        for name, cases in sets.items():
            if options.only in (None, name):
                run(agent, name, cases, mistakes=options.mistakes)


if __name__ == "__main__":
    main()
