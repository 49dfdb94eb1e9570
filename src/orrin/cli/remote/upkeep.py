"""`agent.upkeep`, on a running daemon."""

from dataclasses import dataclass

from orrin.cli.remote.calls import Call


@dataclass(frozen=True)
class RemoteUpkeep:
    call: Call
