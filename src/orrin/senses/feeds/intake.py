"""Takes in what is fed, in the thread that brings it, so that a quick source waits its turn."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from orrin.base.clock import Clock
from orrin.base.errors import InputError, NotFoundError
from orrin.base.store import Store
from orrin.base.worker import UNTIL_WOKEN, Wake, Worker
from orrin.senses.feeds.gauges import Gauges
from orrin.senses.feeds.repository import Feed, FeedRepository
from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.learning import LineLearner
from orrin.senses.logs.reader import Age
from orrin.senses.logs.silence import LISTEN_EVERY
from orrin.values.feeds import MOST_LINES, Batch, Receipt
from orrin.values.percepts import Post

_IDS_KEPT = 20
_LONGEST_ID = 64


class Intake(Worker):
    """No line is stored, only what it taught. As a worker, it listens for the lines that stop."""

    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        repository: FeedRepository,
        post: Post,
        learners: Callable[[], tuple[LineLearner, Gauges]],
        unlearn: Callable[[Feed], None],
        wake: Wake,
    ) -> None:
        self._store = store
        self._clock = clock
        self._repository = repository
        self._post = post
        self._new_learners = learners
        self._unlearn = unlearn
        self._wake = wake
        self._lock = threading.Lock()
        self._learners: tuple[LineLearner, Gauges] | None = None

    def step(self) -> float:
        if not self._repository.paths():
            return UNTIL_WOKEN
        with self._turn() as (learner, _), self._store.transaction():
            learner.finish(list(learner.listen(self._repository.paths)))
        return LISTEN_EVERY

    def take(self, batch: Batch) -> Receipt:
        """All of it is committed when this returns, and none of it if this raises."""
        lines = _split(batch.lines)
        if len(batch.id) > _LONGEST_ID or not batch.id.isascii():
            raise InputError(f"a batch's id may be {_LONGEST_ID} ASCII characters at most")
        with self._turn() as (learner, gauges):
            feed = self._repository.find_or_make(batch.source)
            values = list(gauges.in_lines(feed, lines)) if batch.numbers else []
            values += gauges.named(feed, batch.values)
            if batch.id not in feed.batches:
                feed.batches = [*feed.batches, *filter(None, [batch.id])][-_IDS_KEPT:]
                feed.values += len(values)
                # With no daemon, running time stands still between the runs of an hourly job.
                age = Age.BACKLOG if learner.has_just_returned else Age.LIVE
                age = Age.HISTORY if batch.history else age
                lesson = learner.learn(feed.path, list(map(Line, lines)), feed.event, age)
                departures = gauges.learn(feed, values, quietly=batch.history)
                with self._store.transaction():
                    self._save(feed, len(lines), lazy=False)
                    gauges.keep(feed, values, quietly=batch.history)
                    learner.finish(learner.keep(lesson))
                    for departure in departures:
                        self._post(departure)
        return Receipt(feed.source, len(lines), len(values))

    def take_entries(self, source: str, lines: Sequence[Line], age: Age, bookmark: str) -> None:
        """For a source that can be read again from its bookmark, so the write is lazy."""
        with self._turn() as (learner, _):
            feed = self._repository.find_or_make(source)
            feed.bookmark = bookmark
            lesson = learner.learn(feed.path, lines, feed.event, age)
            with self._store.transaction():
                self._save(feed, len(lines), lazy=True)
                learner.finish(learner.keep(lesson))

    def remove(self, source: str) -> None:
        with self._lock, self._store.transaction():
            if not (feed := self._repository.find(source)):
                raise NotFoundError(f"no source is called “{source}”")
            self._learners = None
            self._repository.drop(feed)
            self._unlearn(feed)

    @contextmanager
    def _turn(self) -> Iterator[tuple[LineLearner, Gauges]]:
        """Learners whose turn fails are not put back: they may be ahead of the store."""
        with self._lock:
            learners, self._learners = self._learners or self._new_learners(), None
            learners[0].begin()
            yield learners
            self._learners = learners

    def _save(self, feed: Feed, lines: int, *, lazy: bool) -> None:
        is_new = not feed.last_fed
        feed.last_fed = self._clock.time()
        feed.lines += lines
        self._repository.save(feed, lazy=lazy)
        if is_new:
            self._wake()


def _split(texts: Sequence[str]) -> list[str]:
    """JSON can carry half a surrogate pair, which the store cannot."""
    whole = (text.encode(errors="replace").decode() for text in texts)
    lines = [line for text in whole for line in text.removesuffix("\n").split("\n")]
    if len(lines) > MOST_LINES:
        raise InputError(f"a batch may hold {MOST_LINES:,} lines at most; send it in parts")
    return lines
