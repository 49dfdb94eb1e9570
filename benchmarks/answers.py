"""Everyday facts and questions, through `say` with default settings."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from orrin import Orrin, Settings, VirtualClock

Pair = tuple[str | None, str]
"""A fact and a question that it answers; or no fact, and a question that nothing answers."""


def sections(file: Path) -> Iterator[list[Pair]]:
    for block in file.read_text().split("\n[")[1:]:
        lines = [line for line in block.splitlines()[1:] if line]
        yield [
            (None, line[2:]) if line.startswith("? ") else tuple(line.split(" => "))
            for line in lines
        ]


def verdicts(pairs: list[Pair], settings: Settings | None) -> Iterator[tuple[str, str, str]]:
    """An answer is right when its one source is the fact; "I don't know", when it has none."""
    clock = VirtualClock(datetime(2027, 3, 1, tzinfo=UTC))
    with (
        tempfile.TemporaryDirectory() as home,
        Orrin(home, clock=clock, seed=0, settings=settings) as agent,
    ):
        for fact in filter(None, (fact for fact, _ in pairs)):
            agent.say(fact)
        for fact, question in pairs:
            reply = agent.say(question)
            sources = [source.text for source in reply.sources]
            if fact is None:
                verdict = "answered the unanswerable" if sources else "rightly did not know"
            elif sources:
                verdict = "rightly answered" if sources == [fact] else "gave a wrong answer"
            else:
                verdict = "missed an answer"
            yield verdict, question, reply.text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, nargs="?", default=Path(__file__).with_name("everyday"))
    parser.add_argument("--keywords-only", action="store_true", help="as when offline")
    parser.add_argument("--mistakes", action="store_true", help="list them")
    options = parser.parse_args()
    settings = Settings(embeddings=False) if options.keywords_only else None
    for file in sorted(options.path.glob("*.txt")) or [options.path]:
        results = [result for pairs in sections(file) for result in verdicts(pairs, settings)]
        tally = Counter(verdict for verdict, _, _ in results)
        right = tally["rightly answered"] + tally["rightly did not know"]
        print(f"{file.stem}: {right / len(results):.1%} right of {len(results)}")
        for verdict, number in sorted(tally.items()):
            print(f"  {verdict}: {number}")
        for verdict, question, reply in results:
            if options.mistakes and not verdict.startswith("rightly"):
                print(f"    {verdict}: {question} {reply}")


if __name__ == "__main__":
    main()
