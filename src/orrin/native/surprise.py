"""How surprising a text is, and whether the model can be trusted to say so."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from orrin.native.hashing import as_array
from orrin.native.transformer import Transformer

SNIPPET = 200
"""Bytes. Less than this is too little to judge."""

_FEWEST_SNIPPETS = 5
_MARGIN = 1.5


class Calibration(NamedTuple):
    separation: float
    """The AUC between held-out snippets and the same with their words shuffled."""
    unusual_from: float
    """Bits per byte."""


def surprise(transformer: Transformer, text: bytes) -> float:
    """Bits per byte, without the counts, which would soon get used to any repetitive text."""
    return float(transformer.bits(as_array(text)).mean())


def calibrate(transformer: Transformer, held_out: bytes) -> Calibration:
    """Shuffled words are the out-of-place text that every corpus has to hand."""
    starts = range(0, len(held_out) - SNIPPET + 1, SNIPPET)
    snippets, random = [held_out[start : start + SNIPPET] for start in starts], Random(0)
    if len(snippets) < _FEWEST_SNIPPETS:
        return Calibration(0.0, 0.0)
    usual = [surprise(transformer, each) for each in snippets]
    shuffled = [surprise(transformer, _shuffled(each, random)) for each in snippets]
    unusual_from = max(np.quantile(usual, 0.99), _MARGIN * np.median(usual))
    return Calibration(auc(usual, shuffled), float(unusual_from))


def auc(low: Sequence[float], high: Sequence[float]) -> float:
    """The chance that one of `high` is above one of `low`.

    >>> auc([1, 2], [2, 3])
    0.875
    """
    return float((np.sign(np.subtract.outer(high, low)).mean() + 1) / 2)


def _shuffled(snippet: bytes, random: Random) -> bytes:
    words = snippet.split(b" ")
    if len(words) < SNIPPET / 20:  # a script that is written without spaces
        words = [each.encode() for each in snippet.decode(errors="ignore")]
        return b"".join(random.sample(words, len(words))) or snippet
    return b" ".join(random.sample(words, len(words)))
