"""Orrin's end of a plug-in's process. Unlike a thread, it can be ended when it hangs."""

import json
import pickle
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import Any, TypeVar

from pydantic import ValidationError

from orrin.base import codec
from orrin.base.processes import Child, ChildGoneError
from orrin.plugin_host._messages import Method, Request

T = TypeVar("T")

_LONGEST_ANSWER = 8 << 20
_ENDED = "its process ended"


class CallError(Exception):
    """The plug-in's code raised, or answered with something of the wrong shape."""

    def __init__(self, text: str, kind: str = "an answer that is not valid") -> None:
        super().__init__(text)
        self.kind = kind


class ProcessLostError(Exception):
    """The process ended or hangs, and takes no more calls."""


class Process:
    def __init__(self) -> None:
        try:
            self._child = Child("orrin.plugin_host._child", prints_to_stderr=True)
        except OSError as error:
            raise ProcessLostError(f"its process could not start: {error.strerror}") from None
        self._ids = count()
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._waiting: dict[int, Future[dict[str, Any]]] = {}
        self._lock = threading.Lock()
        self._has_ended = False
        for work in (self._write, self._read):
            threading.Thread(target=work, name="plug-in pipe", daemon=True).start()

    def call(self, shape: type[T], method: Method, name: str, argument: Any, timeout: float) -> T:
        request = Request(next(self._ids), method, name, argument)
        future: Future[dict[str, Any]] = Future()
        with self._lock:
            if self._has_ended:
                raise ProcessLostError(_ENDED)
            self._waiting[request.id] = future
        self._requests.put(pickle.dumps(request))
        try:
            answer = future.result(timeout)
        except TimeoutError:
            raise ProcessLostError(f"it did not answer within {timeout:g} s") from None
        if "error" in answer:
            raise CallError(answer["error"], answer["kind"])
        try:
            # A file's name may hold bytes that are no text.
            value = json.dumps(answer["value"], ensure_ascii=False).encode(errors="replace")
            return codec.load(shape, value)
        except ValidationError as error:
            raise CallError(f"its answer is not valid: {error.errors()[0]['msg']}") from None

    def end(self) -> None:
        """Whatever it has started ends with it."""
        with self._lock:
            if self._has_ended:
                return
            self._has_ended = True
            waiting, self._waiting = self._waiting, {}
        self._child.end()
        self._requests.put(b"")
        for future in waiting.values():
            future.set_exception(ProcessLostError(_ENDED))

    def _write(self) -> None:
        """On a thread, since a write to a process that hangs may never return."""
        with suppress(ChildGoneError):
            while request := self._requests.get():
                self._child.send(request)

    def _read(self) -> None:
        with suppress(ChildGoneError, ValueError):
            while message := self._child.receive(None, _LONGEST_ANSWER):
                answer = json.loads(message)
                with self._lock:
                    future = self._waiting.pop(answer["id"], None)
                if future:
                    future.set_result(answer)
        self.end()
