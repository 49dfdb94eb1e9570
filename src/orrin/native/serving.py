"""The process that runs a trained model. It exits when it has not been asked for a while."""

import sys
from collections.abc import Callable
from pathlib import Path

from orrin.base.processes import Parent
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


def serve(parent: Parent, file: Path) -> None:
    model = Mixture.load(file)
    for job, *arguments in parent.requests(IDLE_SECONDS):
        parent.send(_JOBS[job](model, *arguments))


if __name__ == "__main__":
    serve(Parent(), Path(sys.argv[1]))
