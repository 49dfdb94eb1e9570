"""The worker that takes automatic backups."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Thread

from orrin.base.clock import DAY, HOUR, MINUTE, Clock, VirtualClock
from orrin.base.errors import DamagedError, OrrinError
from orrin.base.store import Store
from orrin.base.worker import Wake, Worker
from orrin.upkeep.backup_folder import BackupFolder, Occasion

GIVEN, LEARNED = "given", "learned"
AT_RISK_FOR = {GIVEN: DAY, LEARNED: 7 * DAY}
"""How long after the last backup a change calls for the next: in what the user gave Orrin, and in
what it has picked up itself. With neither, none is taken."""

FIRST_AFTER = 10 * MINUTE
"""Of running, so that no start is slowed; or, where no daemon runs, of the home's life."""


@dataclass(kw_only=True)
class BackupScheduler(Worker):
    """The copy is made on a thread of its own, so that a step is short however large the store."""

    backups: BackupFolder
    store: Store
    clock: Clock
    keep: int
    marks: Callable[[], Mapping[str, str]]
    is_paused: Callable[[], bool]
    complain: Callable[[str], None]
    wake: Wake
    is_owed: bool = field(default=False, init=False)
    _started: float | None = field(default=None, init=False)
    _not_before: float = field(default=0.0, init=False)
    _under_way: Future[OrrinError | None] | None = field(default=None, init=False)

    def step(self) -> float:
        now = self.clock.monotonic()
        if self._started is None:
            self._started, self._not_before = now, now + FIRST_AFTER
        if not self._under_way and (self.is_owed or now >= self._not_before):
            marks, self._not_before = self.marks(), now + HOUR
            if self.is_owed or (self._is_due(marks) and not self.is_paused()):
                self.is_owed, self._under_way = False, self._begin(marks)
                if isinstance(self.clock, VirtualClock):  # so a simulated year takes about ten
                    self._not_before += now - self._started
        if not self._under_way:
            return self._not_before - now
        if wait([self._under_way], timeout=1.0).done:
            failure, self._under_way = self._under_way.result(), None
            if isinstance(failure, DamagedError):
                self.store.report(failure)
            elif failure:
                self.complain(str(failure))
        return 0.0

    def start_over(self) -> None:
        """Replace them all with a new one, since they hold something that has been forgotten."""
        if self.backups.clear() and self.keep:
            self.is_owed = True
            self.wake()

    def owe_if_due(self) -> None:
        if self.keep and self._is_due(self.marks()) and not self.is_paused():
            self.is_owed = True
            self.wake()

    def _is_due(self, marks: Mapping[str, str]) -> bool:
        if not (last := self.backups.last_manifest()):
            return True
        age = abs(self.clock.time() - last.time.timestamp())
        return any(age >= AT_RISK_FOR[of] and marks[of] != last.marks.get(of) for of in marks)

    def _begin(self, marks: Mapping[str, str]) -> Future[OrrinError | None]:
        outcome: Future[OrrinError | None] = Future()

        def take() -> None:
            failure: OrrinError | None = OrrinError("it failed unexpectedly")
            try:
                self.backups.add(Occasion.ROUTINE, self.clock.now(), self.keep, marks)
                failure = None
            except OrrinError as error:
                failure = error
            finally:
                outcome.set_result(failure)

        Thread(target=take, name="backup", daemon=True).start()
        return outcome
