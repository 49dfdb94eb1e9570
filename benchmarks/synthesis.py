"""How often three examples give a skill that is right on every other row."""

import argparse
import hashlib
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from orrin import Orrin, SkillError

TASKS = Path(__file__).with_name("skill_tasks.jsonl")
SHOWN = 3


def is_kept_aside(name: str) -> bool:
    return hashlib.sha256(name.encode()).digest()[0] % 3 == 0


def attempt(agent: Orrin, name: str, rows: list) -> tuple[str | None, float]:
    """What went wrong, if anything, and the seconds that learning took."""
    start = time.perf_counter()
    try:
        agent.learn_skill(name, [(inputs, output) for inputs, output in rows[:SHOWN]])
    except SkillError as error:
        return str(error), time.perf_counter() - start
    seconds = time.perf_counter() - start
    for inputs, output in rows[SHOWN:]:
        try:
            got = agent.run_skill(name, *inputs)
        except SkillError as error:
            return str(error), seconds
        if got != output:
            return f"{inputs} gave {got!r}, not {output!r}", seconds
    return None, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kept-aside", action="store_true", help="these print only their totals")
    kept_aside = parser.parse_args().kept_aside
    tasks = [json.loads(line) for line in TASKS.read_text(encoding="utf-8").splitlines()]
    tasks = [task for task in tasks if is_kept_aside(task["name"]) == kept_aside]
    right, times, before = 0, [], sum(os.times()[:4])
    with tempfile.TemporaryDirectory() as home, Orrin(Path(home)) as agent:
        for number, task in enumerate(tasks):
            fault, seconds = attempt(agent, f"task_{number}", task["rows"])
            right += fault is None
            times.append(seconds)
            if fault and not kept_aside:
                print(f"{task['name']}: {fault}", flush=True)
    print(f"{right} of {len(tasks)} right on every row ({right / len(tasks):.1%})")
    print(
        f"Learning took {statistics.median(times):.2f} s at the median, {max(times):.2f} s at most"
    )
    print(f"CPU for a task, in all processes: {(sum(os.times()[:4]) - before) / len(tasks):.2f} s")


if __name__ == "__main__":
    main()
