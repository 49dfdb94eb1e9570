"""Corrections and endings, through `say` with default settings."""

import argparse
import re
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from orrin import Orrin, VirtualClock

BOTH_HOLD = "both hold"


def outcomes(lines: list[str], *, prefix: str) -> Iterator[tuple[bool, str, str]]:
    """A reply is right when its first quotation has the words that are wanted."""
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
            first = re.search("“(.*?)”", text)
            yield bool(first and wanted in first[1]), f"{told} => {question}", text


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
        sections = dict(block.split("]\n", 1) for block in file.read_text().split("\n[")[1:])
        results = {
            name: list(outcomes(body.splitlines(), prefix=prefix))
            for name, body in sections.items()
        }
        standing = results.pop(BOTH_HOLD, [])
        changed = [each for section in results.values() for each in section]
        print(
            f"{file.stem}: {sum(right for right, _, _ in changed)} of {len(changed)} changes seen;"
            f" {sum(right for right, _, _ in standing)} of {len(standing)} facts left standing"
        )
        for right, case, reply in (*changed, *standing):
            if options.mistakes and not right:
                print(f"    {case}\n        {reply!r}")


if __name__ == "__main__":
    main()
