"""A model's files: finding them on this machine, and downloading them."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from orrin.base.clock import HOUR, MINUTE
from orrin.base.processes import Child, ChildGoneError

VOCABULARY = "tokenizer.json"
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "deepset/roberta-base-squad2": "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
}
"""Stored vectors are of no use with other weights, and the reader's thresholds are for its own."""


class ModelFiles:
    def __init__(self, name: str, *wanted: Sequence[str]) -> None:
        """Of each that is wanted, the first name that exists will do. The weights come first."""
        self.name = name
        self._wanted = wanted
        self._is_folder = name.startswith(("/", "~", ".")) or name.count("/") > 1
        self._download: Child | None = None
        self._share = 0.0
        self._pause = 0.0
        self._retry_at = 0.0
        """In real time, which is the network's."""

    @property
    def is_downloading(self) -> bool:
        return self._download is not None

    def find(self) -> list[str] | None:
        """Their paths, if all are on this machine."""
        paths = [next(filter(None, map(self._path_of, names)), "") for names in self._wanted]
        return paths if all(paths) else None

    def fetch(self) -> float | None:
        """Move the download on. Returns the seconds until the next call, or None if it is over."""
        if self._download is None:
            if self._is_folder or self.find():
                return None
            if time.monotonic() < self._retry_at:
                return self._pause
            request = json.dumps([self.name, REVISIONS.get(self.name), self._wanted])
            self._download = Child("orrin.memory.download", request)
        try:
            if share := self._download.receive(1.0):  # a step stays short however slow it is
                self._share = float(share)
        except ChildGoneError:
            self._pause = min(2 * self._pause or MINUTE, HOUR)
            self._retry_at = time.monotonic() + self._pause
            self.close()
        return 0.0

    def close(self) -> None:
        if self._download:
            self._download.end()
        self._download, self._share = None, 0.0

    def why_missing(self) -> str:
        if self._is_folder:
            return f"{self.name} lacks {' or '.join(names[-1] for names in self._wanted)}"
        if self._download:
            return f"downloading {self.name}, {self._share:.0%}"
        if not self._pause:
            return f"`orrin run` has yet to download {self.name}"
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
