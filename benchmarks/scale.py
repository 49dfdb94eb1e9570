"""Recall time and resident memory with many memories, measured in a fresh process."""

import argparse
import json
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median, quantiles

import numpy as np
import psutil
from huggingface_hub import hf_hub_download

from orrin import Orrin, Settings, VirtualClock

NOW = datetime(2027, 3, 1, tzinfo=UTC)
SPEAKERS = ("Ana", "Ben", "Chidi", "Dara")
BATCH = 1000


class Prose:
    """English words drawn by Zipf's law, so that some terms are in a large share of memories."""

    def __init__(self, seed: int) -> None:
        file = Path(hf_hub_download(Settings().embedding_model, "tokenizer.json"))
        vocabulary = json.loads(file.read_text())["model"]["vocab"]
        self._words = [w for w in vocabulary if w.isascii() and w.isalpha() and len(w) > 1]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))
        self.random = Random(seed)

    def words(self, least: int, most: int) -> str:
        number = self.random.randint(least, most)
        return " ".join(self.random.choices(self._words, cum_weights=self._weights, k=number))


def fill(home: str, size: int, *, synthetic: bool) -> None:
    prose, noise = Prose(0), np.random.default_rng(0)
    with Orrin(home, clock=VirtualClock(NOW), seed=0) as agent:
        agent.remember("The first memory has the model loaded")
        agent.settle()
        vectors = agent._core.features["memory"].memories.vectors
        for start in range(1, size, BATCH):
            with agent._core.store.transaction():  # one commit for each batch
                ids = [
                    agent.remember(
                        prose.words(8, 24),
                        speaker=SPEAKERS[number % len(SPEAKERS)],
                        time=NOW - timedelta(days=730 * (1 - number / size)),
                        thread=str(number // 20),
                    )
                    for number in range(start, min(start + BATCH, size))
                ]
                if synthetic:
                    vectors.add(ids, noise.standard_normal((len(ids), 384), np.float32))
        agent.settle()


def measure(home: str) -> None:
    prose, seconds, cpu, resident = Prose(1), [], [], 0
    with Orrin(home, clock=VirtualClock(NOW), seed=0) as agent:
        agent.settle()
        for number in range(300):
            who, when = prose.random.choice(SPEAKERS), " last March" * (number % 5 == 0)
            query = f"What did {who} say about {prose.words(3, 8)}{when}?"
            started, cpu_started = time.perf_counter(), time.process_time()
            assert len(agent.recall(query)) == 10
            seconds.append(time.perf_counter() - started)
            cpu.append(time.process_time() - cpu_started)
            resident = max(resident, psutil.Process().memory_info().rss)
        print(f"{agent.status().memories:,} memories, by {agent.status().recall}")
        for name, values in (("Recall time", seconds), ("Recall CPU", cpu)):
            p95 = quantiles(values, n=20)[-1]
            print(f"{name}: median {median(values) * 1e3:.0f} ms, p95 {p95 * 1e3:.0f} ms")
        print(
            f"Resident: {resident >> 20} MiB; file: {agent.home.database.stat().st_size >> 20} MiB"
        )
        started = time.perf_counter()
        agent.forget(1)
        print(f"Forgetting one: {time.perf_counter() - started:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--synthetic", action="store_true", help="random vectors: much quicker")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        fill(home, options.size, synthetic=options.synthetic)
        process = get_context("spawn").Process(target=measure, args=(home,))
        process.start()
        process.join()


if __name__ == "__main__":
    main()
