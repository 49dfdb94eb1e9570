"""The process that one plug-in lives in. It ends when Orrin closes its standard input."""

import json
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from itertools import islice
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any, BinaryIO, TypeVar

from orrin.plugins import Done, Event, Failed, Reading, Registrar
from orrin.plugins._messages import Manifest, Ran, Request, Sensed

T = TypeVar("T")

MOST_SENSED = 1000
MOST_REMARKS = 5


class Child:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._writing = threading.Lock()
        self._registrar = Registrar()

    def serve(self, requests: "SimpleQueue[Request]") -> None:
        while request := requests.get():
            try:
                answer = json.dumps({"id": request.id, "value": self._do(request)}, default=_plain)
            except BaseException as error:  # noqa: BLE001 - the boundary around the plug-in's code
                answer = json.dumps({"id": request.id, "error": _describe(error)})
            with self._writing:
                self._answers.write(answer.encode() + b"\n")
                self._answers.flush()

    def _do(self, request: Request) -> object:
        registrar, (_, method, name, argument) = self._registrar, request
        match method:
            case "load":
                sys.path += [folder for folder in argument if folder not in sys.path]
                resolve_name(name)(registrar)
                return Manifest(
                    {name: float(sensor.every) for name, sensor in registrar.sensors.items()},
                    tuple(function.spec for function in registrar.functions.values()),
                    tuple(registrar.peers),
                )
            case "read":
                return _sensed(_listed(registrar.sensors[name].read(), MOST_SENSED))
            case "applies":
                return bool(registrar.functions[name].applies(argument))
            case "run":
                return _ran(registrar.functions[name].run(argument))
            case "observe":
                return _listed(registrar.peers[name].observe(argument), MOST_REMARKS)


def _listed(items: Iterable[T], most: int) -> list[T]:
    if isinstance(items, str):
        raise TypeError("it returned one string, where a list or a generator is expected")
    if len(found := list(islice(items, most + 1))) > most:
        raise ValueError(f"it gave over {most:,} items at once")
    return found


def _sensed(items: list[Event | Reading | str]) -> Sensed:
    for item in items:
        if not isinstance(item, Event | Reading | str):
            raise TypeError(f"it gave a {type(item).__name__}, not an Event, a Reading or a line")
    return Sensed(
        tuple(item for item in items if isinstance(item, Event)),
        {item.name: float(item.value) for item in items if isinstance(item, Reading)},
        tuple(item for item in items if isinstance(item, str)),
    )


def _ran(outcome: object) -> Ran:
    if isinstance(outcome, Event):
        return Ran(f"found: {outcome.text}", event=outcome)
    if isinstance(outcome, Done | Failed):
        return Ran(outcome.summary, failed=isinstance(outcome, Failed))
    raise TypeError(f"it returned a {type(outcome).__name__}, not Done, Failed or an Event")


def _plain(value: Any) -> object:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else list(value)


def _describe(error: BaseException) -> str:
    """With the last line of code that is not Orrin's."""
    here = os.path.dirname(__file__)
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        f" ({os.path.basename(frame.filename)}, line {frame.lineno})"
        for frame in frames
        if not frame.filename.startswith((here, "<")) and frame.name != "resolve_name"
    ]
    return f"{type(error).__name__}: {str(error)[:1000]}{''.join(places[-1:])}"


def _dispatch(pipe: BinaryIO, slow: "SimpleQueue[Request]", quick: "SimpleQueue[Request]") -> None:
    """A slow sensor must not hold up a function, for which the loop is waiting."""
    with suppress(EOFError, pickle.UnpicklingError):
        while request := pickle.load(pipe):
            (slow if request.method in ("load", "read") else quick).put(request)
    if sys.platform != "win32":  # Orrin was killed, so could not end what the plug-in started
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the plug-in prints must reach neither this pipe nor an MCP client
    sys.stdout = sys.stderr
    # A service manager signals every process at once. Dying first would look like a crash.
    signal.signal(signal.SIGTERM, lambda *_: None)
    child = Child(answers)
    slow: SimpleQueue[Request] = SimpleQueue()
    quick: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=_dispatch, args=(requests, slow, quick), daemon=True).start()
    threading.Thread(target=child.serve, args=(quick,), daemon=True).start()
    child.serve(slow)


if __name__ == "__main__":
    main()
