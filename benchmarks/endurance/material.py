"""Made-up notes and log lines, and a channel that takes what is delivered to it."""

import json
import threading
from collections.abc import Callable
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

_ROUTINE = (
    "INFO http: GET /orders/{n} 200 in {ms} ms",
    "INFO http: POST /login from 10.0.{ms}.7 accepted",
    "DEBUG cache: hit for key user:{n}",
    "INFO queue: job {n} finished after {ms} ms",
    "INFO db: checkpoint wrote {ms} buffers",
    "WARN http: slow request {n} took {ms} ms",
)


def word(random: Random) -> str:
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(4))


def note(random: Random) -> str:
    return " ".join(
        f"The {word(random)} for {word(random)} is kept beside the {word(random)}."
        for _ in range(random.randint(2, 12))
    )


def stamp() -> str:
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


def routine_lines(random: Random, count: int) -> str:
    now = stamp()
    return "".join(
        f"{now} {line.format(n=random.randrange(10**6), ms=random.randrange(5, 200))}\n"
        for line in random.choices(_ROUTINE, k=count)
    )


def new_error(random: Random, name: str) -> str:
    return f"{stamp()} ERROR {name}: {word(random)} {word(random)} failed, {word(random)} refused\n"


class Receiver(ThreadingHTTPServer):
    """A webhook on the loopback interface. `on_arrival` runs before the sender is answered."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"json://127.0.0.1:{self.server_port}/"
        self.texts: list[str] = []
        self.on_arrival: Callable[[], object] = lambda: None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A sender that was killed hangs up."""


class _Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.texts.append(json.loads(body)["message"])
        self.server.on_arrival()
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass
