"""How much some words sound like a change, by a ridge regression on the examples' vectors."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from itertools import groupby

import numpy as np

from orrin.memory.encoder import Encoder, Vector

_PENALTY = 1.0


def tone_of(words: str, encoder: Encoder) -> float:
    """About 1 for "went bust", and -1 for "is filthy"."""
    centre, weights = _fitted(encoder)
    return float((encoder.encode(f"it {words}") - centre) @ weights)


@lru_cache(maxsize=1)
def _fitted(encoder: Encoder) -> tuple[Vector, Vector]:
    table = tomllib.loads(files(__package__).joinpath("tones.toml").read_text(encoding="utf-8"))
    examples = sorted(
        (each.count(" "), f"it {each.strip()}", label)
        for name, label in (("changes", 1.0), ("remarks", -1.0))
        for each in re.split(r",|\n", table[name].strip())
    )
    # Those of one length go together, so that little is padding.
    batches = ([text for _, text, _ in run] for _, run in groupby(examples, lambda each: each[0]))
    vectors = np.concatenate([encoder.encode_together(batch) for batch in batches])
    centre = vectors.mean(axis=0)
    centred, labels = vectors - centre, np.array([label for *_, label in examples])
    spread = centred.T @ centred + _PENALTY * np.eye(len(centre))
    return centre, np.linalg.solve(spread, centred.T @ labels).astype(np.float32)
