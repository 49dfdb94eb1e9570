"""Whether the user wants to hear of a topic, from ratings that may be slips or out of date.

This is the forward algorithm (Rabiner, 1989) on a hidden Markov model with two states, wanted and
not, whose chance of changing grows with the time between two ratings.
"""

from collections.abc import Iterable
from math import exp
from typing import NamedTuple

from orrin.base.clock import DAY

USEFUL_IF_WANTED = 0.98
USEFUL_IF_UNWANTED = 0.01
USEFUL_FOR_ANOTHER = 0.5
"""The chance that a notice is useful for another topic that it holds."""

RECONSIDERED_EVERY = 3 * DAY
RECONSIDERED_AT_ONCE = 0.02
"""The chance that a view is formed anew between two ratings, however close they are."""


class Verdict(NamedTuple):
    time: float
    useful: bool
    is_shared: bool = False
    """The notice held other topics that may have earned it."""


def interest(verdicts: Iterable[Verdict]) -> float:
    """From -1, surely unwanted, to 1. They come oldest first.

    One contrary rating is a slip an hour after the others, but a change of mind a day after.
    Time with no rating changes nothing, since what is held is seldom rated again.

    >>> liked = [Verdict(0, True)] * 5
    >>> [round(interest([*liked, Verdict(time, False)]), 1) for time in (3600, DAY)]
    [0.1, -0.8]
    """
    wanted, last = 0.5, 0.0
    for time, useful, is_shared in verdicts:
        stands = (1 - RECONSIDERED_AT_ONCE) * exp(-abs(time - last) / RECONSIDERED_EVERY)
        wanted, last = stands * wanted + (1 - stands) / 2, time
        if_wanted = USEFUL_IF_WANTED if useful else 1 - USEFUL_IF_WANTED
        undeserved = USEFUL_FOR_ANOTHER if is_shared else USEFUL_IF_UNWANTED
        if_not = undeserved if useful else 1 - USEFUL_IF_UNWANTED
        wanted = wanted * if_wanted / (wanted * if_wanted + (1 - wanted) * if_not)
    return 2 * wanted - 1
