"""A circuit breaker for each caller (Nygard, 2007), kept in the store."""

from orrin.base.clock import DAY, HOUR, MINUTE, Clock
from orrin.base.store import Migration, Store
from orrin.llm.endpoints import Endpoint
from orrin.llm.results import LlmError
from orrin.llm.types import Pause

MIGRATIONS = (
    Migration(
        "llm.breakers",
        """CREATE TABLE llm_breakers (
            endpoint TEXT NOT NULL,
            caller TEXT NOT NULL,
            failures INTEGER NOT NULL,
            since REAL NOT NULL,
            until REAL NOT NULL,
            reason TEXT NOT NULL,
            PRIMARY KEY (endpoint, caller)
        )""",
    ),
)

OPENS_AFTER = 3
FIRST_PAUSE = MINUTE
LONGEST_PAUSE = HOUR
LONGEST_RETRY_AFTER = DAY
EVERYONE = "all"
"""A provider that asks for a pause asks it of every caller."""


class Breakers:
    """Each belongs to one address and model, so a new choice starts with all of them closed."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def open(self, endpoint: Endpoint) -> list[Pause]:
        """A clock that is set back does not lengthen a pause by more than its length."""
        rows = self._store.rows(
            """SELECT caller, until, reason FROM llm_breakers
            WHERE endpoint = ? AND abs(? - since) < until - since ORDER BY until DESC""",
            *(_name(endpoint), self._clock.time()),
        )
        return [Pause(caller, self._clock.local(until), reason) for caller, until, reason in rows]

    def pause_of(self, endpoint: Endpoint, caller: str) -> Pause | None:
        return next((p for p in self.open(endpoint) if p.caller in (caller, EVERYONE)), None)

    def begin(self, endpoint: Endpoint, caller: str, seconds: float) -> None:
        """The first call after a pause is a probe, and others wait to see how it goes."""
        self._store.write(
            """UPDATE llm_breakers SET since = ?1, until = ?1 + ?2
            WHERE endpoint = ?3 AND caller = ?4 AND failures >= ?5""",
            *(self._clock.time(), seconds, _name(endpoint), caller, OPENS_AFTER),
        )

    def succeed(self, endpoint: Endpoint, caller: str) -> None:
        self._store.write(
            "DELETE FROM llm_breakers WHERE endpoint = ? AND caller = ?", _name(endpoint), caller
        )

    def fail(self, endpoint: Endpoint, caller: str, error: LlmError) -> None:
        select = "SELECT failures FROM llm_breakers WHERE endpoint = ? AND caller = ?"
        failures = 1 + (self._store.value(select, _name(endpoint), caller) or 0)
        doublings = min(failures - OPENS_AFTER, 10)
        pause = min(FIRST_PAUSE * 2**doublings, LONGEST_PAUSE) if doublings >= 0 else 0.0
        self._set(endpoint, caller, failures, pause, error)
        if error.retry_after:
            self._set(endpoint, EVERYONE, 0, min(error.retry_after, LONGEST_RETRY_AFTER), error)

    def close_all(self) -> None:
        self._store.write("DELETE FROM llm_breakers")

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM llm_breakers WHERE until < ?", now - 30 * DAY)

    def _set(
        self, endpoint: Endpoint, caller: str, failures: int, pause: float, error: LlmError
    ) -> None:
        now = self._clock.time()
        self._store.write(
            "INSERT OR REPLACE INTO llm_breakers VALUES (?, ?, ?, ?, ?, ?)",
            *(_name(endpoint), caller, failures, now, now + pause, error.problem),
        )


def _name(endpoint: Endpoint) -> str:
    return f"{endpoint.address} {endpoint.model}"
