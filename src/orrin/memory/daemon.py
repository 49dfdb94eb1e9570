"""The memory daemon: reads queued documents beside the loop."""

import os
from collections.abc import Callable, Iterator

from orrin.base.clock import MINUTE, Clock
from orrin.base.store import Store
from orrin.base.text.display import count
from orrin.base.worker import UNTIL_WOKEN, WHILE_PAUSED, Worker
from orrin.memory.documents.parser import Parser
from orrin.memory.library import Library, Unread
from orrin.values import origins
from orrin.values.percepts import Percept, Post

BATCH = 50
"""Passages stored in one transaction, which is how long a reply may have to wait."""

TRY_AGAIN_AFTER = 5 * MINUTE


class MemoryDaemon(Worker):
    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        library: Library,
        parser: Parser,
        post: Post,
        is_paused: Callable[[], bool],
        yield_to_replies: Callable[[], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._library = library
        self._parser = parser
        self._post = post
        self._is_paused = is_paused
        self._yield_to_replies = yield_to_replies
        self._in_hand: Iterator[bool] = iter(())
        self._read: list[str] = []
        self._skipped: list[str] = []
        self._next_try = clock.monotonic()

    def step(self) -> float:
        if self._is_paused():
            return WHILE_PAUSED
        if next(self._in_hand, False):
            return 0.0
        if item := self._library.begin_next():
            self._in_hand = self._ingest(item)
            return 0.0
        self._announce("Read", self._read)
        self._announce("Skipped", self._skipped)
        return self._try_again()

    def close(self) -> None:
        self._parser.close()

    def _ingest(self, item: Unread) -> Iterator[bool]:
        """It pauses between batches. The file stays queued until the last, in case of a crash."""
        reading, library = self._parser.read(item.path), self._library
        drafts = None
        while True:
            self._yield_to_replies()
            with self._store.transaction():
                if not library.is_current(item):
                    return
                if drafts is None:
                    drafts = [] if reading.try_again else library.revise(item, reading)
                library.shelve(drafts[:BATCH])
                del drafts[:BATCH]
                if not drafts:
                    library.finish(item, reading)
                    break
            yield True
        if reading.passages:
            self._read.append(item.path)
        elif reading.skipped and reading.is_document and not reading.try_again:
            self._skipped.append(item.path)

    def _try_again(self) -> float:
        """A file on a disk that comes back is unchanged, so no event will tell of it."""
        waiting, now = self._library.out_of_reach(), self._clock.monotonic()
        if now >= self._next_try or not waiting:
            self._next_try = now + TRY_AGAIN_AFTER
            for path, time in waiting:
                if os.access(path, os.R_OK):
                    self._library.queue(path, time, urgent=False)
        return self._next_try - now if waiting else UNTIL_WOKEN

    def _announce(self, verb: str, paths: list[str]) -> None:
        if paths:
            what = os.path.basename(paths[0]) if len(paths) == 1 else count(len(paths), "document")
            self._post(
                Percept(
                    kind=f"memory.{verb.lower()}",
                    text=f"{verb} {what}",
                    origin=origins.ORRIN,
                    theme=f"memory.{verb.lower()}:{paths[0]}",
                    time=self._clock.time(),
                    intensity=0.2,
                    entities=(paths[0],),
                )
            )
            paths.clear()
