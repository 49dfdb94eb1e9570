"""The embedding model, once it can be had. Recall goes on without it meanwhile."""

import threading
import time

from orrin.base.clock import MINUTE
from orrin.core.faults import Faults
from orrin.memory.encoder import Encoder, load_encoder
from orrin.memory.model_files import VOCABULARY, WEIGHTS, Download, find, is_folder
from orrin.memory.vectors import Vectors


class Model:
    def __init__(self, name: str | None, vectors: Vectors, faults: Faults) -> None:
        """With no name, embeddings are off."""
        self.name = name
        self._vectors = vectors
        self._faults = faults
        self._loading = threading.Lock()
        self._failure = ""
        self._download: Download | None = None

    @property
    def encoder(self) -> Encoder | None:
        return self._vectors.encoder

    @property
    def is_downloading(self) -> bool:
        return bool(self._download and self._download.is_alive())

    def load(self) -> Encoder | None:
        """From this machine only. It takes about half a second the first time."""
        with self._loading:
            if self.name and not (self.encoder or self._failure) and (files := find(self.name)):
                with self._faults.boundary("embedding model") as boundary:
                    encoder = load_encoder(*files)
                    encoder.encode("a model of the wrong shape fails here")
                    self._vectors.belong_to(self.name, encoder)
                self._failure = boundary.error
        return self.encoder

    def fetch(self) -> float | None:
        """Move the download on. Returns the seconds until the next call, or None if it is over."""
        if not self.name or self.encoder or is_folder(self.name) or find(self.name):
            return None
        last = self._download
        if last is None or (not last.is_alive() and time.monotonic() >= last.retry_at):
            self._download = last = Download(self.name, 2 * last.pause if last else MINUTE)
            last.start()
        last.join(1.0)  # a step stays short however slow the network is
        return last.pause if last.has_failed else 0.0

    def state(self) -> str:
        """How recall works at the moment, in words."""
        if not self.name:
            return "keywords only: embeddings are switched off"
        if self._failure:
            return f"keywords only: {self.name} cannot be loaded: {self._failure}"
        if self.encoder or find(self.name):
            return f"keywords and embeddings ({self.name})"
        if is_folder(self.name):
            return f"keywords only: {self.name} lacks {VOCABULARY} or {WEIGHTS[-1]}"
        if self._download is None:
            return f"keywords only, until `orrin run` has downloaded {self.name}"
        if self._download.has_failed:
            return f"keywords only: offline, or {self.name} is not to be had; will try again"
        return f"keywords only: downloading {self.name}, {self._download.share:.0%}"
