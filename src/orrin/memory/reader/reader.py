"""The reader as the rest of Orrin sees it: made ready in the background, and asked in a child."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass

from orrin.base import codec
from orrin.base.clock import HOUR
from orrin.base.processes import Child, ChildGoneError
from orrin.base.text.hashing import digest
from orrin.base.worker import UNTIL_WOKEN, WHILE_PAUSED, Worker
from orrin.core.faults import Faults
from orrin.memory.model_files import ModelFiles
from orrin.memory.reader.spans import Span

IDLE_SECONDS = 30.0
LONGEST_WAIT = 20.0
_FILES = (("model.safetensors",), ("config.json",), ("vocab.json",), ("merges.txt",))
_NETWORK_VERSION = 1
"""Raise it when `network.py` builds another graph, so that the one in the cache is not used."""


_Request = tuple[str, str, int]


class ReaderError(Exception):
    """Its process failed."""


class Reader:
    """Any thread may ask it. It is an aid: whenever it cannot read, it finds nothing."""

    def __init__(self, name: str | None, faults: Faults, is_paused: Callable[[], bool]) -> None:
        """With no name, it is off."""
        self.files = ModelFiles(name, *_FILES) if name else None
        self.failure = ""
        self._faults = faults
        self._is_paused = is_paused
        self._asking = threading.Lock()
        self._child: Child | None = None

    def network(self) -> str | None:
        """Where the converted weights belong, once there are weights. Other homes share them."""
        found = self.files.find() if self.files else None
        if found is None:
            return None
        from huggingface_hub.constants import HF_ASSETS_CACHE

        weights = os.stat(found[0])
        identity = f"{_NETWORK_VERSION} {os.path.realpath(found[0])} {weights.st_mtime_ns}"
        return os.path.join(HF_ASSETS_CACHE, "orrin", f"reader-{digest(identity, 8).hex()}.onnx")

    def is_ready(self) -> bool:
        network = self.network()
        return bool(network and not self.failure and os.path.exists(network))

    def find(self, question: str, passage: str, skip: int = 0) -> Span | None:
        # A fault is stored after the lock is let go, since the loop may hold the store and want it.
        with self._faults.boundary("reader"), self._asking:
            if self._is_paused() or not self.is_ready():
                return None
            try:
                return self._ask((question, passage, skip))
            except ReaderError as error:
                self.failure = str(error)
                self.close()
                raise
        return None

    def close(self) -> None:
        if self._child:
            self._child.end()
        self._child = None

    def state(self) -> str:
        """In words."""
        if self.files is None:
            return "switched off"
        if self.failure:
            return f"{self.files.name} cannot be used: {self.failure}; will try again"
        if self.is_ready():
            return f"ready ({self.files.name})"
        if self.files.find():
            return f"{self.files.name} is downloaded; `orrin run` converts it"
        return self.files.why_missing()

    def _ask(self, request: _Request) -> Span:
        """The last child may have just ended for being idle, so only a new one is blamed."""
        if self._child and (span := _exchange(self._child, request)):
            return span
        self.close()
        network, found = self.network(), self.files.find() if self.files else None
        if not (network and found):
            raise ReaderError("its files have gone")
        self._child = Child("orrin.memory.reader.spans", str(IDLE_SECONDS), network, *found[2:])
        if span := _exchange(self._child, request):
            return span
        raise ReaderError("its process crashed")


def _exchange(child: Child, request: _Request) -> Span | None:
    """None if the process is gone."""
    try:
        child.send(request)
        answer = child.receive(LONGEST_WAIT)
    except ChildGoneError:
        return None
    if answer is None:
        raise ReaderError(f"it took over {LONGEST_WAIT:.0f} seconds")
    return codec.load(Span, answer)


@dataclass
class Installer(Worker):
    """Downloads the reader's weights and converts them. After a failure it converts them anew."""

    reader: Reader
    is_wanted: Callable[[], bool]
    is_paused: Callable[[], bool]
    monotonic: Callable[[], float]
    _converter: Child | None = None
    _next_try: float = 0.0

    def step(self) -> float:
        reader, files = self.reader, self.reader.files
        if self._converter:
            return self._follow(self._converter)
        if files is None or (
            not files.is_downloading and (reader.is_ready() or not self.is_wanted())
        ):
            return UNTIL_WOKEN
        if self.is_paused():
            return WHILE_PAUSED
        if (pause := files.fetch()) is not None:
            return pause
        found, network, now = files.find(), reader.network(), self.monotonic()
        if not (found and network):
            return UNTIL_WOKEN
        if now < self._next_try:
            return self._next_try - now
        self._next_try = now + HOUR
        weights, config, *_ = found
        module = "orrin.memory.reader.network"
        self._converter = Child(module, weights, config, network, niceness=5)
        return 0.0

    def close(self) -> None:
        if self._converter:
            self._converter.end()
        self._converter = None

    def _follow(self, converter: Child) -> float:
        try:
            if (answer := converter.receive(1.0)) is None:
                return 0.0
            self.reader.failure = codec.load(str, answer)
        except ChildGoneError:
            self.reader.failure = "converting it crashed"
        self.close()
        return 0.0
