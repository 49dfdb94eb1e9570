"""The training process. It is sent an order, then pages of texts, then an empty page."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from multiprocessing.connection import Connection
from threading import Thread

from orrin.base.text.display import shorten
from orrin.native.corpus import FEWEST_BYTES, Corpus, Text
from orrin.native.fitting.meter import Meter
from orrin.native.messages import Order, Report


def serve(connection: Connection) -> None:
    def send(report: Report) -> None:
        connection.send_bytes(json.dumps(asdict(report)).encode())

    def fail(reason: str) -> None:
        send(Report(seconds=meter.spent(), error=reason))

    meter = Meter(send)
    sys.excepthook = lambda kind, error, _trace: fail(shorten(f"{kind.__name__}: {error}"))
    order = Order(**json.loads(connection.recv_bytes()))
    corpus = Corpus.of(_texts(connection))
    Thread(target=_exit_with_orrin, args=(connection,)).start()
    if len(corpus) < FEWEST_BYTES:
        return fail(f"there are under {FEWEST_BYTES} bytes of text, not counting repeats")
    # Only now, so that Orrin is not kept waiting to hand over the texts.
    from orrin.native.fitting.run import train

    result = train(order, corpus, meter)
    return send(Report(seconds=meter.spent(), share_done=1.0, result=result))


def _exit_with_orrin(connection: Connection) -> None:
    """Orrin sends nothing more, so this wakes only when it has gone. Until then the process stays,
    even with its work done, for Orrin to read what it used."""
    connection.poll(None)
    os._exit(1)


def _texts(connection: Connection) -> Iterator[Text]:
    while page := json.loads(connection.recv_bytes()):
        yield from (Text(*each) for each in page)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
