"""How often three examples give a skill that is right on every other row, or silently wrong."""

import argparse
import hashlib
import json
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from orrin import Orrin, SkillError

TASKS = Path(__file__).with_name("skill_tasks")
SHOWN = 3
SOLVED, REFUSED, WRONG = "solved", "refused", "silently wrong"


def is_kept_aside(name: str) -> bool:
    return hashlib.sha256(name.encode()).digest()[0] % 3 == 0


def attempt(agent: Orrin, name: str, rows: list) -> tuple[str, str, float]:
    """The outcome, what went wrong, and the seconds that learning took."""
    start = time.perf_counter()
    try:
        agent.learn_skill(name, [(inputs, output) for inputs, output in rows[:SHOWN]])
    except SkillError as error:
        return REFUSED, str(error), time.perf_counter() - start
    seconds, outcome, fault = time.perf_counter() - start, SOLVED, ""
    for inputs, output in rows[SHOWN:]:
        try:
            got = agent.run_skill(name, *inputs)
        except SkillError as error:
            outcome, fault = REFUSED, f"{inputs}: {error}"
        else:
            if got != output:
                return WRONG, f"{inputs} gave {got!r}, not {output!r}", seconds
    return outcome, fault, seconds


def score(path: Path, kept_aside: bool) -> None:
    tasks = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    tasks = [task for task in tasks if is_kept_aside(task["name"]) == kept_aside]
    outcomes, times = Counter(dict.fromkeys((SOLVED, REFUSED, WRONG), 0)), []
    with tempfile.TemporaryDirectory() as home, Orrin(Path(home)) as agent:
        for number, task in enumerate(tasks):
            outcome, fault, seconds = attempt(agent, f"task_{number}", task["rows"])
            outcomes[outcome] += 1
            outcomes["slip named"] += f"Example {task.get('slip', -1) + 1} may have a slip" in fault
            times.append(seconds)
            if fault and not kept_aside:
                print(f"  {task['name']}, {outcome}: {fault}", flush=True)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
    print(f"{path.stem}, {len(tasks)} tasks: {counts}")
    print(f"Learning: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kept-aside", action="store_true", help="these print only their totals")
    kept_aside = parser.parse_args().kept_aside
    for path in sorted(TASKS.glob("*.jsonl")):
        score(path, kept_aside)


if __name__ == "__main__":
    main()
