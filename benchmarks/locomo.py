"""Evidence recall@10 on LoCoMo, through `remember` and `recall` with default settings."""

import argparse
import json
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import mean, quantiles

from orrin import Orrin, Settings, VirtualClock

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


def conversations(folder: Path) -> list[dict]:
    return [each for file in sorted(folder.glob("*.json")) for each in json.loads(file.read_text())]


def sessions(sample: dict) -> Iterator[tuple[str, datetime, list[dict]]]:
    talk = sample["conversation"]
    for name in (f"session_{number}" for number in count(1)):
        if name not in talk:
            return
        stamp = datetime.strptime(talk[f"{name}_date_time"] + " +0000", "%I:%M %p on %d %B, %Y %z")
        yield name, stamp, talk[name]


def tell(agent: Orrin, sample: dict) -> dict[str, int]:
    """The memory's id for each turn's label."""
    return {
        turn["dia_id"]: agent.remember(
            " ".join(filter(None, (turn["text"], turn.get("blip_caption")))),
            speaker=turn["speaker"],
            time=stamp,
            thread=name,
        )
        for name, stamp, turns in sessions(sample)
        for turn in turns
    }


def questions(sample: dict, ids: dict[str, int]) -> Iterator[tuple[str, int, set[int]]]:
    """Each answerable question, its category and the memories that are its evidence."""
    for item in sample["qa"]:
        cited = (match for text in item["evidence"] for match in re.finditer(r"(\d+):(\d+)", text))
        labels = (f"D{int(match[1])}:{int(match[2])}" for match in cited)
        evidence = {ids[label] for label in labels if label in ids}
        if evidence and item["category"] in CATEGORIES:
            yield item["question"], item["category"], evidence


def clock_after(sample: dict) -> VirtualClock:
    last = max(stamp for _, stamp, _ in sessions(sample))
    return VirtualClock(last.astimezone(UTC) + timedelta(days=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds LoCoMo's conversations as JSON")
    parser.add_argument("--keywords-only", action="store_true", help="as when offline")
    options = parser.parse_args()
    settings = Settings(embeddings=False) if options.keywords_only else None
    recalls, seconds = defaultdict(list), []
    for sample in conversations(options.folder):
        with (
            tempfile.TemporaryDirectory() as home,
            Orrin(home, clock=clock_after(sample), seed=0, settings=settings) as agent,
        ):
            ids = tell(agent, sample)
            agent.settle()
            for question, category, evidence in questions(sample, ids):
                started = time.perf_counter()
                found = {memory.id for memory in agent.recall(question, 10)}
                seconds.append(time.perf_counter() - started)
                recalls[category].append(len(found & evidence) / len(evidence))
            state = agent.status().recall
    overall = mean(value for values in recalls.values() for value in values)
    print(f"{state}\nEvidence recall@10: {overall:.3f} on {len(seconds)} questions")
    for category, values in sorted(recalls.items()):
        print(f"  {CATEGORIES[category]}: {mean(values):.3f} on {len(values)}")
    print(f"Recall time: p95 {quantiles(seconds, n=20)[-1] * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
