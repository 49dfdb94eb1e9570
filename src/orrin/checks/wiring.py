"""Joins the checks to the incidents, the logs and the series."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Literal

from orrin.base.errors import InputError, NotFoundError
from orrin.base.text.forgotten import Forgotten
from orrin.checks import jobs, local, orders, repository
from orrin.checks.conversation import CheckIntents
from orrin.checks.model import Check, Result, Status
from orrin.checks.rates import Window
from orrin.checks.scheduler import Requests, Scheduler
from orrin.checks.types import CheckOrder, JobEvent, Kind, State
from orrin.checks.verdicts import Verdicts
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.incidents.model import Episode
from orrin.incidents.wiring import IncidentsFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.logs.learning import Lesson
from orrin.senses.logs.wiring import LogsFeature
from orrin.senses.series.series import SeriesRepository
from orrin.senses.series.wiring import SeriesFeature
from orrin.values.intents import Intent


class ChecksFeature(Feature):
    migrations = repository.MIGRATIONS

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._logs, self._incidents = core.feature(LogsFeature), core.feature(IncidentsFeature)
        self.repository = repository.CheckRepository(core.store)
        self.verdicts = Verdicts(core.store, core.clock, self.repository, self._incidents)
        self.removal_listeners: list[Callable[[Check], None]] = []
        self._wake = core.waker("checks")
        self._processes = local.Processes()
        self._windows: dict[int, Window] = defaultdict(Window)
        self._rates: tuple[int, list[Check]] = (-1, [])
        self._requests = Requests(lambda check: tuple(sorted(self._windows[check.id].logs)))
        self._logs.lesson_listeners.append(self._count)
        self._incidents.announcer.listeners.append(self._on_incident)
        self._incidents.other_sources = lambda: [each.name for each in self.repository.all()]

    def add(self, order: CheckOrder) -> Check:
        """The same name and target again is the same check, with these settings."""
        check = orders.check_of(order, self._core.clock.time(), self._logs.paths())
        with self._core.store.transaction():
            known = self.repository.find(check.name)
            if known and (known.kind, known.target) == (check.kind, check.target):
                check = replace(check, id=known.id, name=known.name, is_paused=known.is_paused)
                self.repository.change(check)
            else:
                check = self.repository.add(check)
        self._wake()
        self._incidents.expect_new_ports()
        return check

    def remove(self, check: Check) -> None:
        with self._core.store.transaction():
            for listener in self.removal_listeners:
                listener(check)
            self.verdicts.withdraw(check)
            self.repository.remove(check)
            SeriesRepository(self._core.store).drop(check.origin)
            self._windows.pop(check.id, None)
        self._wake()

    def pause(self, check: Check, *, is_paused: bool) -> None:
        """A job's pace counts afresh once it is resumed."""
        now, state = self._core.clock.time(), State.PAUSED if is_paused else State.UNKNOWN
        with self._core.store.transaction():
            if check.is_paused != is_paused:
                self.verdicts.withdraw(check)
                self.repository.change(replace(check, is_paused=is_paused, created=now))
                status = Status(state=state, since=now, last_passed=now)
                self.repository.save(check, replace(status, detail="") if is_paused else status)
        self._wake()

    def attempt(self, check: Check) -> Result:
        """It may take as long as the check allows."""
        now = self._core.clock.time()
        match check.kind:
            case Kind.PROCESS:
                return self._processes.try_(check)
            case Kind.UNIT:
                return local.try_unit(check)
            case Kind.FRESH:
                status = self.repository.status(check) or Status(since=now, last_passed=now)
                return local.try_files(check, status, now)
            case Kind.RATE:
                with self._core.store.transaction():  # the logs' sensor shares the window
                    return self._windows[check.id].result(check, now)
        from orrin.checks import network  # slow to import, and most homes have no such check

        return (network.try_port if check.kind is Kind.PORT else network.try_address)(check)

    def hear_job(self, event: JobEvent) -> Check:
        with self._core.store.transaction():
            check = self.repository.find(event.name)
            if check and (
                check.kind is not Kind.JOB or check.name.lower() != event.name.strip().lower()
            ):
                raise InputError(
                    f"“{event.name}” is a check of another kind; give the job another name"
                )
            check = check or self.add(CheckOrder(target=event.name, kind=Kind.JOB))
            if (timed := orders.retimed(check, event.every, event.within)) != check:
                self.repository.change(check := timed)
            if not check.is_paused and (status := self.repository.status(check)):
                now = self._core.clock.time()
                result = jobs.hear(status, event, now)
                self.repository.save(check, status)
                if result:
                    self.verdicts.record(check, result, now)
        self._hurry(check)
        return check

    def new_ping(self, check: Check) -> str:
        """Only its hash is kept, and any earlier one stops working."""
        self.repository.set_ping(check, secret := secrets.token_urlsafe(24))
        return secret

    def hear_ping(self, secret: str, ending: str, output: str) -> None:
        """`ending` is as healthchecks has it: nothing, "start", "fail" or an exit status."""
        is_status = ending.isascii() and ending.isdigit() and len(ending) <= 3 and int(ending) < 256
        check = self.repository.pinged_by(secret)
        if check is None or not (is_status or ending in ("", "start", "fail")):
            raise NotFoundError("there is no such ping address")
        status = int(ending) if is_status else int(ending == "fail")
        event: Literal["start", "finish"] = "start" if ending == "start" else "finish"
        self.hear_job(JobEvent(name=check.name, event=event, status=status, output=output))

    def sweep(self) -> None:
        """Have every service tried soon."""
        self._requests.is_sweep_wanted = True
        self._wake()

    def workers(self) -> Builders:
        core = self._core
        series = core.feature(SeriesFeature).monitor
        return {
            "checks": lambda: Scheduler(core, self.verdicts, self.attempt, self._requests, series())
        }

    def intents(self) -> Iterable[Intent]:
        roots = self._core.feature(FilesFeature).watches.roots
        return CheckIntents(
            self._core.clock,
            self.repository,
            self.verdicts,
            self.add,
            partial(self.pause, is_paused=True),
            roots,
        )

    def forget(self, forgotten: Forgotten) -> None:
        self.repository.forget(forgotten)
        self._windows.clear()

    def _hurry(self, check: Check) -> None:
        self._requests.hurried.append(check.id)
        self._wake()

    def _count(self, lesson: Lesson) -> None:
        if self._rates[0] != (changes := self.repository.changes):
            self._rates = changes, [c for c in self.repository.all() if c.rate and not c.is_paused]
        now = self._core.clock.time()
        for check in self._rates[1]:
            window = self._windows[check.id]
            if (
                check.rate
                and window.hear(check.rate, lesson, now)
                and window.result(check, now).fault
            ):
                self._hurry(check)

    def _on_incident(self, episode: Episode) -> None:
        if episode.closed is None and not episode.conditions:
            self.sweep()
