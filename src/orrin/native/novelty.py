"""The worker that tells the loop of a new document which is unlike anything the model knows."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from orrin.base.clock import Clock
from orrin.base.errors import NotFoundError
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.faults import Faults
from orrin.memory.prose import Prose
from orrin.native import gates
from orrin.native.journal import Journal
from orrin.native.messages import Card
from orrin.native.predictor import Predictor
from orrin.values import origins
from orrin.values.percepts import REPORTABLE, Percept, Post

MOST_AT_ONCE = 8
"""More new documents than this are a folder being read, and not news."""

SHORTEST = 200
STRONGEST = 0.5
"""Below what must be told: an odd document is held back, unless ratings ask for it."""

_REMEMBERED = 100


class NoveltyDetector(Worker):
    def __init__(
        self,
        *,
        clock: Clock,
        faults: Faults,
        prose: Prose,
        journal: Journal,
        predictor: Predictor,
        last_memory: Callable[[], int],
        is_reading: Callable[[], bool],
        is_wanted: Callable[[], bool],
        post: Post,
    ) -> None:
        self._clock = clock
        self._faults = faults
        self._prose = prose
        self._journal = journal
        self._predictor = predictor
        self._last_memory = last_memory
        self._is_reading = is_reading
        self._is_wanted = is_wanted
        self._post = post
        self._read_through = last_memory()
        self._judged: deque[str] = deque(maxlen=_REMEMBERED)

    def step(self) -> float:
        after, last = self._read_through, self._last_memory()
        if last <= after or self._is_reading():
            return UNTIL_WOKEN
        self._read_through, card = last, self._journal.card()
        if card and gates.surprise(card).is_open and self._is_wanted():
            documents = self._prose.new_documents(after, MOST_AT_ONCE + 1)
            for origin, text in documents if len(documents) <= MOST_AT_ONCE else ():
                with self._faults.boundary("native surprise"), suppress(NotFoundError):
                    self._judge(origin, text, card)
        return UNTIL_WOKEN

    def close(self) -> None:
        self._predictor.close()

    def _judge(self, origin: str, text: str, card: Card) -> None:
        if len(text.encode()) < SHORTEST or origin in self._judged:
            return
        self._judged.append(origin)
        bits = self._predictor.surprise(text)
        if bits < card.unusual_from:
            return
        excess = min(bits / card.unusual_from - 1, 1.0)
        self._post(
            Percept(
                kind="text.unusual",
                text=f"{origins.label(origin)} is unlike anything you usually get: "
                f"{bits:.1f} bits per byte, against {card.bits_per_byte:.1f}",
                gist="unusual document",
                origin=origin,
                theme=f"text.unusual:{origin}",
                time=self._clock.time(),
                intensity=REPORTABLE + (STRONGEST - REPORTABLE) * excess,
                surprise=0.3 + 0.4 * excess,
                entities=(origin.partition(":")[2],),
            )
        )
