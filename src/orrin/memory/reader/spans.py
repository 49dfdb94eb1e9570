"""Finds the words of a passage that answer a question. Run as a module, it serves `Reader`."""

import json
import sys
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from orrin.base.processes import Parent

MOST_TOKENS = 384
_MOST_ASKED = 64
_LONGEST_ANSWER = 30
_NEVER = -1000.0
_OPENING, _CLOSING = 0, 2
"""The ids of RoBERTa's <s> and </s>."""


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    margin: float
    """The log of how much likelier it is than that the passage has no answer."""


def load_tokenizer(vocabulary: str, merges: str) -> Any:
    """RoBERTa's byte-level BPE. It has no special tokens, so a "</s>" in a note is only text."""
    from tokenizers import Tokenizer

    _version, *pairs = Path(merges).read_text(encoding="utf-8").splitlines()
    model = {"type": "BPE", "vocab": json.loads(Path(vocabulary).read_bytes()), "merges": pairs}
    by_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    parts = {"version": "1.0", "model": model, "pre_tokenizer": by_bytes, "decoder": by_bytes}
    return Tokenizer.from_str(json.dumps(parts)).compile()


class SpanFinder:
    def __init__(self, network: str, vocabulary: str, merges: str) -> None:
        from orrin.memory.encoder import open_session

        self._tokenizer = load_tokenizer(vocabulary, merges)
        self._session = open_session(network)

    def find(self, question: str, passage: str, skip: int) -> Span:
        """The answer is not in the first `skip` characters, and nor past `MOST_TOKENS`."""
        opening = [_OPENING, *self._ids(question)[-_MOST_ASKED:], _CLOSING, _CLOSING]
        read = self._ids(passage)[: MOST_TOKENS - len(opening) - 1]
        if not read:
            return Span(0, 0, _NEVER)
        ids = np.array([[*opening, *read, _CLOSING]])
        inputs = {"ids": ids, "positions": np.arange(ids.size)[None]}
        logits = self._session.run(None, inputs)[0][0]
        starts, ends = logits[len(opening) : -1].T
        # A token of this vocabulary is spelt with one character for each of its bytes.
        borders = [0, *accumulate(len(self._tokenizer.id_to_token(id_) or "") for id_ in read)]
        allowed = np.tril(np.triu(np.ones((len(read), len(read)), bool)), _LONGEST_ANSWER)
        allowed[np.array(borders[1:]) <= len(passage[:skip].encode())] = False
        scores = np.where(allowed, starts[:, None] + ends, _NEVER)
        first, last = divmod(int(scores.argmax()), len(read))
        data = passage.encode()
        start, end = (len(data[: borders[at]].decode(errors="ignore")) for at in (first, last + 1))
        start += len(passage[start:end]) - len(passage[start:end].lstrip())
        return Span(start, end, float(scores.max() - logits[0].sum()))

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)


if __name__ == "__main__":
    parent = Parent()
    finder = SpanFinder(*sys.argv[2:])
    for request in parent.requests(float(sys.argv[1])):
        parent.send(finder.find(*request))
