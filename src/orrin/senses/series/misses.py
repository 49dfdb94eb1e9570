"""How a series can depart from what was expected of it."""

from enum import StrEnum
from typing import NamedTuple


class Way(StrEnum):
    JUMP = "jump"
    """One value is far from the recent level."""
    HOUR = "hour"
    """One value is outside the range of its hour of the day."""
    SHIFT = "shift"
    """The level has moved."""
    DRIFT = "drift"
    """The level has moved a little, for a long time."""
    SWELL = "swell"
    """The mean has moved, spikes included."""
    WEEK = "week"
    """Values keep outside the range of their hour of the week."""
    JITTER = "jitter"
    """The steps between values have grown."""
    SHAPE = "shape"
    """The last few values are unlike any earlier run."""
    STOPPED = "stopped"
    """A counter no longer rises."""
    BLANK = "blank"
    """Its table gains rows, but they have no value for it."""


class Miss(NamedTuple):
    way: Way
    excess: float
    """The error, as a multiple of the furthest that is usual."""
    seen: float
    low: float = 0.0
    high: float = 0.0
    """With `low`, what was expected."""
    is_rate: bool = False
    """The figures are a counter's gain in a second."""
