"""From lines to stored patterns and posted percepts, whether a file or a program gave them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from orrin.clock import MINUTE, Clock
from orrin.faults import Faults
from orrin.perception.logs.events import Event
from orrin.perception.logs.levels import Level
from orrin.perception.logs.patterns import PatternBook
from orrin.perception.logs.reader import Age, Harvest, LogReader
from orrin.perception.logs.records import Parser, masked_lines
from orrin.perception.logs.shelf import LogShelf, family_of
from orrin.perception.logs.silence import Uptime
from orrin.perception.logs.stamps import Calendar
from orrin.store import Checkpoints, Store
from orrin.values import origins
from orrin.values.percepts import IMPORTANT, REPORTABLE, Happening, Percept, Post

LineListener = Callable[[str, Sequence[str]], None]
"""Is given a log's path and its new lines, masked, in the transaction that moves the cursor."""

ECHOES_FOR = 10 * MINUTE
"""What was just reported of one log is no more news when another log says the same."""

_GIVE_WAY_EVERY = 200


@dataclass(frozen=True, slots=True)
class Lesson:
    """What some lines taught, not yet stored."""

    path: str
    lines: Sequence[str]
    age: Age
    event: Event
    harvest: Harvest
    for_listeners: Sequence[str]


@dataclass
class Reporter:
    """Learners share one, and so use it only within a transaction."""

    post: Post
    _reported: dict[tuple[str, str], tuple[str, float]] = field(default_factory=dict)

    def report(self, percepts: Sequence[Percept], now: float) -> None:
        before = {k: v for k, v in self._reported.items() if abs(now - v[1]) < ECHOES_FOR}
        self._reported = dict(before)
        for percept in percepts:
            if percept.intensity >= IMPORTANT:
                matter = (percept.kind, percept.entities[-1])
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
        shelf: LogShelf,
        reporter: Reporter,
        witness: Callable[[Sequence[Happening]], None],
        listeners: Sequence[LineListener],
        of_feeds: bool,
        give_way: Callable[[], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._shelf = shelf
        self._reporter = reporter
        self._witness = witness
        self._listeners = listeners
        self._of_feeds = of_feeds
        self._give_way = give_way
        self._checkpoints = Checkpoints(store)
        self._uptime = self._checkpoints.restore("feeds" if of_feeds else "logs", Uptime)
        self._parser = Parser()
        self._books: dict[str, PatternBook] = {}
        self._erasures = shelf.erasures

    def begin(self) -> bool:
        """Returns whether Orrin has been away since the last round."""
        if self._erasures != self._shelf.erasures:
            self._erasures, self._books = self._shelf.erasures, {}
        return self._uptime.tick(self._clock.time())

    @property
    def has_just_returned(self) -> bool:
        return self._uptime.last - self._uptime.returned < MINUTE

    def learn(
        self,
        path: str,
        lines: Sequence[str],
        event: Event,
        age: Age,
        levels: Sequence[Level | None] = (),
    ) -> Lesson:
        """A new line happens now, whatever its stamp says. Only history is dated by its stamps.

        Where `levels` has one for a line, that holds over what its words suggest.
        """
        family, uptime = family_of(path), self._uptime
        book = self._book(family)
        del self._books[family]  # a fault must not leave it half taught
        reader = LogReader(path, book, event, self._parser)
        time, calendar = uptime.last, Calendar(self._clock.zone, uptime.last)
        for number, (line, level) in enumerate(zip_longest(lines, levels), start=1):
            if number % _GIVE_WAY_EVERY == 0:
                self._give_way()
            if not (record := reader.parse(line)):
                continue
            if level:
                record = record._replace(wording=record.wording._replace(level=level))
            if age is Age.HISTORY and record.stamp:
                time = min(calendar.time_of(record.stamp) or time, uptime.last)
            reader.take(record, time, time - uptime.closed, age)
        self._books[family] = book
        # Masked here, since `keep` holds the store.
        masked = masked_lines(lines) if self._listeners and age is not Age.HISTORY else ()
        return Lesson(path, lines, age, reader.event, reader.harvest(), masked)

    def keep(self, lesson: Lesson) -> list[Percept]:
        self._save(family_of(lesson.path), lesson.harvest)
        if lesson.age is Age.HISTORY:
            self._store.flush()  # unlike later lines, it would not be known for history again
        self._witness(lesson.harvest.happenings)
        if lines := lesson.for_listeners:
            for listener in self._listeners:
                with self._faults.boundary("log listener"), self._store.transaction():
                    listener(lesson.path, lines)
        return lesson.harvest.percepts

    def overdue(self, paths: Callable[[], Sequence[str]]) -> dict[str, str]:
        """For each family with a line that is overdue, the latest of its `paths`, or nothing."""
        due = self._shelf.overdue_families(self._uptime.running)
        families = [family for family in due if origins.is_feed(family) == self._of_feeds]
        latest = {family_of(path): path for path in paths()} if families else {}
        return {family: latest.get(family, "") for family in families}

    def listen(self, paths: Callable[[], Sequence[str]]) -> Iterator[Percept]:
        """Miss the regular lines that have stopped, in those logs that are still among `paths`."""
        for family, path in self.overdue(paths).items():
            reader = LogReader(path, self._book(family), Event(), self._parser)
            reader.listen(self._uptime.last, self._uptime.running)
            harvest = reader.harvest()
            self._save(family, harvest)
            if path:
                yield from harvest.percepts

    def finish(self, percepts: Sequence[Percept]) -> None:
        self._reporter.report(percepts, self._uptime.last)
        self._checkpoints.save()

    def _book(self, family: str) -> PatternBook:
        if family not in self._books:
            self._books[family] = PatternBook(self._shelf.patterns(family))
        return self._books[family]

    def _save(self, family: str, harvest: Harvest) -> None:
        book = self._book(family)
        forgotten = [pattern for pattern in book.forgotten if pattern.id not in book.patterns]
        self._shelf.save(family, harvest.changed.values(), forgotten)
        book.forgotten.clear()
