"""A web service behind a proxy: its traffic, its outages, and the remedies that end them.

It only writes the logs and holds the ports that such a service would. Nothing listens.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import count

from orrin.actions.types import Declaration
from orrin.actions.types import Stage as RunStage
from orrin.base.clock import HOUR, MINUTE
from orrin.simulation.agenda import Process
from orrin.simulation.record import Incident
from orrin.simulation.resident import Resident
from orrin.simulation.scenario import Outage, Service
from orrin.simulation.stage import Stage
from orrin.values.host import Listener

ROUTES = ("/", "/items", "/search", "/cart", "/orders")
REMEDIES = {Outage.CRASH: "restart", Outage.BAD_DEPLOY: "revert", Outage.DATABASE: "start-db"}
SHORTEST, LONGEST = 2 * MINUTE, 10 * MINUTE
"""An outage that no remedy ends."""

_FAILING = {Outage.CRASH: ROUTES, Outage.BAD_DEPLOY: ("/cart",), Outage.DATABASE: ROUTES[1:]}
_CURRENCIES = ("CHF", "NOK", "PLN", "CZK", "HUF", "SEK")
_TICK = 10
_DOES_NOTHING = (sys.executable, "-I", "-S", "-c", "pass")
"""The command of every remedy. The service sees that it was run, and plays what it would do."""


class SimulatedService:
    def __init__(self, stage: Stage, service: Service, number: int) -> None:
        self._stage = stage
        self._service = service
        self._name = service.name.replace(" ", "-")
        self._random = stage.random(f"outages of {service.name}")
        self._traffic = stage.random(f"requests to {service.name}")
        self._port, self._database_port = 8000 + number, 5432 + number
        self._pids = count(1000 + 100_000 * number)
        self._app, self._database = next(self._pids), next(self._pids)
        self._config = {"currency": "EUR", "banner": "welcome"}
        self._fault: Outage | None = None
        self._is_in_an_outage = False
        self._resident: Resident | None = None
        self._served_until = 0.0
        self._last_run = 0
        self._write_config()
        for log in ("access", "proxy", "app", "db"):
            stage.write(self._file(log), "")
        stage.agenda.start(self._serve())
        for outage, per_week in service.per_week.items():
            gaps = stage.random(f"{outage} of {service.name}")
            stage.agenda.recur(per_week / 7, gaps, partial(self._episode, outage))
        edits = stage.random(f"edits of {service.name}")
        stage.agenda.recur(service.innocent_changes_per_week / 7, edits, self._innocent_change)

    def listeners(self) -> Iterator[Listener]:
        if self._fault is not Outage.CRASH:
            yield Listener(self._port, self._app, "gunicorn")
        if self._fault is not Outage.DATABASE:
            yield Listener(self._database_port, self._database, "postgres")

    def declare_remedies(self, resident: Resident) -> None:
        """Each ends one kind of outage, and Orrin is not told which."""
        if self._service.remedies:
            self._resident, target = resident, str(self._stage.folder / self._file("access"))
            for outage in Outage:
                resident.agent.actions.add(
                    Declaration(
                        name=self._remedy_for(outage),
                        command=_DOES_NOTHING,
                        target=target,
                        is_auto=True,
                        folder=str(self._stage.folder),
                    )
                )

    def strike(self) -> Process:
        """Its share of the machine's outage, which reaches it within a minute."""
        if kinds := [outage for outage in Outage if self._service.per_week.get(outage)]:
            yield self._random.randint(0, 60)
            yield from self._episode(self._random.choice(kinds))

    def _episode(self, outage: Outage) -> Process:
        """What is drawn, and when, does not depend on how soon a remedy ends it."""
        if self._is_in_an_outage:
            return
        self._is_in_an_outage = True
        if self._random.random() < self._service.after_innocent_change:
            yield from self._innocent_change()
        while True:
            config = f"{self._name}.conf"
            causes = {Outage.CRASH: "gunicorn", Outage.DATABASE: "postgres"}
            incident = self._stage.incident(
                outage,
                self._service.name,
                *(f"{self._name}-{log}.log" for log in ("access", "proxy", "app", "db")),
                wanted=self._service.is_wanted_on(self._stage.day),
                cause=causes.get(outage, config),
                innocent=config if outage in causes else "",
            )
            yield from self._stage.play(incident, self._course(outage, incident))
            yield 10 * MINUTE
            if self._random.random() >= self._service.recurs:
                break
            yield self._random.randint(0, 40) * MINUTE
        self._is_in_an_outage = False

    def _course(self, outage: Outage, incident: Incident) -> Process:
        ticks = self._random.randint(int(SHORTEST / _TICK), int(LONGEST / _TICK))
        self._answer_requests()
        self._break(outage)
        for _ in range(ticks):
            yield _TICK
            if self._fault:
                self._answer_requests()
                for remedy in self._remedies_run():
                    incident.remedies.append(remedy == self._remedy_for(outage))
                if any(incident.remedies):
                    self._mend()
        self._mend()

    def _break(self, outage: Outage) -> None:
        self._fault, currency = outage, self._random.choice(_CURRENCIES)
        self._remedies_run()
        if outage is Outage.CRASH:
            self._log("app", f"ERROR gunicorn (pid {self._app}) was terminated by signal 9")
        elif outage is Outage.DATABASE:
            self._log("db", "LOG:  received fast shutdown request")
            self._log("db", "LOG:  database system is shut down")
        else:
            self._write_config(currency=currency)

    def _mend(self) -> None:
        fault, self._fault = self._fault, None
        if fault is Outage.CRASH:
            self._app = next(self._pids)
            self._log("app", f"INFO Listening at: http://127.0.0.1:{self._port} ({self._app})")
        elif fault is Outage.DATABASE:
            self._database = next(self._pids)
            self._log("db", f'LOG:  listening on "127.0.0.1", port {self._database_port}')
        elif fault is Outage.BAD_DEPLOY:
            self._write_config(currency="EUR")

    def _remedies_run(self) -> list[str]:
        """Its own, since it last looked."""
        if not (self._resident and self._resident.is_running):
            return []
        runs = [
            run
            for run in self._resident.agent.actions.runs()
            if run.id > self._last_run and run.stage is RunStage.FINISHED
            if run.action in map(self._remedy_for, Outage)
        ]
        self._last_run = max((run.id for run in runs), default=self._last_run)
        return [run.action for run in runs]

    def _remedy_for(self, outage: Outage) -> str:
        return f"{REMEDIES[outage]}-{self._port}"

    def _innocent_change(self) -> Process:
        self._write_config(banner="sale" if self._config["banner"] == "welcome" else "welcome")
        yield 20

    def _serve(self) -> Process:
        """While all is well lines are written together now and then, as a buffered log is."""
        flushes = self._stage.random(f"flushes of {self._service.name}")
        while True:
            yield flushes.randint(30, 150)
            self._answer_requests()

    def _answer_requests(self) -> None:
        now, gap = self._stage.agenda.now, HOUR / self._service.requests_per_hour
        number = int((now - self._served_until) / gap)
        self._served_until += number * gap
        if routes := self._traffic.choices(ROUTES, k=number):
            self._stage.write(self._file("access"), "".join(map(self._answer, routes)), append=True)

    def _answer(self, route: str) -> str:
        status = 404 if self._traffic.random() < 0.03 else 200
        if self._fault and route in _FAILING[self._fault]:
            status = 502 if self._fault is Outage.CRASH else 500
            self._complain(route)
        time, seconds = self._stage.clock.now(), self._traffic.uniform(0.005, 0.05)
        request = f'"GET {route} HTTP/1.1" {status} 512 "-" "Mozilla/5.0" {seconds:.3f}'
        return f"127.0.0.1 - - [{time:%d/%b/%Y:%H:%M:%S %z}] {request}\n"

    def _complain(self, route: str) -> None:
        if self._fault is Outage.CRASH:
            refusal = "connect() failed (111: Connection refused) while connecting to upstream"
            upstream = f"http://127.0.0.1:{self._port}{route}"
            self._log("proxy", f'[error] {refusal}, upstream: "{upstream}"')
        elif self._fault is Outage.DATABASE:
            server = f'server at "127.0.0.1", port {self._database_port}'
            self._log("app", f"ERROR OperationalError: connection to {server} failed")
        else:
            self._log("app", f"ERROR Exception on {route}: KeyError: '{self._config['currency']}'")

    def _log(self, log: str, line: str) -> None:
        stamp = f"{self._stage.clock.now():%Y-%m-%d %H:%M:%S}"
        self._stage.write(self._file(log), f"{stamp} {line}\n", append=True)

    def _file(self, log: str) -> str:
        return f"logs/{self._name}-{log}.log"

    def _write_config(self, **changes: str) -> None:
        self._config |= changes
        text = "".join(f"{key} = {value}\n" for key, value in self._config.items())
        self._stage.write(f"config/{self._name}.conf", text)
