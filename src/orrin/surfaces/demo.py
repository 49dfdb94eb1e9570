"""A small web shop for the real loop to watch, and the story of its outage.

The shop serves on a loopback port, and fails for as long as its settings are wrong. The script
plays its customers and its owner. Noticing, explaining and offering the remedy are Orrin's doing.
"""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from typing import Self

from orrin.actions.types import Declaration
from orrin.agent import Orrin
from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.base.errors import InputError
from orrin.checks.types import CheckOrder

Cue = tuple[float, Callable[[], object]]
"""Seconds from the start, and what happens then."""

REMEDY = "restore-settings"
BREAKS_AT, APPROVES_AT, ENDS_AT = 10, 45, 300

_SETTINGS = 'currency = "{}"\n'
_NOTES = {
    "lease.md": "# Warehouse lease\n\nThe warehouse lease ends on 30 September. "
    "Notice must be given three months before.\n",
    "backups.md": "# Backups\n\nThe orders database is backed up every night at 02:00.\n",
}
_ROUTES = ("/", "/products/7", "/cart", "/checkout")
_ROUTINE = ("INFO orders: order {n} placed", "INFO mailer: receipt {n} sent")


class Shop:
    """Entering it starts the server, and has Orrin watch the shop, check it and know its remedy."""

    def __init__(self, folder: Path, agent: Orrin) -> None:
        self.folder = folder
        self._agent = agent
        self._random = Random(0)
        self._opened = agent.clock.time()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler_of(self))

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        self._furnish()
        self._agent.watch(self.folder)
        address = f"http://127.0.0.1:{self._server.server_port}"
        self._agent.checks.add(CheckOrder(target=address, name="The shop", every="2 seconds"))
        copy = ("cp", "../payments.good", "payments.toml")
        remedy = Declaration(name=REMEDY, command=copy, target=address, folder=str(self.folder))
        self._agent.actions.add(remedy)
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def serve(self, route: str) -> int:
        """Answer one request, and log it. The settings are read each time."""
        now, settings = self._agent.clock.time(), (self.folder / "payments.toml").read_text("utf-8")
        currency = settings.partition("=")[2].strip('" \n') or "EUR"
        status = 200 if currency == "EUR" else 500
        self._append("access.log", [self._request(now, route, status)])
        if status == 500:
            error = f"ERROR payments: cannot show prices: unknown currency {currency}"
            self._append("app.log", [self._stamped(now, error, " ")])
        return status

    def script(self) -> list[Cue]:
        say, routes = self._agent.say, self._random.choices(_ROUTES, k=2 * ENDS_AT)
        cues: list[Cue] = [
            (2, partial(say, "When does the warehouse lease end?")),
            (4, partial(say, "Remind me in 20 minutes to check the refunds")),
            (BREAKS_AT, partial(self._write, "payments.toml", _SETTINGS.format("EURO"))),
            (APPROVES_AT, self._approve),
        ]
        cues += [(turn / 2, partial(self.serve, route)) for turn, route in enumerate(routes, 1)]
        return sorted(cues, key=lambda cue: cue[0])

    def play(self, wait: Callable[[timedelta], object]) -> None:
        """`wait` lets time pass, and returns something true to end the play."""
        reached = 0.0
        for time, happen in self.script():
            if wait(timedelta(seconds=time - reached)):
                return
            happen()
            reached = time

    def _furnish(self) -> None:
        """Give it a past, from which Orrin can learn what is usual."""
        self.folder.mkdir()
        for name, text in _NOTES.items():
            self._write(name, text)
        for name in ("payments.toml", "../payments.good"):
            self._write(name, _SETTINGS.format("EUR"))
        random, now = self._random, self._opened
        times = sorted(now - random.uniform(0, 3 * DAY) for _ in range(900))
        said = (random.choice(_ROUTINE).format(n=random.randint(100, 999)) for _ in times)
        self._append("app.log", map(partial(self._stamped, separator=" "), times, said))
        times = sorted(now - random.uniform(0, HOUR) for _ in range(7200))
        self._append("access.log", (self._request(t, random.choice(_ROUTES), 200) for t in times))
        times = [now - minutes * MINUTE for minutes in range(3 * 24 * 60, 0, -5)]
        rows = (self._stamped(time, f"{random.gauss(40, 4):.0f}", ",") for time in times)
        self._append("warehouse.csv", ["time,parcels waiting", *rows])

    def _approve(self) -> None:
        with suppress(InputError):  # the user has answered already
            self._agent.actions.approve(REMEDY)

    def _request(self, time: float, route: str, status: int) -> str:
        stamp = f"{self._agent.clock.local(time):%d/%b/%Y:%H:%M:%S %z}"
        return f'127.0.0.1 - - [{stamp}] "GET {route} HTTP/1.1" {status} 512'

    def _stamped(self, time: float, text: str, separator: str) -> str:
        return f"{self._agent.clock.local(time):%Y-%m-%d %H:%M:%S}{separator}{text}"

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def _append(self, name: str, lines: Iterable[str]) -> None:
        with (self.folder / name).open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)


def _handler_of(shop: Shop) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(shop.serve("/"))
            self.end_headers()

    return Handler
