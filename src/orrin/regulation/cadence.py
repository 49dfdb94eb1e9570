"""How long the loop pauses between cycles."""

from orrin.config import Settings

LINGER = 5.0
"""Seconds after the last event for which the loop stays at its busy pace."""


def pause(quiet_for: float, capacity: float, settings: Settings) -> float:
    """Stretches from the busy pause to the idle one, and further on a machine with little to spare.

    >>> [pause(quiet, 1.0, Settings()) for quiet in (0, 4, 15, 600)]
    [1.0, 1.0, 10.0, 30.0]
    >>> pause(600, 0.5, Settings())
    60.0
    """
    stretched = max(min(quiet_for - LINGER, settings.idle_sleep), settings.cycle_sleep)
    return stretched / max(capacity, 0.25)
