"""A child process that exchanges JSON with Orrin."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import Pipe

import psutil
from pydantic_core import to_json


class ChildGoneError(Exception):
    """The process has ended."""


class Child:
    def __init__(
        self,
        module: str,
        *arguments: str,
        niceness: int = 0,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), *arguments],
                pass_fds=[theirs.fileno()],
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,  # away from Ctrl-C; a session of its own would undo its niceness
            )
        self._cpu_seconds = 0.0
        if niceness > os.nice(0):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, niceness)
        threading.Thread(target=self._process.wait, name="reaper", daemon=True).start()

    def send(self, message: object) -> None:
        try:
            self._connection.send_bytes(to_json(message))
        except OSError:
            raise ChildGoneError from None

    def receive(self, within: float) -> bytes | None:
        try:
            return self._connection.recv_bytes() if self._connection.poll(within) else None
        except (OSError, EOFError):
            raise ChildGoneError from None

    def usage(self) -> tuple[float, int]:
        """The CPU seconds that it has used, and the bytes of memory that it holds."""
        if self._process.returncode is None:
            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                times = process.cpu_times()
                self._cpu_seconds = times.user + times.system
                return self._cpu_seconds, process.memory_info().rss
        return self._cpu_seconds, 0

    def end(self) -> None:
        """Safe while another thread is sending or receiving, which then raises."""
        self.usage()  # while it can still be read
        self._process.kill()
