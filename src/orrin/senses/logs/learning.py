"""From lines to stored patterns and posted percepts, whether a file or a program gave them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Protocol

from orrin.base.clock import MINUTE, Clock
from orrin.base.store import Checkpoints, Store
from orrin.core.faults import Faults
from orrin.senses.logs.activity import Activity, ActivityCounter, Source
from orrin.senses.logs.envelopes import Line, Unwrapper
from orrin.senses.logs.events import Event, Unfinished
from orrin.senses.logs.listening import EagerListener, LineListener, NewLines
from orrin.senses.logs.patterns import PatternSet
from orrin.senses.logs.reader import Age, Harvest, LogReader
from orrin.senses.logs.records import Parser, Record, begins_a_line
from orrin.senses.logs.repeats import Repeats
from orrin.senses.logs.repository import LogRepository
from orrin.senses.logs.rotations import family_of
from orrin.senses.logs.silence import Uptime
from orrin.senses.logs.timestamps import Calendar
from orrin.values import origins
from orrin.values.percepts import IMPORTANT, REPORTABLE, Happening, Percept, Post

ECHOES_FOR = 10 * MINUTE
"""What was just reported of one log is no more news when another log says the same."""

_YIELD_EVERY = 200
_MOST_COUNTERS = 200


@dataclass(frozen=True, slots=True)
class Lesson:
    """What some lines taught, not yet stored."""

    path: str
    age: Age
    event: Event
    harvest: Harvest
    activity: Activity
    lines: NewLines
    heard_before: str
    is_unfinished: bool


class Judge(Protocol):
    """Weighs the logs together, and may stand in for their percepts."""

    def hear(self, path: str, activity: Activity, age: Age) -> None: ...

    def screen(self, percepts: Sequence[Percept], now: float) -> list[Percept]: ...

    def is_unwanted(self, percept: Percept) -> bool: ...


@dataclass
class Reporter:
    """Learners share one, and so use it only within a transaction."""

    post: Post
    judge: Judge | None = None
    _reported: dict[tuple[str, str], tuple[str, float]] = field(default_factory=dict)

    def hear(self, path: str, activity: Activity, age: Age) -> None:
        if self.judge and (activity.counts or activity.quoted):
            self.judge.hear(path, activity, age)

    def report(self, percepts: Sequence[Percept], now: float) -> None:
        before = {k: v for k, v in self._reported.items() if abs(now - v[1]) < ECHOES_FOR}
        self._reported = dict(before)
        for percept in self.judge.screen(percepts, now) if self.judge else percepts:
            if percept.intensity >= IMPORTANT:
                matter = (percept.kind, percept.entities[-1])
                if not (self.judge and self.judge.is_unwanted(percept)):
                    self._reported[matter] = (percept.origin, now)
                if matter in before and before[matter][0] != percept.origin:
                    percept = replace(percept, intensity=REPORTABLE, surprise=0.0)
            self.post(percept)


class LineLearner:
    """A round is `begin`, any number of `learn`, then `keep` and `finish` in one transaction.

    One learns the watched files and another the feeds. It is thrown away if a round fails.
    """

    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        faults: Faults,
        repository: LogRepository,
        reporter: Reporter,
        witness: Callable[[Sequence[Happening]], None],
        listeners: Sequence[LineListener],
        eager_listeners: Sequence[EagerListener],
        lesson_listeners: Sequence[Callable[[Lesson], None]],
        of_feeds: bool,
        yield_to_replies: Callable[[], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._repository = repository
        self._reporter = reporter
        self._witness = witness
        self._listeners = listeners
        self._eager_listeners = eager_listeners
        self._lesson_listeners = lesson_listeners
        self._of_feeds = of_feeds
        self._yield_to_replies = yield_to_replies
        self._checkpoints = Checkpoints(store)
        self._uptime = self._checkpoints.restore("feeds" if of_feeds else "logs", Uptime)
        self._parser = Parser()
        self._repeats = Repeats()
        self._pattern_sets: dict[str, PatternSet] = {}
        self._counters: dict[str, ActivityCounter] = {}
        self._mid_record: dict[str, Unwrapper] = {}
        self._happenings: list[Happening] = []
        self._erasures = repository.erasures

    def begin(self) -> bool:
        """Returns whether Orrin has been away since the last round."""
        if self._erasures != self._repository.erasures:
            self._erasures, self._pattern_sets, self._counters = self._repository.erasures, {}, {}
        return self._uptime.tick(self._clock.time())

    @property
    def has_just_returned(self) -> bool:
        return self._uptime.last - self._uptime.returned < MINUTE

    def learn(
        self, path: str, raw: Sequence[Line], event: Event, age: Age, *, is_unfinished: bool = False
    ) -> Lesson:
        """A new line happens now, whatever its timestamp says. Only history is dated.

        An unfinished line is taken only if it shows trouble, and then not again once it is whole.
        """
        family = family_of(path)
        pattern_set = self._pattern_set(family)
        del self._pattern_sets[family]  # a fault must not leave it half taught
        reader = LogReader(path, pattern_set, event, self._parser, self._counters.pop(path, None))
        whole = raw[0].text if raw else ""
        begun = event.unfinished.part_of(whole)
        was_taken = bool(begun) and event.unfinished.was_taken
        if begun and begins_a_line(rest := whole[len(begun) :]):
            raw = [Line(begun), Line(rest), *raw[1:]]  # its writer died, and another went on
        lines = self._unwrap(path, raw, is_unfinished=is_unfinished)
        label = event.label
        untaken: Iterable[Line] = lines[was_taken:]
        if age is Age.LIVE and not is_unfinished:
            untaken = self._repeats.sift(lines[was_taken:], reader)
        records: Iterator[tuple[Record, int]] = (
            (record, line.number) for line in untaken if (record := reader.parse(line))
        )
        if is_unfinished:
            records = iter(grave := [r for r in records if _tells_of_trouble(r[0])])
            event.unfinished = Unfinished.of(whole, was_taken=was_taken or bool(grave))
        elif raw:
            event.unfinished = Unfinished()
        self._take(reader, records, age)
        self._pattern_sets[family], self._counters[path] = pattern_set, reader.counter
        if len(self._counters) > _MOST_COUNTERS:
            del self._counters[next(iter(self._counters))]
        new = NewLines([line.text for line in lines] if age is not Age.HISTORY else (), label)
        return Lesson(
            path, age, event, reader.harvest(), reader.counter.take(), new, begun, is_unfinished
        )

    def keep(self, lesson: Lesson) -> list[Percept]:
        self._save(family_of(lesson.path), lesson.harvest)
        self._repository.history.add(lesson.path, lesson.activity, self._uptime.last)
        self._reporter.hear(lesson.path, lesson.activity, lesson.age)
        if lesson.age is Age.HISTORY:
            self._store.flush()  # unlike later lines, it would not be known for history again
        self._happenings += lesson.harvest.happenings
        if lines := lesson.lines:
            calls = [
                partial(f, lesson.path, lines, lesson.heard_before) for f in self._eager_listeners
            ]
            if not lesson.is_unfinished:
                calls += [partial(each, lesson.path, lines) for each in self._listeners]
                calls += [partial(each, lesson) for each in self._lesson_listeners]
            for call in calls:
                with self._faults.boundary("log listener"), self._store.transaction():
                    call()
        return lesson.harvest.percepts

    def overdue(self, paths: Callable[[], Sequence[str]]) -> dict[str, str]:
        """For each family with a line that is overdue, the latest of its `paths`, or nothing."""
        due = self._repository.overdue_families(self._uptime.running)
        families = [family for family in due if origins.is_feed(family) == self._of_feeds]
        latest = {family_of(path): path for path in paths()} if families else {}
        return {family: latest.get(family, "") for family in families}

    def listen(self, paths: Callable[[], Sequence[str]]) -> Iterator[Percept]:
        """Miss the regular lines that have stopped, in those logs that are still among `paths`."""
        for family, path in self.overdue(paths).items():
            reader = LogReader(path, self._pattern_set(family), Event(), self._parser)
            reader.listen(self._uptime.last, self._uptime.running)
            harvest = reader.harvest()
            self._save(family, harvest)
            if path:
                yield from harvest.percepts

    def finish(self, percepts: Sequence[Percept]) -> None:
        """The rules come last, so that a newly opened incident can stand for a warning."""
        self._reporter.report(percepts, self._uptime.last)
        happenings, self._happenings = self._happenings, []
        if happenings:
            self._witness(happenings)
        self._checkpoints.save()

    def _unwrap(self, path: str, raw: Sequence[Line], *, is_unfinished: bool) -> list[Line]:
        carried = None if is_unfinished else self._mid_record.pop(path, None)
        unwrapper = carried or Unwrapper(self._clock.zone)
        lines = list(chain.from_iterable(map(unwrapper.unwrap, raw)))
        if unwrapper.unfinished and not is_unfinished:
            self._mid_record[path] = unwrapper
        return lines

    def _take(self, reader: LogReader, records: Iterator[tuple[Record, int]], age: Age) -> None:
        now, closed = self._uptime.last, self._uptime.closed
        calendar, written = Calendar(self._clock.zone, now), None if age is Age.HISTORY else now
        for taken, (record, number) in enumerate(records, start=1):
            if taken % _YIELD_EVERY == 0:
                self._yield_to_replies()
            if age is not Age.LIVE and record.timestamp:
                written = min(calendar.time_of(record.timestamp) or written or now, now)
            time = written or now if age is Age.HISTORY else now
            reader.take(record, time, time - closed, age, Source(number, written))

    def _pattern_set(self, family: str) -> PatternSet:
        if family not in self._pattern_sets:
            self._pattern_sets[family] = PatternSet(self._repository.patterns(family))
        return self._pattern_sets[family]

    def _save(self, family: str, harvest: Harvest) -> None:
        pattern_set = self._pattern_set(family)
        forgotten = [
            pattern for pattern in pattern_set.forgotten if pattern.id not in pattern_set.patterns
        ]
        self._repository.save(family, harvest.changed.values(), forgotten)
        pattern_set.forgotten.clear()


def _tells_of_trouble(record: Record) -> bool:
    """One that ends in a colon has its reason still to come."""
    return record.wording.level.is_trouble and not record.text.endswith(":")
