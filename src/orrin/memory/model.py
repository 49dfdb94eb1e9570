"""Finding, downloading and loading the embedding model. Recall goes on without it meanwhile."""

import logging
import threading
import time
from pathlib import Path
from typing import Any

from orrin.clock import HOUR, MINUTE
from orrin.faults import Faults
from orrin.memory.encoder import Encoder, load_encoder
from orrin.memory.vectors import Vectors

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_VOCABULARY = "tokenizer.json"


class Model:
    def __init__(self, name: str | None, vectors: Vectors, faults: Faults) -> None:
        """With no name, embeddings are off."""
        self.name = name
        self.is_kept_up = True
        """Off in a passing command, which has no time for a download or a backlog."""
        self._vectors = vectors
        self._faults = faults
        self._loading = threading.Lock()
        self._failure = ""
        self._download: _Download | None = None

    @property
    def encoder(self) -> Encoder | None:
        return self._vectors.encoder

    @property
    def is_downloading(self) -> bool:
        return bool(self._download and self._download.is_alive())

    def load(self) -> Encoder | None:
        """From this machine only. It takes about half a second the first time."""
        with self._loading:
            if self.name and not (self.encoder or self._failure) and (files := _find(self.name)):
                with self._faults.boundary("embedding model") as boundary:
                    encoder = load_encoder(*files)
                    encoder.encode("a model of the wrong shape fails here")
                    self._vectors.belong_to(self.name, encoder)
                self._failure = boundary.error
        return self.encoder

    def fetch(self) -> float | None:
        """Move the download on. Returns the seconds until the next call, or None if it is over."""
        if not self.name or self.encoder or _is_folder(self.name) or _find(self.name):
            return None
        last = self._download
        if last is None or (not last.is_alive() and time.monotonic() >= last.retry_at):
            self._download = last = _Download(self.name, 2 * last.pause if last else MINUTE)
            last.start()
        last.join(1.0)  # a step stays short however slow the network is
        return last.pause if last.has_failed else 0.0

    def state(self) -> str:
        """How recall works at the moment, in words."""
        if not self.name:
            return "keywords only: embeddings are switched off"
        if self._failure:
            return f"keywords only: {self.name} cannot be loaded: {self._failure}"
        if self.encoder or _find(self.name):
            return f"keywords and embeddings ({self.name})"
        if _is_folder(self.name):
            return f"keywords only: {self.name} lacks {_VOCABULARY} or {_WEIGHTS[-1]}"
        if self._download is None:
            return f"keywords only, until `orrin run` has downloaded {self.name}"
        if self._download.has_failed:
            return f"keywords only: offline, or {self.name} is not to be had; will try again"
        return f"keywords only: downloading {self.name}, {self._download.share:.0%}"


class _Download(threading.Thread):
    """It goes by real time, as the network does."""

    def __init__(self, repository: str, pause: float) -> None:
        super().__init__(name="download", daemon=True)
        self.pause = min(pause, HOUR)
        self.retry_at = 0.0
        self.share = 0.0
        self._repository = repository

    @property
    def has_failed(self) -> bool:
        return not self.is_alive() and not _find(self._repository)

    def run(self) -> None:
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
        from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            for name in _WEIGHTS:
                try:
                    # Offline this fails at once, where a download would keep trying.
                    get_hf_file_metadata(hf_hub_url(self._repository, name), token=False)
                except errors.EntryNotFoundError:
                    continue
                hf_hub_download(self._repository, name, token=False, tqdm_class=self._bar(True))
                hf_hub_download(
                    self._repository, _VOCABULARY, token=False, tqdm_class=self._bar(False)
                )
                return
        except (OSError, ValueError, httpx.HTTPError):
            pass  # `has_failed` tells of it
        finally:
            self.retry_at = time.monotonic() + self.pause

    def _bar(self, counts: bool) -> Any:
        from huggingface_hub.utils.tqdm import tqdm

        download = self

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                if counts and self.total:
                    download.share = self.n / self.total

        return Bar


def _is_folder(name: str) -> bool:
    return name.startswith(("/", "~", ".")) or name.count("/") > 1


def _find(name: str) -> tuple[str, str] | None:
    """The weights and the vocabulary, if both are on this machine."""

    def path_of(file: str) -> str | None:
        if _is_folder(name):
            path = Path(name).expanduser() / file
            return str(path) if path.is_file() else None
        from huggingface_hub import try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(name, file)
        except ValueError:  # not a repository's name
            return None
        return cached if isinstance(cached, str) else None

    weights, vocabulary = next(filter(None, map(path_of, _WEIGHTS)), None), path_of(_VOCABULARY)
    return (weights, vocabulary) if weights and vocabulary else None
