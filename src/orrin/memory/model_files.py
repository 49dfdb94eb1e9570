"""A model's files: finding them on this machine, and downloading them."""

import logging
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from orrin.base.clock import HOUR, MINUTE

VOCABULARY = "tokenizer.json"
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
}
"""Stored vectors are of no use with other weights, and the reader's thresholds are for its own."""


class ModelFiles:
    def __init__(self, name: str, *wanted: Sequence[str]) -> None:
        """Of each that is wanted, the first name that exists will do. The weights come first."""
        self.name = name
        self._wanted = wanted
        self._is_folder = name.startswith(("/", "~", ".")) or name.count("/") > 1
        self._download: _Download | None = None

    @property
    def is_downloading(self) -> bool:
        return bool(self._download and self._download.is_alive())

    def find(self) -> list[str] | None:
        """Their paths, if all are on this machine."""
        paths = [next(filter(None, map(self._path_of, names)), "") for names in self._wanted]
        return paths if all(paths) else None

    def fetch(self) -> float | None:
        """Move the download on. Returns the seconds until the next call, or None if it is over."""
        if self._is_folder or self.find():
            return None
        last = self._download
        if last is None or (not last.is_alive() and time.monotonic() >= last.retry_at):
            pause = min(2 * last.pause, HOUR) if last else MINUTE
            self._download = last = _Download(self.name, self._wanted, pause)
            last.start()
        last.join(1.0)  # a step stays short however slow the network is
        return 0.0 if last.is_alive() or self.find() else last.pause

    def why_missing(self) -> str:
        if self._is_folder:
            return f"{self.name} lacks {' or '.join(names[-1] for names in self._wanted)}"
        if self._download is None:
            return f"`orrin run` has yet to download {self.name}"
        if self._download.is_alive():
            return f"downloading {self.name}, {self._download.share:.0%}"
        return f"offline, or {self.name} is not to be had; will try again"

    def _path_of(self, file: str) -> str | None:
        if self._is_folder:
            path = Path(self.name).expanduser() / file
            return str(path) if path.is_file() else None
        from huggingface_hub import try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.name, file, revision=REVISIONS.get(self.name))
        except ValueError:  # not a repository's name
            return None
        return cached if isinstance(cached, str) else None


class _Download(threading.Thread):
    """It goes by real time, as the network does."""

    def __init__(self, repository: str, wanted: Sequence[Sequence[str]], pause: float) -> None:
        super().__init__(name="download", daemon=True)
        self.pause = pause
        self.retry_at = 0.0
        self.share = 0.0
        self._repository = repository
        self._revision = REVISIONS.get(repository)
        self._wanted = wanted

    def run(self) -> None:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            for names in self._wanted:
                if (name := next(filter(self._exists, names), None)) is None:
                    return
                bar = self._bar(counts=names is self._wanted[0])
                hf_hub_download(
                    self._repository, name, revision=self._revision, token=False, tqdm_class=bar
                )
        except (OSError, ValueError, httpx.HTTPError):
            pass  # the missing files tell of it
        finally:
            self.retry_at = time.monotonic() + self.pause

    def _exists(self, name: str) -> bool:
        """Offline this fails at once, where a download would keep trying."""
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

        url = hf_hub_url(self._repository, name, revision=self._revision)
        try:
            get_hf_file_metadata(url, token=False)
        except errors.EntryNotFoundError:
            return False
        return True

    def _bar(self, *, counts: bool) -> Any:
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
