"""The facade's calls, made on a running daemon."""

import json
import select
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import psutil

from orrin.errors import OrrinError
from orrin.values import codec
from orrin.values.memories import Memory
from orrin.values.reports import Notice, Reply, Status

# Each is imported on first use, so that a command pays only for its own.
if TYPE_CHECKING:
    from orrin.cli.remote.connections import RemoteConnections
    from orrin.cli.remote.goals import RemoteChannels, RemoteGoals
    from orrin.cli.remote.llm import RemoteLlm
    from orrin.cli.remote.native import RemoteNative
    from orrin.cli.remote.skills import RemoteSkills
    from orrin.values.decisions import Decision

T = TypeVar("T")

_TIMEOUT = 120.0
_SIGN_OF_LIFE = 10.0
"""Seconds. However long its answer takes, a daemon must show in this time that it is running."""


class RemoteOrrin:
    def __init__(self, port: int, token: str, pid: int) -> None:
        self._pid = pid
        self._port = port
        self._token = token

    @property
    def goals(self) -> "RemoteGoals":
        from orrin.cli.remote.goals import RemoteGoals

        return RemoteGoals(self._call)

    @property
    def channels(self) -> "RemoteChannels":
        from orrin.cli.remote.goals import RemoteChannels

        return RemoteChannels(self._call)

    @property
    def llm(self) -> "RemoteLlm":
        from orrin.cli.remote.llm import RemoteLlm

        return RemoteLlm(self._call)

    @property
    def skills(self) -> "RemoteSkills":
        from orrin.cli.remote.skills import RemoteSkills

        return RemoteSkills(self._call)

    @property
    def native(self) -> "RemoteNative":
        from orrin.cli.remote.native import RemoteNative

        return RemoteNative(self._call)

    @property
    def connections(self) -> "RemoteConnections":
        from orrin.cli.remote.connections import RemoteConnections

        return RemoteConnections(self._call)

    def say(self, text: str) -> Reply:
        return self._call(Reply, "POST", "say", text=text)

    def recall(self, query: str, k: int = 10) -> list[Memory]:
        return self._call(list[Memory], "POST", "recall", query=query, k=k)

    def matching(self, words: str) -> list[Memory]:
        return self._call(list[Memory], "POST", "matching", words=words)

    def forget(self, what: str | list[int], *, words: str = "") -> list[Memory]:
        return self._call(list[Memory], "POST", "forget", what=what, words=words)

    def status(self) -> Status:
        return self._call(Status, "GET", "status")

    def watch(self, path: Path) -> str:
        return self._call(str, "POST", "watch", path=str(path))

    def unwatch(self, path: Path) -> str:
        return self._call(str, "POST", "unwatch", path=str(path))

    def notices(self, *, held: bool = False) -> list[Notice]:
        return self._call(list[Notice], "GET", f"notices?held={held}")

    def rate(self, notice_id: int, *, useful: bool) -> Notice:
        return self._call(Notice, "PUT", f"notices/{notice_id}/rating", useful=useful)

    def why(self, decision: int | None = None) -> "Decision":
        from orrin.values.decisions import Decision

        return self._call(
            Decision, "GET", "why" if decision is None else f"why?decision={decision}"
        )

    def link(self) -> str:
        return self._call(str, "POST", "link")

    def stop(self) -> None:
        self._call(type(None), "POST", "stop")

    def _call(self, shape: type[T], method: str, route: str, /, **body: object) -> T:
        # http.client, unlike urllib, never sends the token to a proxy from the environment.
        connection = HTTPConnection("127.0.0.1", self._port, timeout=_TIMEOUT)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        self._check_not_suspended()
        try:
            connection.request(method, f"/api/{route}", json.dumps(body) if body else None, headers)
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
