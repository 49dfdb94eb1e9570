"""Fits the ranking's weights on LoCoMo, and scores each conversation with a fit on the others."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import locomo
from orrin import Orrin
from orrin.memory import ranking, search

Example = tuple[np.ndarray, np.ndarray]
"""The features of one question's pool, and each memory's share of the evidence."""

RIDGE = 3.0


def examples(sample: dict) -> list[Example]:
    found = []
    with (
        tempfile.TemporaryDirectory() as home,
        Orrin(home, clock=locomo.clock_after(sample)) as agent,
    ):
        ids = locomo.tell(agent, sample)
        agent.settle()
        memories = agent._core.features["memory"].memories
        for question, _, evidence in locomo.questions(sample, ids):
            pool = memories._search.gather(question, search.CANDIDATES, memories.vectors.encoder)
            features = ranking.features(pool)
            shares = np.array([memory.id in evidence for memory in pool.memories]) / len(evidence)
            found.append((np.column_stack([features[name] for name in ranking.WEIGHTS]), shares))
    return found


def fit(training: list[Example]) -> np.ndarray:
    """Damped Newton steps on the conditional logit's likelihood."""
    penalty = RIDGE * np.vstack([features for features, _ in training]).var(axis=0)
    weights = np.zeros(len(penalty))
    for step in range(12):
        gradient, curvature = -penalty * weights, np.diag(penalty)
        for features, shares in training:
            odds = np.exp(features @ weights - (features @ weights).max())
            chances = odds / odds.sum()
            centred = features - chances @ features
            gradient += shares @ centred
            curvature += shares.sum() * (centred.T * chances) @ centred
        weights += np.linalg.solve(curvature, gradient) * (0.3 if step < 4 else 1.0)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds LoCoMo's conversations as JSON")
    groups = [examples(sample) for sample in locomo.conversations(parser.parse_args().folder)]
    recalls = []
    for left_out in groups:
        weights = fit([each for group in groups if group is not left_out for each in group])
        own = [shares[np.argsort(-features @ weights)[:10]].sum() for features, shares in left_out]
        print(f"Left out: {np.mean(own):.3f} on {len(own)} questions")
        recalls += own
    print(f"Evidence recall@10, leaving one conversation out: {np.mean(recalls):.3f}")
    weights = fit([each for group in groups for each in group])
    for name, weight in zip(ranking.WEIGHTS, weights, strict=True):
        print(f"  {name}: {weight:.1f}")


if __name__ == "__main__":
    main()
