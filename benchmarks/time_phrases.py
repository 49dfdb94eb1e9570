"""Other people's time phrases, each said as a reminder, through `say` with default settings."""

import argparse
import json
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from orrin import Orrin, VirtualClock


def verdict(phrase: str, now: str, right: list[str]) -> tuple[str, str]:
    clock = VirtualClock(datetime.fromisoformat(now).replace(tzinfo=UTC))
    with tempfile.TemporaryDirectory() as home, Orrin(home, clock=clock, seed=0) as agent:
        reply = agent.say(f"remind me {phrase} to water the plants")
        times = [f"{goal.next:%Y-%m-%d %H:%M}" for goal in agent.goals.all()]
    if not times:
        return "asked" if "?" in reply.text else "refused", reply.text
    return "right" if times[0].startswith(tuple(right)) else "wrong", reply.text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds phrases.json")
    parser.add_argument("--mistakes", action="store_true", help="list them")
    options = parser.parse_args()
    cases = json.loads((options.folder / "phrases.json").read_text())
    results = [verdict(**case) for case in cases]
    for name, number in Counter(name for name, _ in results).most_common():
        print(f"{name}: {number} of {len(cases)} ({number / len(cases):.0%})")
    for case, (name, reply) in zip(cases, results, strict=True):
        if options.mistakes and name != "right":
            print(f"  {name}: {case['phrase']} at {case['now']}: {reply}")


if __name__ == "__main__":
    main()
