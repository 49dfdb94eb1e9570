"""The embedding model's files: finding them on this machine, and downloading them."""

import logging
import threading
import time
from functools import partial
from pathlib import Path
from typing import Any

from orrin.base.clock import HOUR

WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
VOCABULARY = "tokenizer.json"
REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
"""Stored vectors are of no use with other weights, so the default model may never change."""


class Download(threading.Thread):
    """It goes by real time, as the network does."""

    def __init__(self, repository: str, pause: float) -> None:
        super().__init__(name="download", daemon=True)
        self.pause = min(pause, HOUR)
        self.retry_at = 0.0
        self.share = 0.0
        self._repository = repository

    @property
    def has_failed(self) -> bool:
        return not self.is_alive() and not find(self._repository)

    def run(self) -> None:
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
        from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        repository, revision = self._repository, REVISIONS.get(self._repository)
        download = partial(hf_hub_download, repository, revision=revision, token=False)
        try:
            for name in WEIGHTS:
                try:
                    # Offline this fails at once, where a download would keep trying.
                    get_hf_file_metadata(
                        hf_hub_url(repository, name, revision=revision), token=False
                    )
                except errors.EntryNotFoundError:
                    continue
                download(name, tqdm_class=self._bar(True))
                download(VOCABULARY, tqdm_class=self._bar(False))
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


def is_folder(name: str) -> bool:
    return name.startswith(("/", "~", ".")) or name.count("/") > 1


def find(name: str) -> tuple[str, str] | None:
    """The weights and the vocabulary, if both are on this machine."""

    def path_of(file: str) -> str | None:
        if is_folder(name):
            path = Path(name).expanduser() / file
            return str(path) if path.is_file() else None
        from huggingface_hub import try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(name, file, revision=REVISIONS.get(name))
        except ValueError:  # not a repository's name
            return None
        return cached if isinstance(cached, str) else None

    weights, vocabulary = next(filter(None, map(path_of, WEIGHTS)), None), path_of(VOCABULARY)
    return (weights, vocabulary) if weights and vocabulary else None
