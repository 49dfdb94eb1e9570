"""`agent.checks`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from orrin.base.errors import InputError
from orrin.checks.types import CheckOrder, CheckReport, JobEvent, Kind, State, Suggestion
from orrin.core.operations import FeatureRef, Operations, operation

if TYPE_CHECKING:
    from orrin.checks.model import Check
    from orrin.checks.wiring import ChecksFeature
    from orrin.senses.files.wiring import FilesFeature
    from orrin.senses.logs.wiring import LogsFeature

_AT_ONCE = 32


class Checks(Operations):
    """A check is named by its id, its name or its target."""

    _checks: "FeatureRef[ChecksFeature]" = FeatureRef("checks")
    _files: "FeatureRef[FilesFeature]" = FeatureRef("senses.files")
    _logs: "FeatureRef[LogsFeature]" = FeatureRef("senses.logs")

    @operation("GET checks")
    def all(self) -> list[CheckReport]:
        with self._core.store.transaction():
            return list(map(self._checks.verdicts.report, self._checks.repository.all()))

    @operation("POST checks", order=CheckOrder)
    def add(self, order: CheckOrder | str) -> CheckReport:
        """It is tried at once. Adding the same target again changes that check."""
        return self._tried(
            self._checks.add(CheckOrder(target=order) if isinstance(order, str) else order)
        )

    @operation("POST checks/try")
    def try_now(self, check: str = "") -> list[CheckReport]:
        """One check, or all that are not paused."""
        from concurrent.futures import ThreadPoolExecutor

        repository = self._checks.repository
        chosen = [repository.get(check)] if check else repository.all()
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            return list(pool.map(self._tried, chosen))

    @operation("POST checks/remove")
    def remove(self, check: str) -> None:
        self._checks.remove(self._checks.repository.get(check))

    @operation("POST checks/pause")
    def pause(self, check: str, *, paused: bool = True) -> CheckReport:
        self._checks.pause(found := self._checks.repository.get(check), is_paused=paused)
        return self._checks.verdicts.report(found)

    @operation("POST checks/ping-address")
    def ping_address(self, job: str, *, every: str = "", within: str = "") -> str:
        """A new secret address for a job, which is made if there is none of that name."""
        known = self._checks.repository.find(job)
        if known and known.kind is not Kind.JOB:
            raise InputError(f"“{known.name}” is no job")
        if not known or every or within:
            known = self._checks.add(
                CheckOrder(target=job, kind=Kind.JOB, every=every, within=within)
            )
        address = self._core.home.address()
        port = address.port if address else self._core.settings.port
        return f"http://127.0.0.1:{port}/ping/{self._checks.new_ping(known)}"

    def ping(self, secret: str, ending: str = "", output: str = "") -> None:
        self._checks.hear_ping(secret, ending, output)

    @operation("POST jobs")
    def report_job(self, event: JobEvent) -> None:
        self._checks.hear_job(event)
        for worker in ("incidents", "loop", "sender"):
            self._core.driver.catch_up(worker)

    @operation("GET discover")
    def discover(self) -> list[Suggestion]:
        """What is not yet checked or watched. Nothing is contacted."""
        from orrin.checks.discovery import suggestions

        checks, address = self._checks.repository.all(), self._core.home.address()
        ports = {str(each.address[1]) for each in checks if not each.remote_host}
        known = {*self._logs.paths(), *(each.target for each in checks)}
        return [
            each
            for each in suggestions(address.port if address else 0)
            if each.target not in known and not each.target.startswith(str(self._core.home.path))
            if not (each.kind == "port" and each.target.rpartition(":")[2] in ports)
        ]

    @operation("POST discover/accept")
    def accept(self, suggestion: Suggestion) -> None:
        if suggestion.kind == "log":
            self._files.watches.add(Path(suggestion.target))
        else:
            kind = Kind(suggestion.kind)
            self._checks.add(CheckOrder(target=suggestion.target, kind=kind, name=suggestion.name))

    def _tried(self, check: "Check") -> CheckReport:
        """A failure is shown, but only the scheduler's own tries open an incident."""
        verdicts = self._checks.verdicts
        if check.kind is Kind.JOB or check.is_paused:
            return verdicts.report(check)
        result = self._checks.attempt(check)
        if not result.fault:
            verdicts.record(check, result, self._core.clock.time())
            return verdicts.report(check)
        self._checks.sweep()
        shown = verdicts.report(check)
        return replace(shown, state=State.DOWN, detail=result.masked_detail, seconds=None)
