"""`agent.native`, on a running daemon."""

from dataclasses import dataclass

from orrin.cli.remote.calls import Call


@dataclass(frozen=True)
class RemoteNative:
    call: Call
