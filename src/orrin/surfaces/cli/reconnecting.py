"""For commands that outlast daemons: each call reaches whatever has the home at that moment."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from orrin.base.errors import OrrinError
from orrin.plugin_host.operations import Plugins
from orrin.surfaces.cli.connecting import PATIENCE, connected
from orrin.surfaces.cli.remote import RemoteOrrin

if TYPE_CHECKING:
    from orrin.agent import Orrin

T = TypeVar("T")


def visit(
    act: "Callable[[Orrin | RemoteOrrin], T]", *, repeatable: bool, up_to_date: bool = False
) -> tuple[T, bool]:
    """Returns what `act` does, and whether a daemon is running. The home is free again after it.

    A daemon that is stopping is waited out. If one stops during `act`, only an act that is
    `repeatable` is done again, since it may have been done already.
    """
    deadline = time.monotonic() + PATIENCE
    while True:
        with connected(up_to_date=up_to_date) as agent:
            if not isinstance(agent, RemoteOrrin):
                return act(agent), False
            if _answers(agent) or time.monotonic() > deadline:
                try:
                    return act(agent), True
                except OrrinError:
                    if not repeatable or time.monotonic() > deadline or _answers(agent):
                        raise
        time.sleep(0.1)


def _answers(daemon: RemoteOrrin) -> bool:
    try:
        daemon.use(Plugins).all()
    except OrrinError:
        return False
    return True
