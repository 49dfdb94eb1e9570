"""Visitors, who keep arriving however slow the answers are."""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException

RATE = 5
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
# A path, the form that is posted to it, and how often.
VISITS = [
    ("/", None, 12),
    ("/static/site.css", None, 8),
    ("/products", None, 15),
    ("/products/{n}", None, 15),
    ("/search?q=item{n}", None, 10),
    ("/cart", None, 15),
    ("/orders", None, 8),
    ("/checkout", "product={n}", 10),
    ("/login", "user=user{n}&password=right", 4),
    ("/login", "user=user{n}&password=typo", 0.4),
    ("/favicon.ico", None, 1.5),
    ("/static/old-logo.png", None, 0.5),
    ("/products/9{n}9", None, 1),
]


def send(port: int, path: str, form: str | None = None, agent: str = BROWSER) -> None:
    def fetch() -> None:
        headers = {"User-Agent": agent, "Content-Type": "application/x-www-form-urlencoded"}
        connection = HTTPConnection("127.0.0.1", port, timeout=15)
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("POST" if form else "GET", path, form, headers)
            connection.getresponse().read()

    threading.Thread(target=fetch, daemon=True).start()


@contextmanager
def repeating(step: Callable[[], object], pause: Callable[[], float]) -> Iterator[None]:
    """Within the block, another thread takes the step again and again."""
    done = threading.Event()

    def loop() -> None:
        step()
        while not done.wait(pause()):
            step()

    thread = threading.Thread(target=loop)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def visitors(port: int, chance: random.Random) -> Iterator[None]:
    def visit() -> None:
        ((path, form, _),) = chance.choices(VISITS, [weight for *_, weight in VISITS])
        n = chance.randint(1, 40)
        send(port, path.format(n=n), form and form.format(n=n))

    with repeating(visit, lambda: chance.expovariate(RATE)):
        yield
