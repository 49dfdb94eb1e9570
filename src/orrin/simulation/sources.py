"""The logs and tables that Orrin watches: their routine, and the breaks planted in it."""

from math import cos, tau

from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.simulation.agenda import Process
from orrin.simulation.scenario import Log, Table
from orrin.simulation.stage import Stage

LEARNING_DAYS = 2
"""A break in a routine is planted only once there has been a routine to break."""


class SimulatedLog:
    def __init__(self, stage: Stage, log: Log) -> None:
        self._stage = stage
        self._log = log
        self._file = f"logs/{log.name}.log"
        self._is_silent = False
        stage.write(self._file, "")
        stage.agenda.start(self._traffic())
        stage.agenda.start(self._heartbeat())
        silences = stage.random(f"silences of {log.name}")
        stage.agenda.recur(log.silences_per_week / 7, silences, self._silence)

    def add(self, *lines: str) -> None:
        timestamp = f"{self._stage.clock.now():%Y-%m-%d %H:%M:%S}"
        self._stage.write(
            self._file, "".join(f"{timestamp} {line}\n" for line in lines), append=True
        )

    def _traffic(self) -> Process:
        """What falls within one minute is written together, as a buffered log is."""
        random, rate = self._stage.random(f"traffic of {self._log.name}"), self._log.lines_per_hour
        ahead = 0.0
        while rate:
            ahead += random.expovariate(rate / HOUR)
            if minutes := ahead // MINUTE:
                ahead -= minutes * MINUTE
                yield minutes * MINUTE
            first, *rest = random.choice(self._log.routine).split("{number}")
            self.add(first + "".join(f"{random.randint(1, 999)}{each}" for each in rest))

    def _heartbeat(self) -> Process:
        while True:
            yield self._log.heartbeat_minutes * MINUTE
            if not self._is_silent:
                self.add("INFO scheduler: heartbeat ok")

    def _silence(self) -> Process:
        def course() -> Process:
            self._is_silent = True
            yield max(HOUR, 6 * self._log.heartbeat_minutes * MINUTE)
            self._is_silent = False

        if self._stage.day > LEARNING_DAYS:
            name = self._log.name
            silence = self._stage.incident("silence", name, f"stopped in {name}.log")
            yield from self._stage.play(silence, course())


class SimulatedTable:
    def __init__(self, stage: Stage, table: Table) -> None:
        self._stage = stage
        self._table = table
        self._file = f"tables/{table.name}.csv"
        self._factor = 1.0
        self._shifts = stage.random(f"shifts of {table.name}")
        self._noise = stage.random(f"rows of {table.name}")
        step = table.every_minutes * MINUTE
        past = range(-int(table.history_days * DAY / step), 0)
        rows = (self._row(stage.clock.time() + index * step) for index in past)
        stage.write(self._file, f"time,{table.name}\n{''.join(rows)}")
        stage.agenda.start(self._rows(step))
        stage.agenda.recur(table.shifts_per_week / 7, self._shifts, self._shift)

    def _rows(self, step: float) -> Process:
        while True:
            self._stage.write(self._file, self._row(self._stage.clock.time()), append=True)
            yield step

    def _row(self, time: float) -> str:
        table, then = self._table, self._stage.clock.local(time)
        rhythm = 1 - table.daily_swing * cos(tau * (then.hour * HOUR + then.minute * MINUTE) / DAY)
        value = table.level * rhythm * self._noise.gauss(1, table.noise) * self._factor
        return f"{then.isoformat()},{value:.2f}\n"

    def _shift(self) -> Process:
        def course() -> Process:
            self._factor = self._shifts.choice((0.3, 1.6, 2, 3))
            yield self._shifts.randint(4, 12) * self._table.every_minutes * MINUTE
            self._factor = 1.0

        if self._stage.day > LEARNING_DAYS:
            name = self._table.name
            shift = self._stage.incident("shift", name, f"{name}.csv")
            yield from self._stage.play(shift, course())
