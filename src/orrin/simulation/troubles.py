"""What goes wrong with a subject, as its log tells it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle

from orrin.base.clock import DAY, MINUTE
from orrin.simulation.agenda import Process
from orrin.simulation.scenario import Subject, Trouble
from orrin.simulation.sources import SimulatedLog
from orrin.simulation.stage import Stage
from orrin.simulation.wording import PARTS, failures, worries

RELAPSES_AFTER = 3 * DAY


class Troubles:
    def __init__(self, stage: Stage, subject: Subject, log: SimulatedLog) -> None:
        self._stage = stage
        self._subject = subject
        self._log = log
        self._random = random = stage.random(f"troubles of {subject.name}")
        self._failures: Iterator[str] = cycle(failures(random))
        self._worries: Iterator[str] = cycle(worries(random))
        self._past: dict[str, float] = {}
        self._config = f"{subject.name.replace(' ', '-')}.conf"
        stage.write(f"config/{self._config}", "workers = 4\n")
        for trouble, per_week in subject.per_week.items():
            gaps = stage.random(f"{trouble} of {subject.name}")
            stage.agenda.recur(per_week / 7, gaps, partial(self._episode, trouble))

    def strike(self) -> Process:
        """Its share of an outage: a trouble of a kind that it is prone to."""
        sudden = (Trouble.ERROR, Trouble.CASCADE, Trouble.WARNING)
        if kinds := [trouble for trouble in sudden if self._subject.per_week.get(trouble)]:
            yield max(self._random.randint(-5, 5), 0)
            yield from self._episode(self._random.choice(kinds))

    def _episode(self, trouble: Trouble) -> Process:
        stage, subject, mark = self._stage, self._subject, f"({self._stage.reference()})"
        if trouble is Trouble.BAD_CHANGE:
            stage.write(f"config/{self._config}", f"workers = {self._random.randint(5, 99)}\n")
            yield self._random.randint(20, 200)
        if course := self._course(trouble, mark):
            incident = stage.incident(
                trouble,
                subject.name,
                mark,
                wanted=subject.is_wanted_on(stage.day) or trouble is Trouble.FATAL,
                cause=self._config if trouble is Trouble.BAD_CHANGE else "",
            )
            yield from stage.play(incident, course)

    def _course(self, trouble: Trouble, mark: str) -> Process | None:
        match trouble:
            case Trouble.ERROR | Trouble.BAD_CHANGE:
                return self._error(next(self._failures), mark)
            case Trouble.RELAPSE:
                long_ago = self._stage.clock.time() - RELAPSES_AFTER
                old = [failure for failure, last in self._past.items() if last < long_ago]
                return self._error(self._random.choice(old), mark) if old else None
            case Trouble.CASCADE:
                return self._cascade(mark)
            case Trouble.WARNING:
                return self._lines([self._line("WARNING", next(self._worries), mark)], 0)
            case Trouble.BURST:
                return self._burst(mark)
            case Trouble.FATAL:
                return self._lines([self._line("FATAL", next(self._failures), mark)], 0)

    def _error(self, failure: str, mark: str) -> Process:
        self._past[failure] = self._stage.clock.time()
        return self._lines([self._line("ERROR", failure, mark)] * self._random.randint(1, 4), 90)

    def _cascade(self, mark: str) -> Process:
        """One fault sets off several errors, some at once and some a few seconds apart."""
        errors = range(self._random.randint(3, 6))
        return self._lines([self._line("ERROR", next(self._failures), mark) for _ in errors], 16)

    def _lines(self, lines: list[str], longest_gap: int) -> Process:
        for line in lines:
            self._log.add(line)
            yield max(self._random.randint(-longest_gap, longest_gap), 0)

    def _burst(self, mark: str) -> Process:
        for _ in range(6):
            self._log.add(*[self._line("WARNING", "is retrying a request", mark)] * 30)
            yield MINUTE / 3

    def _line(self, level: str, what: str, mark: str) -> str:
        return f"{level} {self._subject.name} {what} {mark}"


def plant_outages(stage: Stage, strikes: Sequence[Callable[[], Process]]) -> None:
    """Now and then everything goes wrong at once."""

    def outage() -> Process:
        for strike in strikes:
            stage.agenda.start(strike())
        yield MINUTE

    stage.agenda.recur(stage.scenario.machine.outages_per_week / 7, stage.random("outages"), outage)


def plant_storms(stage: Stage, log: SimulatedLog) -> None:
    """One fault of the machine makes program after program complain, each in its own words."""
    random = stage.random("storms")
    complaints = cycle(failures(random))

    def course(mark: str) -> Process:
        for program in random.sample(PARTS, random.randint(10, len(PARTS))):
            log.add(f"ERROR {program} daemon {next(complaints)} {mark}")
            yield random.randint(1, 15)

    def storm() -> Process:
        mark = f"({stage.reference()})"
        return stage.play(stage.incident("storm", "machine", mark), course(mark))

    stage.agenda.recur(stage.scenario.machine.storms_per_week / 7, random, storm)
