"""`agent.skills`, on a running daemon."""

from dataclasses import dataclass

from orrin.cli.remote.calls import Call


@dataclass(frozen=True)
class RemoteSkills:
    call: Call
