"""Whether the user wants to hear of a topic, from ratings that may be slips or out of date.

This is the forward algorithm (Rabiner, 1989) on a hidden Markov model with two states, wanted and
not, whose chance of changing grows with the time between two ratings.
"""

from collections.abc import Iterable
from math import exp

from orrin.base.clock import DAY

USEFUL_IF_WANTED = 0.98
USEFUL_IF_UNWANTED = 0.01
RECONSIDERED_EVERY = 3 * DAY
RECONSIDERED_AT_ONCE = 0.02
"""The chance that a view is formed anew between two ratings, however close they are."""


def interest(ratings: Iterable[tuple[float, bool]]) -> float:
    """From -1, surely unwanted, to 1. Each is a time and whether useful, oldest first.

    One contrary rating is a slip an hour after the others, but a change of mind a day after.
    Time with no rating changes nothing, since what is held is seldom rated again.

    >>> liked = [(0, True)] * 5
    >>> [round(interest([*liked, (time, False)]), 1) for time in (3600, DAY)]
    [0.1, -0.8]
    """
    wanted, last = 0.5, 0.0
    for time, useful in ratings:
        stands = (1 - RECONSIDERED_AT_ONCE) * exp(-abs(time - last) / RECONSIDERED_EVERY)
        wanted, last = stands * wanted + (1 - stands) / 2, time
        if_wanted = USEFUL_IF_WANTED if useful else 1 - USEFUL_IF_WANTED
        if_not = USEFUL_IF_UNWANTED if useful else 1 - USEFUL_IF_UNWANTED
        wanted = wanted * if_wanted / (wanted * if_wanted + (1 - wanted) * if_not)
    return 2 * wanted - 1
