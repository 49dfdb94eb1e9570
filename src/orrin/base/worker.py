"""The shape shared by everything that runs beside the loop, and by the loop itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf

Wake = Callable[[], None]
"""Asks for a worker's next step now. Safe to call from any thread."""

UNTIL_WOKEN = inf
WHILE_PAUSED = 15.0
"""Seconds until heavy work looks again whether a safety floor still holds it up."""


class Worker(ABC):
    """Threads call `step` in a live run; under a virtual clock one driver calls it in order.

    What a worker holds in memory is only a cache of the store. After a fault it is thrown away
    and built again, which is the same path as a restart.
    """

    @abstractmethod
    def step(self) -> float:
        """Do a bounded piece of work, and return the seconds until the next is due."""

    def close(self) -> None:  # noqa: B027 - most workers have nothing to save
        """Save what would otherwise be lost, before an orderly exit."""
