"""How often three examples give a skill that is right on every other row."""

import argparse
import hashlib
import json
import statistics
import time
from pathlib import Path

from pydantic_monty import Monty

from orrin import SkillError
from orrin.skills.synthesis import synthesise

TASKS = Path(__file__).with_name("skill_tasks.jsonl")
SHOWN = 3


def is_kept_aside(name: str) -> bool:
    return hashlib.sha256(name.encode()).digest()[0] % 3 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kept-aside", action="store_true", help="print only totals")
    kept_aside = parser.parse_args().kept_aside
    tasks = [json.loads(line) for line in TASKS.read_text(encoding="utf-8").splitlines()]
    tasks = [task for task in tasks if is_kept_aside(task["name"]) == kept_aside]
    right, seconds = 0, []
    with Monty() as pool:
        for task in tasks:
            start = time.process_time()
            try:
                source = synthesise(task["rows"][:SHOWN]).source
            except SkillError:
                continue
            finally:
                seconds.append(time.process_time() - start)
            with pool.checkout() as session:
                session.feed_run(source)
                right += all(
                    session.feed_run("run(*row)", inputs={"row": row}) == output
                    for row, output in task["rows"]
                )
    print(f"{right} of {len(tasks)} right; median {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    main()
