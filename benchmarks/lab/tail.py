"""Follows a stack's logs and nginx.conf, and notes when each change appears."""

import os
import sys
from collections.abc import Callable
from typing import BinaryIO

from benchmarks.lab.recording import Change
from benchmarks.lab.stack import Stack


class Tail:
    def __init__(self, stack: Stack, now: Callable[[], float]) -> None:
        self.changes: list[Change] = []
        self._stack, self._now = stack, now
        # Rotated files stay open, since a server may write to them a moment longer.
        self._files: dict[str, list[BinaryIO]] = {}
        self._config = ""
        self._paths = {
            str(stack.folder): "/srv/shop",
            sys.prefix: "/srv/shop/venv",
            sys.base_prefix: "/usr",
        }

    def poll(self) -> None:
        for path in sorted(self._stack.logs.glob("*.log")):
            files = self._files.setdefault(path.name, [])
            for file in files:
                self._read(path.name, file)
            if path.exists() and not (files and _same(files[-1], path)):
                if files:
                    self._note(path.name, "rotated")
                files.append(path.open("rb"))
                self._read(path.name, files[-1])
        config = (self._stack.folder / "nginx.conf").read_text()
        if config and config != self._config:
            self._config = config
            self._note("nginx.conf", "text", config)

    def close(self) -> None:
        for files in self._files.values():
            for file in files:
                file.close()

    def _read(self, name: str, file: BinaryIO) -> None:
        *lines, unfinished = file.read().split(b"\n")
        file.seek(-len(unfinished), os.SEEK_CUR)
        for line in lines:
            self._note(name, "line", line.decode(errors="replace"))

    def _note(self, name: str, kind: str, text: str = "") -> None:
        for real, shown in self._paths.items():
            text = text.replace(real, shown)
        self.changes.append(Change(self._now(), name, kind, text))


def _same(file: BinaryIO, path: os.PathLike) -> bool:
    return os.path.samestat(os.fstat(file.fileno()), os.stat(path))
