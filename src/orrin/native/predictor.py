"""Asks the model things, in a process that comes and goes so that an idle daemon stays small."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from orrin.base import codec
from orrin.base.errors import NotFoundError, OrrinError
from orrin.base.processes import Child, ChildGoneError
from orrin.native.journal import Journal
from orrin.native.messages import ENVIRONMENT

T = TypeVar("T")

_PATIENCE = 100.0


class Predictor:
    """Any thread but the loop's may ask."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._turn = threading.Lock()
        self._child: Child | None = None
        self._loaded: Path | None = None

    def bits(self, text: str) -> tuple[float, float]:
        return self._ask(tuple[float, float], "bits", text)

    def surprise(self, text: str) -> float:
        return self._ask(float, "surprise", text)

    def complete(self, typed: str) -> str:
        return self._ask(str, "complete", typed)

    def sample(self, prompt: str, length: int, seed: int) -> str:
        return self._ask(str, "sample", prompt, length, seed)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()

    def _ask(self, shape: type[T], *request: object) -> T:
        with self._turn:
            # The last process may have just exited, or its model been replaced or discarded.
            for _ in range(3):
                file = self._model()
                with suppress(ChildGoneError):
                    answer = self._exchange(file, request)
                    if file == self._model():
                        return codec.load(shape, answer)
                self.close()
        raise OrrinError("the native model cannot be loaded; `orrin native train` rebuilds it")

    def _exchange(self, file: Path, request: object) -> bytes:
        if not (child := self._child) or file != self._loaded:
            self.close()
            self._child = child = Child("orrin.native.serving", str(file), environment=ENVIRONMENT)
            self._loaded = file
        child.send(request)
        if (answer := child.receive(_PATIENCE)) is None:
            self.close()
            raise OrrinError("the native model is taking too long to answer")
        return answer

    def _model(self) -> Path:
        if file := self._journal.model_file():
            return file
        if self._journal.state.was_discarded:
            raise NotFoundError(
                "the native model was discarded, as it had learned text that has since gone; "
                "`orrin native train` rebuilds it"
            )
        raise NotFoundError("there is no native model yet; `orrin native train FILE` makes one")
