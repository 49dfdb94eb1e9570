"""Corrections and endings, through `say` with default settings."""

import argparse
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from orrin import Orrin, VirtualClock

BOTH_HOLD = "both hold"


@dataclass(frozen=True)
class Outcome:
    case: str
    reply: str
    is_right: bool
    """Its first quotation has the words that are wanted."""
    is_shown: bool
    """One of its quotations has them, or it has none."""
    is_alone: bool


def sections(file: Path) -> Iterator[tuple[str, list[str]]]:
    for section in file.read_text().split("\n[")[1:]:
        name, *lines = section.splitlines()
        yield name, lines


def outcomes(lines: list[str], *, prefix: str) -> Iterator[Outcome]:
    cases = [line.split(" => ") for line in lines]
    clock = VirtualClock(datetime(2027, 3, 1, tzinfo=UTC))
    with tempfile.TemporaryDirectory() as home, Orrin(home, clock=clock, seed=0) as agent:
        for told, _, _ in cases:
            for statement in told.partition(" ; ")[0].split(" ;; "):
                agent.say(prefix + statement)
        clock.advance(timedelta(weeks=1))
        for later in filter(None, (told.partition(" ; ")[2] for told, _, _ in cases)):
            agent.say(prefix + later)
        for told, question, wanted in cases:
            text = agent.say(question).text
            held = [wanted in quote for quote in re.findall("“(.*?)”", text)]
            is_shown = any(held) or not held
            yield Outcome(f"{told} => {question}", text, any(held[:1]), is_shown, held == [True])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "path", type=Path, nargs="?", default=Path(__file__).with_name("changed_facts")
    )
    parser.add_argument("--mistakes", action="store_true", help="list them")
    parser.add_argument("--remember", action="store_true", help="so that none is misrouted")
    options = parser.parse_args()
    prefix = "Remember that " * options.remember
    for file in sorted(options.path.glob("*.txt")) or [options.path]:
        changed: list[Outcome] = []
        standing: list[Outcome] = []
        for name, lines in sections(file):
            (standing if name.startswith(BOTH_HOLD) else changed).extend(
                outcomes(lines, prefix=prefix)
            )
        print(
            f"{file.stem}: {sum(each.is_right for each in changed)} of {len(changed)} changes seen,"
            f" {sum(not each.is_shown for each in changed)} gave only the old fact;"
            f" {sum(each.is_right for each in standing)} of {len(standing)} facts left standing,"
            f" {sum(each.is_alone for each in standing)} of them alone"
        )
        for each in (*changed, *standing):
            if options.mistakes and not each.is_right:
                print(f"    {each.case}\n        {each.reply!r}")


if __name__ == "__main__":
    main()
