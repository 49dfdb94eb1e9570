"""A scripted web shop for the real loop to watch.

The script writes files, and sends two messages in the user's place. The rest is Orrin's doing.
"""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random

from orrin.agent import Orrin
from orrin.base.clock import DAY, HOUR, MINUTE

Cue = tuple[float, Callable[[], object]]
"""Seconds from the start, and what happens then."""

_NOTES = {
    "lease.md": "# Warehouse lease\n\nThe warehouse lease ends on 30 September. "
    "Notice must be given three months before.\n",
    "backups.md": "# Backups\n\nThe orders database is backed up every night at 02:00.\n",
}
_SUPPLIER = "# Packaging\n\nBoxes are delivered on Tuesdays. The smallest order is 500 boxes.\n"
_ROUTINE = (
    "INFO web: GET /products/{n} 200 in {ms} ms",
    "INFO orders: order {n} placed",
    "INFO mailer: receipt {n} sent in {ms} ms",
)
_OMEN = "WARN db: connection pool is nearly exhausted"
_FORETOLD = "ERROR checkout: timed out waiting for a database connection"
_FAILURE = "ERROR payments: cannot load payments.toml: unknown currency EURO"
_LEAD = 40
_PAST_ROWS = 3 * 24 * 60
_DRIFTING_ROWS = 90


class Shop:
    def __init__(self, folder: Path, agent: Orrin) -> None:
        self.folder = folder
        self._agent = agent
        self._random = Random(0)
        self._opened = agent.clock.time()

    def furnish(self) -> None:
        """Give it a past, from which Orrin can learn what is usual."""
        self.folder.mkdir()
        for name, text in _NOTES.items():
            self._write(name, text)
        self._write("payments.toml", 'currency = "EUR"\n')
        start, random = self._opened - 3 * DAY, self._random
        lines = [(random.uniform(start, self._opened), self._routine()) for _ in range(900)]
        for episode in range(12):
            time = start + (5.5 * episode + random.uniform(1, 4)) * HOUR
            lines += [(time, _OMEN), (time + _LEAD, _FORETOLD)]
        self._append("app.log", (self._stamped(*line, " ") for line in sorted(lines)))
        rows = (self._row(minute) for minute in range(-_PAST_ROWS, 0))
        self._append("metrics.csv", ["time,response ms,orders", *rows])

    def script(self) -> list[Cue]:
        cues: list[Cue] = [
            (1, partial(self._write, "packaging.md", _SUPPLIER)),
            (3, partial(self._agent.say, "When does the warehouse lease end?")),
            (5, partial(self._write, "payments.toml", 'currency = "EURO"\n')),
            (8, partial(self._log, _FAILURE)),
            (12, partial(self._agent.say, "Remind me in 2 minutes to check the refunds")),
            (25, partial(self._log, _OMEN)),
            (25 + _LEAD, partial(self._log, _FORETOLD)),
        ]
        cues += [
            (10 + minute / 4, partial(self._append, "metrics.csv", [self._row(minute)]))
            for minute in range(_DRIFTING_ROWS)
        ]
        cues += [(time, partial(self._log, self._routine())) for time in range(2, 70, 4)]
        return sorted(cues, key=lambda cue: cue[0])

    def play(self, wait: Callable[[timedelta], object]) -> None:
        """`wait` lets time pass, and returns something true to end the play."""
        reached = 0.0
        for time, happen in self.script():
            if wait(timedelta(seconds=time - reached)):
                return
            happen()
            reached = time

    def _routine(self) -> str:
        random = self._random
        return random.choice(_ROUTINE).format(n=random.randint(100, 999), ms=random.randint(9, 60))

    def _row(self, minute: int) -> str:
        """From minute 0 the response time creeps up. The last row is the present."""
        response = self._random.gauss(180, 6) + 1.5 * max(minute, 0)
        values = f"{response:.0f},{self._random.gauss(40, 4):.0f}"
        return self._stamped(self._opened + (minute - _DRIFTING_ROWS) * MINUTE, values, ",")

    def _stamped(self, time: float, text: str, separator: str) -> str:
        return f"{self._agent.clock.local(time):%Y-%m-%d %H:%M:%S}{separator}{text}"

    def _log(self, line: str) -> None:
        self._append("app.log", [self._stamped(self._agent.clock.time(), line, " ")])

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def _append(self, name: str, lines: Iterable[str]) -> None:
        with (self.folder / name).open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
