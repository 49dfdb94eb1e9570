"""A running daemon's client. Each call is made from the operation that a feature declares."""

import json
import select
import time
from contextlib import closing, suppress
from dataclasses import asdict, is_dataclass
from functools import partial
from http.client import HTTPConnection, HTTPException
from types import SimpleNamespace
from typing import Any, TypeVar, cast
from urllib.parse import quote, urlencode

import psutil

from orrin.base import codec
from orrin.base.errors import OrrinError
from orrin.core.operations import Operation, Operations, operations_of

T = TypeVar("T")
Ops = TypeVar("Ops", bound=Operations)

_TIMEOUT = 120.0
_SIGN_OF_LIFE = 10.0
"""Seconds. However long its answer takes, a daemon must show in this time that it is running."""


class RemoteOrrin:
    def __init__(self, port: int, token: str, pid: int) -> None:
        self._pid = pid
        self._port = port
        self._token = token

    def use(self, operations: type[Ops]) -> Ops:
        """It has only the methods that are marked as operations."""
        found = operations_of(operations)
        calls = {name: partial(self._perform, operation) for name, operation in found.items()}
        return cast(Ops, SimpleNamespace(**calls))

    def link(self) -> str:
        return self._call(str, "POST", "link")

    def stop(self) -> None:
        self._call(type(None), "POST", "stop")

    def _perform(self, operation: Operation, /, *arguments: object, **named: object) -> Any:
        given = operation.signature.bind(*arguments, **named).arguments
        segments = {key: _segment(given.pop(name)) for name, key in operation.placeholders.items()}
        route, shape = operation.path.format_map(segments), operation.signature.return_annotation
        if not operation.has_body:
            query = urlencode({name: value for name, value in given.items() if value is not None})
            return self._call(shape, operation.method, f"{route}?{query}")
        body = next(iter(given.values())) if operation.is_one_object else given
        return self._call(shape, operation.method, route, json.dumps(body, default=_plain))

    def _call(self, shape: type[T], method: str, route: str, body: str | None = None) -> T:
        # http.client, unlike urllib, never sends the token to a proxy from the environment.
        connection = HTTPConnection("127.0.0.1", self._port, timeout=_TIMEOUT)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        self._check_not_suspended()
        try:
            connection.request(method, f"/api/{route}", body, headers)
            self._wait_for(connection)
            response = connection.getresponse()
            data = response.read()
        except (OSError, HTTPException) as error:
            raise OrrinError(f"the daemon did not answer: {error}") from None
        finally:
            connection.close()
        if response.status == 200:
            return codec.load(shape, data)
        if response.getheader("Content-Type") == "application/json":
            raise OrrinError(json.loads(data)["detail"])
        raise OrrinError(f"the daemon failed with {response.status} {response.reason}")

    def _wait_for(self, connection: HTTPConnection) -> None:
        deadline = time.monotonic() + _TIMEOUT
        while not select.select([connection.sock], [], [], _SIGN_OF_LIFE / 2)[0]:
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
            self._check_not_suspended()
            with closing(HTTPConnection("127.0.0.1", self._port, timeout=_SIGN_OF_LIFE)) as probe:
                probe.request("GET", "/healthz")
                probe.getresponse()

    def _check_not_suspended(self) -> None:
        with suppress(psutil.Error):
            if psutil.Process(self._pid).status() == psutil.STATUS_STOPPED:
                raise OrrinError(
                    f"the daemon is suspended, as by Ctrl-Z; `kill -CONT {self._pid}` resumes it"
                )


def _segment(value: object) -> str:
    """Whatever was typed must reach the daemon as one name, for it to refuse."""
    return quote(str(value).replace("/", "\N{DIVISION SLASH}") or " ", errors="replace")


def _plain(value: object) -> object:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)
