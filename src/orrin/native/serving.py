"""The process that runs a trained model. It exits when it has not been asked for a while."""

import json
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

from orrin.native import writing
from orrin.native.mixture import Mixture
from orrin.native.surprise import surprise
from orrin.native.transformer import Transformer

IDLE_SECONDS = 10.0

_JOBS: dict[str, Callable[..., object]] = {
    "bits": lambda model, text: model.bits(text.encode()),
    "surprise": lambda model, text: surprise(Transformer(model.weights), text.encode()),
    "complete": writing.complete,
    "sample": writing.sample,
}


def serve(connection: Connection, file: Path) -> None:
    model = Mixture.load(file)
    while connection.poll(IDLE_SECONDS):
        job, *arguments = json.loads(connection.recv_bytes())
        connection.send_bytes(json.dumps(_JOBS[job](model, *arguments)).encode())


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), Path(sys.argv[2]))
