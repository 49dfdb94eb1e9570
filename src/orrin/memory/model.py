"""The embedding model, once it can be had. Recall goes on without it meanwhile."""

import threading

from orrin.core.faults import Faults
from orrin.memory.encoder import Encoder, load_encoder
from orrin.memory.model_files import VOCABULARY, ModelFiles
from orrin.memory.vectors import Vectors

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")


class Model:
    def __init__(self, name: str | None, vectors: Vectors, faults: Faults) -> None:
        """With no name, embeddings are off."""
        self.name = name
        self._vectors = vectors
        self._faults = faults
        self._loading = threading.Lock()
        self._failure = ""
        self._files = ModelFiles(name, _WEIGHTS, (VOCABULARY,)) if name else None

    @property
    def encoder(self) -> Encoder | None:
        return self._vectors.encoder

    @property
    def is_downloading(self) -> bool:
        return bool(self._files and self._files.is_downloading)

    def load(self) -> Encoder | None:
        """From this machine only. It takes about half a second the first time."""
        with self._loading:
            files = self._files
            if files and not (self.encoder or self._failure) and (paths := files.find()):
                with self._faults.boundary("embedding model") as boundary:
                    encoder = load_encoder(*paths)
                    encoder.encode("a model of the wrong shape fails here")
                    self._vectors.belong_to(files.name, encoder)
                self._failure = boundary.error
        return self.encoder

    def fetch(self) -> float | None:
        """Move the download on. Returns the seconds until the next call, or None if it is over."""
        files = self._files
        return files.fetch() if files and (files.is_downloading or not self.encoder) else None

    def close(self) -> None:
        if self._files:
            self._files.close()

    def state(self) -> str:
        """How recall works at the moment, in words."""
        if not self._files:
            return "keywords only: embeddings are switched off"
        if self._failure:
            return f"keywords only: {self.name} cannot be loaded: {self._failure}"
        if self.encoder or self._files.find():
            return f"keywords and embeddings ({self.name})"
        return f"keywords only: {self._files.why_missing()}"
