"""Builds a RoBERTa question-answering network (Liu et al., 2019) for ONNX Runtime, in 8 bits.

The model is published only as PyTorch's weights. Run as a module, this converts them.
"""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orrin.base.processes import Parent
from orrin.memory.reader.onnx_file import CONTRIB, Graph

Floats = NDArray[np.float32]

_MOST_IN_A_PRODUCT = 63
"""With all 8 bits, the sums overflow on processors that have AVX2 but not VNNI."""


class _Network:
    def __init__(self, weights: Mapping[str, Floats], config: Mapping[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._graph = Graph()

    def model(self) -> bytes:
        """From token ids and their positions, to each token's logits as a start and as an end."""
        graph = self._graph
        states = self._embedded(graph.input("ids", "int64"), graph.input("positions", "int64"))
        for layer in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"roberta.encoder.layer.{layer}")
        head = graph.constant(self._weights["qa_outputs.weight"].T)
        logits = graph.node("MatMul", [states, head])
        return graph.model(graph.node("Add", [logits, self._stored("qa_outputs.bias")]))

    def _embedded(self, ids: str, positions: str) -> str:
        graph, name = self._graph, "roberta.embeddings"
        words, scales = _quantised(self._weights[f"{name}.word_embeddings.weight"], 127)
        rows = graph.cast(graph.node("Gather", [graph.constant(words), ids]), "float32")
        rows = graph.node("Mul", [rows, graph.node("Gather", [graph.constant(scales), ids])])
        first = self._config["pad_token_id"] + 1  # where RoBERTa counts positions from
        places = self._weights[f"{name}.position_embeddings.weight"][first:]
        places = places + self._weights[f"{name}.token_type_embeddings.weight"][0]
        return self._normed(rows, graph.node("Gather", [graph.constant(places), positions]), name)

    def _layer(self, states: str, name: str) -> str:
        graph, heads = self._graph, self._config["num_attention_heads"]
        parts = [self._linear(states, f"{name}.attention.self.{each}") for each in _PROJECTIONS]
        attended = graph.node("MultiHeadAttention", parts, CONTRIB, num_heads=heads)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        states = self._normed(attended, states, f"{name}.attention.output")
        wide = graph.node("Gelu", [self._linear(states, f"{name}.intermediate.dense")], CONTRIB)
        return self._normed(self._linear(wide, f"{name}.output.dense"), states, f"{name}.output")

    def _linear(self, states: str, name: str) -> str:
        """Each token is scaled by itself, or the few with huge values would blur all the rest."""
        graph = self._graph
        last_axis, least = graph.constant(np.array([2])), graph.constant(np.array(1e-6, "float32"))
        peaks = graph.node("ReduceMax", [graph.node("Abs", [states]), last_axis])
        peaks = graph.node("Max", [peaks, least])
        matrix, scales = _quantised(self._weights[f"{name}.weight"], _MOST_IN_A_PRODUCT)
        product = graph.node(
            "DynamicQuantizeMatMul",
            [
                graph.node("Div", [states, peaks]),
                graph.constant(matrix.T),
                graph.constant(scales[:, 0]),
            ],
            CONTRIB,
        )
        product = graph.node("Mul", [product, peaks])
        return graph.node("Add", [product, self._stored(f"{name}.bias")])

    def _normed(self, states: str, skipped: str, name: str) -> str:
        gain, bias = (self._stored(f"{name}.LayerNorm.{each}") for each in ("weight", "bias"))
        inputs, epsilon = [states, skipped, gain, bias], self._config["layer_norm_eps"]
        return self._graph.node("SkipLayerNormalization", inputs, CONTRIB, epsilon=epsilon)

    def _stored(self, name: str) -> str:
        return self._graph.constant(self._weights[name])


_PROJECTIONS = ("query", "key", "value")


def _quantised(matrix: Floats, most: int) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers within `most` of zero, and a scale for each row."""
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-12)[:, None] / most
    scaled = matrix / scales
    return np.rint(scaled, out=scaled).astype(np.int8), scales


def read_safetensors(path: str) -> dict[str, Floats]:
    """Its 32-bit tensors. The file is the length of a JSON header, that header, and the data."""
    data = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
        for name, entry in json.loads(data[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def build(weights: str, config: str, target: str) -> None:
    """The file appears whole or not at all, since other homes share it."""
    model = _Network(read_safetensors(weights), json.loads(Path(config).read_bytes())).model()
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    draft = Path(f"{target}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(model)
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


if __name__ == "__main__":
    parent = Parent()
    sys.excepthook = lambda _kind, error, _trace: parent.send(f"{type(error).__name__}: {error}")
    build(*sys.argv[1:])
    parent.send("")
