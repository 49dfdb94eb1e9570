"""Keeps what a check came to, and passes each change on to the incidents."""

from collections.abc import Callable
from dataclasses import dataclass, field

from orrin.base.clock import DAY, MINUTE, Clock
from orrin.base.store import Store
from orrin.base.text.display import duration
from orrin.checks.model import Check, Result, Status
from orrin.checks.repository import CheckRepository
from orrin.checks.types import CheckReport, Kind, State
from orrin.incidents.model import Condition
from orrin.incidents.wiring import IncidentsFeature

EXPIRES_WITHIN = 14 * DAY
"""Or a fifth of a certificate's life, since short-lived ones are renewed later."""

_GRAVITY = {Kind.HTTP: 0.95, Kind.FRESH: 0.8, Kind.JOB: 0.8, Kind.RATE: 0.8}
_JOB_FAULTS = {"late": "is late", "long": "is taking far too long"}


@dataclass(frozen=True)
class Verdicts:
    store: Store
    clock: Clock
    repository: CheckRepository
    incidents: IncidentsFeature
    listeners: list[Callable[[Check, Result, float | None], None]] = field(default_factory=list)
    """Told of each try that counts, in its transaction, with the time of the one before."""

    def record(
        self, check: Check, result: Result, since: float, logs: tuple[str, ...] = ()
    ) -> None:
        """`since` is when a failure was first seen."""
        with self.store.transaction():
            if (status := self.repository.status(check)) is None or status.state is State.PAUSED:
                return
            before, now = status.state, self.clock.time()
            for listener in self.listeners:
                listener(check, result, status.tried)
            status.tried, status.seconds = now, result.seconds
            status.detail = result.masked_detail
            if result.fault and before is not State.DOWN:
                failing = _condition(check, status, result.fault, logs)
                status.state, status.since = State.DOWN, since
                self.incidents.fail(failing, since)
            elif not (result.fault or result.is_pending):
                self._pass(check, status, result, now)
            if result.certificate:
                self._judge_certificate(check, status, *result.certificate)
            self.repository.save(check, status, lazy=status.state is before)

    def withdraw(self, check: Check) -> None:
        for key in (_key(check), _certificate_key(check)):
            self.incidents.mend(key, is_withdrawn=True)

    def report(self, check: Check) -> CheckReport:
        status, local = self.repository.status(check), self.clock.local
        assert status
        return CheckReport(
            id=check.id,
            name=check.name,
            kind=check.kind,
            target=check.target,
            every=check.every,
            state=status.state,
            detail="it is running" if status.running_since and not status.tried else status.detail,
            since=local(status.since),
            tried=local(status.tried) if status.tried else None,
            seconds=status.seconds,
        )

    def _pass(self, check: Check, status: Status, result: Result, now: float) -> None:
        if status.state is State.DOWN:
            self.incidents.mend(_key(check))
        if status.state is not State.UP:
            status.state, status.since = State.UP, now
        status.last_passed = now
        if result.edition and result.edition[0] != status.modified:
            status.modified, size = result.edition
            status.sizes = [*status.sizes[-6:], size]

    def _judge_certificate(self, check: Check, status: Status, start: float, end: float) -> None:
        now, was_expiring = self.clock.time(), status.is_expiring
        status.is_expiring = end - now < min(EXPIRES_WITHIN, (end - start) / 5)
        if status.is_expiring and not was_expiring:
            left, day = duration(max(end - now, 0)), self.clock.local(end)
            expiring = Condition(
                key=_certificate_key(check),
                origin=check.origin,
                headline=f"The certificate of {check.name} is about to expire",
                reason=f"in {left}, on {day:%Y-%m-%d}",
                fault="expiring",
                gravity=0.7,
            )
            self.incidents.fail(expiring, now)
        elif was_expiring and not status.is_expiring:
            self.incidents.mend(_certificate_key(check))


def _key(check: Check) -> str:
    return f"check {check.id}"


def _certificate_key(check: Check) -> str:
    return f"check {check.id} certificate"


def _condition(check: Check, status: Status, fault: str, logs: tuple[str, ...]) -> Condition:
    is_named = check.kind in (Kind.PROCESS, Kind.UNIT) and len(check.target) > 3
    return Condition(
        key=_key(check),
        origin=check.origin,
        headline=_headline(check, fault),
        reason=status.detail,
        fault=fault,
        gravity=_GRAVITY.get(check.kind, 0.92),
        hold=0.0 if check.kind in (Kind.FRESH, Kind.JOB) else min(2 * check.every, MINUTE / 2),
        last_passed=status.last_passed,
        is_service=check.kind.is_service and status.state is State.UP,  # or it never worked
        host=check.remote_host,
        port=0 if check.remote_host else check.address[1],
        words=(check.target.lower().removesuffix(".service"),) * is_named,
        logs=logs,
        path=check.target * (check.kind is Kind.FRESH),
    )


def _headline(check: Check, fault: str) -> str:
    match check.kind:
        case Kind.PROCESS:
            return f"{check.name} is not running"
        case Kind.FRESH if fault == "stale":
            return f"{check.name} has not been updated in {duration(check.within)}"
        case Kind.FRESH:
            return f"{check.name} has no usable new file"
        case Kind.JOB:
            return f"Job {check.name} {_JOB_FAULTS.get(fault, 'failed')}"
        case Kind.RATE:
            return f"You asked to be told of {check.target}"
    return f"{check.name} is down"
