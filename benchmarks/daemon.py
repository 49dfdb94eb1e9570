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


def seconds_until(check: Callable[[], object], limit: float = 600) -> float:
    started = time.perf_counter()
    while not check():
        if time.perf_counter() - started > limit:
            raise TimeoutError
        time.sleep(0.01)
    return time.perf_counter() - started


class Daemon:
    def __init__(self, home: Path, *watched: Path) -> None:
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
        self.start_seconds = seconds_until(self._is_cycling)

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.stop_seconds = seconds_until(lambda: self.process.poll() is not None)

    def call(self, route: str, **body: object):
        token = (self.home / "token").read_text()
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        data = json.dumps(body).encode() if body else None
        with self._opener.open(Request(f"{self.url}/api/{route}", data, headers)) as response:
            return json.load(response)

    def resident_mib(self) -> float:
        """With its child processes."""
        family = [self.process, *self.process.children(recursive=True)]
        return sum(process.memory_info().rss for process in family) / 2**20

    def _is_cycling(self) -> bool:
        with suppress(OSError), self._opener.open(f"{self.url}/healthz"):
            return True
        return False
