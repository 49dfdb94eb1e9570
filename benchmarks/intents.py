"""How requests, facts and questions are taken, through `say` with default settings."""

import argparse
import json
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import quantiles

from benchmarks.answers import sections
from orrin import Orrin, Settings, VirtualClock

Labelled = list[tuple[str, str]]


def requests(folder: Path) -> Labelled:
    rows = map(json.loads, (folder / "requests.jsonl").read_text().splitlines())
    return [(row["text"], row["intent"]) for row in rows]


def everyday(file: Path) -> Labelled:
    """Each question is put with nothing remembered for it, so memory cannot help the router."""
    pairs = [pair for section in sections(file) for pair in section]
    questions = [(question, "question") for _, question in pairs]
    return questions + [(fact, "remember") for fact, _ in pairs if fact]


def score(cases: Labelled, settings: Settings | None, *, mistakes: bool) -> None:
    clock, taken, times = VirtualClock(datetime(2019, 1, 7, 10, tzinfo=UTC)), [], []
    with (
        tempfile.TemporaryDirectory() as home,
        Orrin(home, clock=clock, seed=0, settings=settings) as agent,
    ):
        for text, _ in cases:
            clock.advance(timedelta(minutes=11))  # so that none carries on from the one before
            began = time.perf_counter()
            taken.append(agent.say(text).intent)
            times.append(time.perf_counter() - began)
    results = [(text, right, got) for (text, right), got in zip(cases, taken, strict=True)]
    wrong = [each for each in results if each[1] != each[2]]
    missed = Counter(right for _, right, _ in wrong)
    filed = sum(got == "remember" for _, _, got in wrong)
    print(
        f"{1 - len(wrong) / len(cases):.1%} right of {len(cases)}; {filed} wrongly filed as facts"
    )
    print(f"unsure of {taken.count('unsure')}; p95 {1000 * quantiles(times, n=20)[-1]:.0f} ms")
    for name, number in Counter(right for _, right in cases).items():
        print(f"  {name}: {number - missed[name]} of {number}")
    for text, right, got in wrong if mistakes else ():
        print(f"    {right}, taken for {got}: {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="a folder with requests.jsonl, or an everyday file")
    parser.add_argument("--keywords-only", action="store_true", help="as when offline")
    parser.add_argument("--mistakes", action="store_true", help="list them")
    options = parser.parse_args()
    cases = requests(options.path) if options.path.is_dir() else everyday(options.path)
    settings = Settings(embeddings=False) if options.keywords_only else None
    score(cases, settings, mistakes=options.mistakes)


if __name__ == "__main__":
    main()
