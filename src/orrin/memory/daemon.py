"""The memory daemon: reads queued documents beside the loop."""

import os
from collections.abc import Callable, Mapping

from orrin.clock import Clock
from orrin.errors import InputError
from orrin.memory.documents import Passage, read_passages
from orrin.memory.library import Library, Unread
from orrin.memory.memories import Draft, Memories
from orrin.store import Store
from orrin.text.display import count
from orrin.values import origins
from orrin.values.memories import MemoryKind
from orrin.values.percepts import Percept, Post
from orrin.worker import UNTIL_WOKEN, Worker

MOST_ATTEMPTS = 2
_RETRY_WHILE_PAUSED = 15.0


class MemoryDaemon(Worker):
    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        library: Library,
        memories: Memories,
        post: Post,
        report_trouble: Callable[[str, Mapping[str, str]], None],
        is_paused: Callable[[], bool],
    ) -> None:
        self._store = store
        self._clock = clock
        self._library = library
        self._memories = memories
        self._post = post
        self._report_trouble = report_trouble
        self._is_paused = is_paused
        self._read: list[str] = []

    def step(self) -> float:
        if self._is_paused():
            return _RETRY_WHILE_PAUSED
        if item := self._library.begin_next():
            self._ingest(item)
            return 0.0
        self._announce()
        return UNTIL_WOKEN

    def _ingest(self, item: Unread) -> None:
        passages: list[Passage] = []
        trouble = {}
        try:
            if item.attempts >= MOST_ATTEMPTS:
                raise OSError("reading it did not finish")
            passages = read_passages(item.path)
        except (FileNotFoundError, InputError):
            pass  # gone, or not a document: either way it has no passages
        except OSError as error:
            trouble = {item.path: error.strerror or str(error)}
        origin, now = origins.of_file(item.path), self._clock.time()
        with self._store.transaction():
            if not self._library.finish(item):
                return
            self._report_trouble(origin, trouble)
            self._memories.drop_passages(origin)
            for each in passages:
                self._memories.add(
                    Draft(
                        text=each.text,
                        origin=origin,
                        kind=MemoryKind.PASSAGE,
                        time=now,
                        line=each.line,
                    )
                )
        if passages:
            self._read.append(item.path)

    def _announce(self) -> None:
        read, self._read = self._read, []
        if read:
            what = os.path.basename(read[0]) if len(read) == 1 else count(len(read), "document")
            self._post(
                Percept(
                    kind="memory.read",
                    text=f"Read {what}",
                    origin=origins.ORRIN,
                    theme=f"memory.read:{read[0]}",
                    time=self._clock.time(),
                    intensity=0.2,
                    entities=(read[0],),
                )
            )
