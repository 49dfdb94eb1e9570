"""Text into vectors, with a sentence encoder run by ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
"""Of unit length; or several such, one to a row."""

MOST_TOKENS = 256
_MOST_CHARACTERS = 10 * MOST_TOKENS


def open_session(weights: str) -> Any:
    """A model in ONNX Runtime, which keeps to one core."""
    # Or loading it stores an identifier of the machine, and queues a report to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the caller's program loaded it first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep the longest text's buffers for good
    return onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])


class Encoder:
    """Any thread may use it."""

    def __init__(self, weights: str, vocabulary: str) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=MOST_TOKENS), None
        self._tokenizer = tokenizer.compile()
        self._session = open_session(weights)
        self._inputs = [each.name for each in self._session.get_inputs()]

    def encode(self, text: str) -> Vector:
        vector: Vector = self.encode_together([text])[0]
        return vector

    def knows(self, word: str) -> bool:
        """Whether it is common enough to be one token, between the two that frame a text."""
        return len(self._tokenizer.encode(word).ids) == len(self._tokenizer.encode("a").ids)

    def encode_together(self, texts: Sequence[str]) -> Vector:
        """Quicker for short texts, but with quantised weights each shifts the others a little."""
        rows = [self._tokenizer.encode(text[:_MOST_CHARACTERS]).ids for text in texts]
        ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
        mask = np.zeros_like(ids)
        for index, row in enumerate(rows):
            ids[index, : len(row)], mask[index, : len(row)] = row, 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        pooled = (states * mask[..., None].astype(np.float32)).sum(axis=1)
        vectors: Vector = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return vectors


@lru_cache(maxsize=1)
def load_encoder(weights: str, vocabulary: str) -> Encoder:
    """Agents in one process share it."""
    return Encoder(weights, vocabulary)
