"""Follows a stack's logs, settings, code and ports, and notes when each change appears."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from typing import BinaryIO

import psutil

from benchmarks.lab.recording import Change
from benchmarks.lab.stack import Stack
from orrin.senses.host.programs import listener


class Tail:
    def __init__(self, stack: Stack, now: Callable[[], float]) -> None:
        self.changes: list[Change] = []
        self._stack, self._now = stack, now
        # Rotated files stay open, since a server may write to them a moment longer.
        self._files: dict[str, list[BinaryIO]] = {}
        self._texts: dict[str, str] = {}
        self._ports = ""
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
        for name in ("nginx.conf", "shop.py"):
            text = (self._stack.folder / name).read_text()
            if text and text != self._texts.get(name):
                self._texts[name] = text
                self._note(name, "text", text)

    def poll_ports(self) -> None:
        found = []
        for name, process in list(self._stack.running.items()):
            port = self._stack.ports[name]
            with suppress(psutil.Error):
                sockets = psutil.Process(process.pid).net_connections("tcp4")
                if any(s.status == psutil.CONN_LISTEN and s.laddr.port == port for s in sockets):
                    found.append(astuple(listener(port, "127.0.0.1", process.pid)))
        if (ports := json.dumps(sorted(found))) != self._ports:
            self._ports = ports
            self._note("", "ports", ports)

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
