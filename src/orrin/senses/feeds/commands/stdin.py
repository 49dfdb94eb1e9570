"""Takes standard input to Orrin, a batch at a time."""

import os
import secrets
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from queue import Empty, Queue

from orrin.base.errors import HomeInUseError, InputError, OrrinError
from orrin.base.text.display import count
from orrin.base.text.lines import LineSplitter
from orrin.senses.feeds.operations import Sources
from orrin.surfaces.cli.reconnecting import visit
from orrin.values.feeds import Batch, Receipt

GATHER_FOR = 0.5
"""Seconds that a line waits for others, so that a busy source costs two commits a second."""

BATCH_LINES = 5000
BATCH_BYTES = 128 << 10
"""Even if JSON has to escape each one, a batch stays under the server's limit."""

_READ = 32 << 10
_READS_AHEAD = 16
_TURN_FOR_OTHERS = 0.12
"""Without a daemon: long enough for a command that waits for the home to get it."""


class Input:
    """When the queue is full nothing is read, so the pipe fills and its writer waits."""

    def __init__(self, descriptor: int) -> None:
        self.signal = 0
        """The one that ended the input, if any."""
        self._descriptor = descriptor
        self._pieces: Queue[bytes] = Queue(_READS_AHEAD)
        self._failure = ""
        self._has_ended = False

    def batches(self) -> Iterator[list[str]]:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._interrupt)
        threading.Thread(target=self._read, daemon=True).start()
        splitter = LineSplitter()
        while not self._has_ended:
            if (data := self._gather()) or self._has_ended:
                lines = splitter.split(data, is_last=self._has_ended)
                yield from (lines[n : n + BATCH_LINES] for n in range(0, len(lines), BATCH_LINES))
        if self._failure:
            raise InputError(f"cannot read the input: {self._failure}")

    def _interrupt(self, number: int, _frame: object) -> None:
        """What has been read is still sent. A second signal ends the command at once."""
        self.signal = number
        signal.signal(number, signal.SIG_DFL)

    def _gather(self) -> bytes:
        data, deadline = bytearray(), time.monotonic() + GATHER_FOR
        with suppress(Empty):
            while len(data) < BATCH_BYTES and not self._has_ended:
                piece = self._pieces.get(timeout=max(deadline - time.monotonic(), 0))
                self._has_ended = not piece
                data += piece
        self._has_ended |= bool(self.signal) and self._pieces.empty()
        return bytes(data)

    def _read(self) -> None:
        try:
            while not self.signal and (piece := os.read(self._descriptor, _READ)):
                self._pieces.put(piece)
        except OSError as error:
            self._failure = error.strerror or str(error)
        self._pieces.put(b"")


def send_all(batches: Iterator[list[str]], form: Batch) -> Receipt:
    """`form` has all but the lines. It goes first, so that a bad name fails before any input."""
    total, _ = _send(form)
    for lines in batches:
        try:
            receipt, has_daemon = _send(replace(form, lines=tuple(lines)))
        except OrrinError as error:
            raise OrrinError(f"{error} (after {count(total.lines, 'line')} were stored)") from None
        total = Receipt(receipt.source, total.lines + receipt.lines, total.values + receipt.values)
        if not has_daemon:
            time.sleep(_TURN_FOR_OTHERS)
    return total


def _send(batch: Batch) -> tuple[Receipt, bool]:
    """However long another command has the home, a stream waits, since it cannot be run again."""
    batch = replace(batch, id=secrets.token_hex(8))
    while True:
        with suppress(HomeInUseError):
            return visit(lambda agent: agent.use(Sources).observe(batch), repeatable=True)
