"""Fits the weights by which a later statement is taken for a change or for a remark.

Each file of `changed_facts/` is scored with weights that were fitted on the others.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.corrections import BOTH_HOLD, sections
from orrin import Settings
from orrin.memory.answering import bearing, remarks
from orrin.memory.answering.comparison import Comparison, Fact
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.questions import understand
from orrin.memory.answering.quotes import Quote
from orrin.memory.answering.sequels import Sequel
from orrin.memory.encoder import Encoder
from orrin.memory.model_files import VOCABULARY, ModelFiles
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

NOW = datetime(2027, 3, 1, tzinfo=UTC)
PENALTY = 1.0


def told(text: str) -> Quote:
    return Quote(text, Memory(id=0, text=text, origin=origins.USER, kind=MemoryKind.TOLD, time=NOW))


def examples(file: Path, encoder: Encoder) -> Iterator[tuple[list[float], bool]]:
    """The evidence and the truth, for each case of two statements that the weights could decide."""
    for name, lines in sections(file):
        for statements, asked, _ in (line.split(" => ") for line in lines):
            *facts, later = statements.replace(" ;; ", " ; ").split(" ; ")
            question = understand(asked, NOW)
            nearness = float(encoder.encode(facts[0]) @ encoder.encode(later))
            sequel = Sequel(told(later), is_next=" ;; " in statements, nearness=nearness)
            pair = Comparison(Fact(question, told(facts[0]), Meanings(encoder, asked)), sequel)
            if len(facts) == 1 and bearing.may_bear(pair) and not bearing.restates(pair):
                yield list(remarks.evidence(pair).values()), not name.startswith(BOTH_HOLD)


def fit(evidence: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """By Newton's method."""
    weights = np.zeros(evidence.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-evidence @ weights))
        slope = evidence.T @ (truth - chance) - PENALTY * weights
        bend = (evidence.T * chance * (1 - chance)) @ evidence + PENALTY * np.eye(len(weights))
        weights += np.linalg.solve(bend, slope)
    return weights


def main() -> None:
    weights_file = ("onnx/model_quantized.onnx",)
    encoder = Encoder(*ModelFiles(Settings().embedding_model, weights_file, (VOCABULARY,)).find())
    files = sorted(Path(__file__).with_name("changed_facts").glob("development*.txt"))
    rows = [(n, *each) for n, file in enumerate(files) for each in examples(file, encoder)]
    fold, evidence, truth = (np.array(column) for column in zip(*rows, strict=True))
    odds = np.zeros(len(rows))
    for own in (fold == n for n in range(len(files))):
        odds[own] = evidence[own] @ fit(evidence[~own], truth[~own])
    is_first = odds > bearing.UNSURE_FROM
    print(dict(zip(remarks.WEIGHTS, fit(evidence, truth).round(1).tolist(), strict=True)))
    print(
        f"cross-validated: {np.mean(is_first[truth]):.0%} of {truth.sum()} changes,"
        f" {np.mean(~is_first[~truth]):.0%} of {(~truth).sum()} remarks"
    )


if __name__ == "__main__":
    main()
