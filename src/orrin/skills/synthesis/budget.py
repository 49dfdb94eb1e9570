"""What a search may spend."""

import time
from copy import copy

from orrin.base.errors import SkillError

# In units of about a microsecond. Work bounds the search, so that its result is the same on any
# machine; the deadline only catches a machine that is too slow for that much.
WORK = 3_000_000


class Budget:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        if time.monotonic() >= self._deadline:
            raise self.time_up()

    def renewed(self) -> "Budget":
        """For a further search, in the time that is left."""
        budget = copy(self)
        budget._work = 0
        return budget

    def time_up(self) -> SkillError:
        return SkillError(
            f"Time was up, with no rule found in the {self._seconds:g} s allowed. "
            "Try shorter examples, or split the job in two."
        )

    @property
    def hurried(self) -> bool:
        """The last of the time is kept for finishing with what has been found."""
        return time.monotonic() >= self._deadline - self._seconds / 5

    @property
    def spent(self) -> bool:
        """Once true, no new line of search is begun."""
        return self._work > WORK or self.hurried

    @property
    def exhausted(self) -> bool:
        """Once true, a line of search that was begun is dropped."""
        return self._work > 1.5 * WORK
