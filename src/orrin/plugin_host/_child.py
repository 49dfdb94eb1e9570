"""The process that one plug-in lives in."""

import json
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Iterable
from dataclasses import asdict, is_dataclass
from itertools import islice
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any, TypeVar

from orrin.base.processes import Parent
from orrin.plugin_host._messages import Declared, Manifest, Ran, Request, Sensed
from orrin.plugins import Done, Event, Failed, Intent, Reading, Registrar

T = TypeVar("T")

MOST_SENSED = 1000
MOST_REMARKS = 5


class Server:
    def __init__(self, parent: Parent) -> None:
        self._parent = parent
        self._registrar = Registrar()

    def serve(self, requests: "SimpleQueue[Request]") -> None:
        while request := requests.get():
            self.answer(request)

    def answer(self, request: Request) -> None:
        try:
            answer = json.dumps({"id": request.id, "value": self._do(request)}, default=_plain)
        except BaseException as error:  # noqa: BLE001 - the boundary around the plug-in's code
            kind = type(error).__name__
            answer = json.dumps({"id": request.id, "error": _describe(error), "kind": kind})
        self._parent.send(answer.encode())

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
                    {name: channel.host for name, channel in registrar.channels.items()},
                    {name: _declared(intent) for name, intent in registrar.intents.items()},
                )
            case "read":
                return _sensed(_listed(registrar.sensors[name].read(), MOST_SENSED))
            case "applies":
                return bool(registrar.functions[name].applies(argument))
            case "run":
                return _ran(registrar.functions[name].run(argument))
            case "observe":
                return _listed(registrar.peers[name].observe(argument), MOST_REMARKS)
            case "slot":
                return str(registrar.intents[name].slots[argument[0]].read(argument[1]) or "")
            case "respond":
                return str(registrar.intents[name].respond(*argument))
            case "send":
                return str(registrar.channels[name].send(*argument) or "")
            case "receive":
                return _listed(registrar.channels[name].receive(*argument), MOST_SENSED)


def _declared(intent: Intent) -> Declared:
    asks = {name: slot.ask for name, slot in intent.slots.items()}
    return Declared(intent.does, tuple(intent.examples), asks)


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


def _dispatch(
    parent: Parent, server: Server, slow: "SimpleQueue[Request]", quick: "SimpleQueue[Request]"
) -> None:
    """A slow sensor must not hold up a function, for which the loop is waiting."""
    while request := pickle.loads(parent.receive()):
        if request.method in ("send", "receive"):  # each may wait for a service
            threading.Thread(target=server.answer, args=(request,), daemon=True).start()
        else:
            (slow if request.method in ("load", "read") else quick).put(request)


def main() -> None:
    parent = Parent()
    sys.stdout = sys.stderr  # which holds no line back
    # A service manager signals every process at once. Dying first would look like a crash.
    signal.signal(signal.SIGTERM, lambda *_: None)
    server = Server(parent)
    slow: SimpleQueue[Request] = SimpleQueue()
    quick: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=_dispatch, args=(parent, server, slow, quick), daemon=True).start()
    threading.Thread(target=server.serve, args=(quick,), daemon=True).start()
    server.serve(slow)


if __name__ == "__main__":
    main()
