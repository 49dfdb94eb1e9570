"""A real `orrin run` in a throw-away home, for the benchmarks to measure."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil

ORRIN = str(Path(sys.executable).with_name("orrin"))


def seconds_until(check: Callable[[], object], limit: float = 600, every: float = 0.01) -> float:
    started = time.perf_counter()
    while not check():
        if time.perf_counter() - started > limit:
            raise TimeoutError
        time.sleep(every)
    return time.perf_counter() - started


class Daemon:
    def __init__(self, home: Path, *watched: Path, wait: bool = True) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        self.home = home
        self.url = f"http://127.0.0.1:{port}"
        self._opener = build_opener(ProxyHandler({}))
        self.process = psutil.Popen(
            [ORRIN, "run", "--no-browser", f"--port={port}", *(f"--watch={p}" for p in watched)],
            env=os.environ | {"ORRIN_DATA_HOME": str(home)},
            stdout=subprocess.DEVNULL,
        )
        if wait:
            self.start_seconds = seconds_until(self._is_cycling)

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.terminate()
        self.stop_seconds = seconds_until(lambda: self.process.poll() is not None)

    def call(self, route: str, method: str | None = None, /, **body: object):
        with self.open(route, method, **body) as response:
            return json.load(response)

    def open(self, route: str, method: str | None = None, /, **body: object):
        token = (self.home / "token").read_text()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        data = json.dumps(body).encode() if body else None
        return self._opener.open(Request(f"{self.url}/api/{route}", data, headers, method=method))

    def family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def resident_mib(self) -> float:
        """With its child processes."""
        return self.total(lambda process: process.memory_info().rss) / 2**20

    def total(self, measure: Callable[[psutil.Process], float]) -> float:
        """Over it and its children, which may end at any moment."""
        total = 0.0
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                total += measure(process)
        return total

    def _is_cycling(self) -> bool:
        with suppress(OSError), self._opener.open(f"{self.url}/healthz"):
            return True
        return False
