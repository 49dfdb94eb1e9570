"""The time that a run has used, and its reports."""

import time
from collections.abc import Callable

from orrin.native.messages import Report

_REPORT_EVERY = 0.5


class Meter:
    def __init__(self, send: Callable[[Report], None]) -> None:
        self.share_done = 0.0
        self.bits_per_byte: float | None = None
        self.is_on_gpu = False
        self._send = send
        self._began = self._reported = time.monotonic()

    def spent(self) -> float:
        """CPU seconds. Waiting for a GPU counts as using a core."""
        waited = time.monotonic() - self._began if self.is_on_gpu else 0.0
        return max(time.process_time(), waited)

    def tick(self) -> None:
        if (now := time.monotonic()) - self._reported >= _REPORT_EVERY:
            self._reported = now
            self._send(
                Report(
                    seconds=self.spent(),
                    share_done=self.share_done,
                    bits_per_byte=self.bits_per_byte,
                )
            )
