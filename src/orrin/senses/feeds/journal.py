"""Follows the systemd journal, as the feed "journal"."""

from collections.abc import Callable

from orrin.base.clock import MINUTE, Clock
from orrin.base.errors import InputError
from orrin.base.worker import Worker
from orrin.senses.feeds.intake import Intake
from orrin.senses.feeds.journalctl import Entry, Journalctl
from orrin.senses.feeds.repository import FeedRepository
from orrin.senses.logs.envelopes import from_journal
from orrin.senses.logs.reader import Age
from orrin.senses.unreadable import UnreadablePaths

SOURCE = "journal"
HISTORY = 10_000
"""The entries that show what is normal, when the journal is first read."""

BATCH = 5000
READ_EVERY = 10.0


class JournalSensor(Worker):
    def __init__(
        self,
        *,
        journal: Journalctl,
        clock: Clock,
        repository: FeedRepository,
        intake: Intake,
        troubles: UnreadablePaths,
        is_crowded: Callable[[], bool],
    ) -> None:
        self._journal = journal
        self._clock = clock
        self._repository = repository
        self._intake = intake
        self._troubles = troubles
        self._is_crowded = is_crowded
        self._choice = f"{journal.directory} {' '.join(sorted(journal.units))}"

    def step(self) -> float:
        if self._is_crowded():
            return 1.0
        feed = self._repository.find(SOURCE)
        choice, _, cursor = (feed.bookmark if feed else "").rpartition("\n")
        is_new = choice != self._choice  # other units have a past of their own
        try:
            entries = (
                self._journal.latest(HISTORY) if is_new else self._journal.after(cursor, BATCH)
            )
        except InputError as error:
            self._troubles.update(SOURCE, {"the systemd journal": str(error)})
            return MINUTE
        self._troubles.update(SOURCE, {})
        if entries or is_new:
            self._take(entries, is_new)
        return 0.0 if len(entries) >= BATCH else READ_EVERY

    def _take(self, entries: list[Entry], is_new: bool) -> None:
        is_late = bool(entries) and self._clock.time() - entries[0].time > MINUTE
        age = Age.HISTORY if is_new else Age.BACKLOG if is_late else Age.LIVE
        lines = [from_journal(e.fields, self._clock.zone) for e in entries if e.is_worth_reading]
        bookmark = f"{self._choice}\n{entries[-1].cursor if entries else ''}"
        self._intake.take_entries(SOURCE, lines, age, bookmark)
