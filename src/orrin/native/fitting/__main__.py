"""The training process. It is sent an order, then pages of texts, then an empty page."""

import json
import sys
from collections.abc import Iterator

from orrin.base.processes import Parent
from orrin.base.text.display import shorten
from orrin.native.corpus import FEWEST_BYTES, Corpus, Text
from orrin.native.fitting.meter import Meter
from orrin.native.messages import Order, Report


def serve(parent: Parent) -> None:
    def fail(reason: str) -> None:
        parent.send(Report(seconds=meter.spent(), error=reason))

    meter = Meter(parent.send)
    sys.excepthook = lambda kind, error, _trace: fail(shorten(f"{kind.__name__}: {error}"))
    order = Order(**json.loads(parent.receive()))
    corpus = Corpus.of(_texts(parent))
    parent.watch()
    if len(corpus) < FEWEST_BYTES:
        return fail(f"there are under {FEWEST_BYTES} bytes of text, not counting repeats")
    # Only now, so that Orrin is not kept waiting to hand over the texts.
    from orrin.native.fitting.run import train

    result = train(order, corpus, meter)
    return parent.send(Report(seconds=meter.spent(), share_done=1.0, result=result))


def _texts(parent: Parent) -> Iterator[Text]:
    while page := json.loads(parent.receive()):
        yield from (Text(*each) for each in page)


if __name__ == "__main__":
    serve(Parent())
