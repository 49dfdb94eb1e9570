"""Reaches Orrin: through the daemon if one is running, and otherwise by opening the home."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import psutil

from orrin.base.errors import HomeInUseError
from orrin.base.home import Home
from orrin.surfaces.cli.importing import importing
from orrin.surfaces.cli.remote import RemoteOrrin

if TYPE_CHECKING:
    from orrin.agent import Orrin

PATIENCE = 30.0
"""How long to wait for another command, or for a daemon that is still starting."""


def find_daemon(home: Home) -> RemoteOrrin | None:
    if not home.is_claimed() or not (address := home.address()):
        return None
    # Another command may hold the lock, and not yet have cleared a dead daemon's address.
    return (
        RemoteOrrin(address.port, home.token(), address.pid)
        if psutil.pid_exists(address.pid)
        else None
    )


def reach(home: Home) -> "Orrin | RemoteOrrin":
    deadline = time.monotonic() + PATIENCE
    while not (daemon := find_daemon(home)):
        with importing():
            from orrin.agent import Orrin  # slow to import, and not needed with a daemon

        try:
            return Orrin(home.path)
        except HomeInUseError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    return daemon


@contextmanager
def connected(*, up_to_date: bool = False) -> "Iterator[Orrin | RemoteOrrin]":
    """With `up_to_date` and no daemon, the watched files are read first."""
    agent = reach(Home.default())
    try:
        if not isinstance(agent, RemoteOrrin):
            agent.skip_background_work()
            if up_to_date:
                agent.settle()
        yield agent
    finally:
        if not isinstance(agent, RemoteOrrin):
            agent.close()
