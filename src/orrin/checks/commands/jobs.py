"""`orrin job`. Whatever is wrong with Orrin, the job runs, with its own output and status."""

import os
import signal
import subprocess
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from typing import IO, Annotated

import typer

from orrin.base.errors import OrrinError
from orrin.base.home import Home
from orrin.base.text.display import printable
from orrin.checks.operations import Checks
from orrin.checks.types import JobEvent
from orrin.surfaces.cli.connecting import connected, find_daemon

Every = Annotated[
    str, typer.Option(help="Such as '1 day' or '0 3 * * 1-5'. By default it is learned.")
]
Within = Annotated[str, typer.Option(help="How long a run may take. By default it is learned.")]

_NOT_FOUND, _NOT_RUNNABLE = 127, 126
_LAST_OUTPUT_WITHIN = 1.0


def job(
    name: str,
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND")],
    every: Every = "",
    within: Within = "",
) -> None:
    """Run a command, and be told if it fails, takes far too long, or does not run on time."""
    start = JobEvent(name=name, event="start", every=every, within=within)
    starting = threading.Thread(target=_report_start, args=(start,), daemon=True)
    starting.start()
    began = time.monotonic()
    status, output = _run(command)
    finish = replace(start, event="finish", status=status, output=output)
    finish = replace(finish, seconds=time.monotonic() - began)
    starting.join()
    try:
        with connected() as agent:
            agent.use(Checks).report_job(finish)
    except (OrrinError, OSError) as error:
        typer.echo(printable(f"orrin: this run was not recorded: {error}"), err=True)
    raise typer.Exit(status)


def _report_start(event: JobEvent) -> None:
    """With no daemon, there is nobody to see it take too long."""
    with suppress(OrrinError, OSError):  # its end is reported too, and that says what is wrong
        if daemon := find_daemon(Home.default()):
            daemon.use(Checks).report_job(event)


def _run(command: list[str]) -> tuple[int, str]:
    """Its exit status as a shell gives it, and the end of its output."""
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError as error:
        typer.echo(complaint := printable(f"orrin: {command[0]}: {error.strerror}"), err=True)
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_RUNNABLE, complaint
    signal.signal(signal.SIGINT, lambda *_: None)  # the terminal sends it to the job as well
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: process.send_signal(number))
    last: deque[int] = deque(maxlen=8000)
    copiers = [_Copier(process.stdout, 1, last), _Copier(process.stderr, 2, last)]
    status = process.wait()
    for copier in copiers:
        copier.finish()
    lines = bytes(last).decode(errors="replace").splitlines()
    whole = lines[1:] if len(last) == last.maxlen else lines  # a cut line may have lost its label
    return status if status >= 0 else 128 - status, "\n".join(whole)


class _Copier(threading.Thread):
    def __init__(self, source: IO[bytes] | None, to: int, last: deque[int]) -> None:
        super().__init__(daemon=True)
        assert source
        self._source, self._to, self._last = source, to, last
        self._is_writing = False
        self.start()

    def run(self) -> None:
        with self._source, suppress(OSError):  # closing it passes a broken pipe on to the job
            while piece := os.read(self._source.fileno(), 1 << 16):
                self._last.extend(piece[-8000:])
                self._is_writing = True
                while piece:
                    piece = piece[os.write(self._to, piece) :]
                self._is_writing = False

    def finish(self) -> None:
        """A slow reader is waited for, but not a server that the job has left running."""
        self.join(_LAST_OUTPUT_WITHIN)
        while self.is_alive() and self._is_writing:
            self.join(_LAST_OUTPUT_WITHIN)
