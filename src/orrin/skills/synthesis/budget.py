"""What a search may spend."""

import time

from orrin.errors import SkillError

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
            raise SkillError(
                f"Time was up after {self._seconds:g} s with no rule found. "
                "Try shorter examples, or split the job in two."
            )

    @property
    def spent(self) -> bool:
        """Once true, no new line of search is begun."""
        return self._work > WORK or time.monotonic() > self._deadline - self._seconds / 3

    @property
    def exhausted(self) -> bool:
        """Once true, a line of search that was begun is dropped."""
        return self._work > 1.5 * WORK
