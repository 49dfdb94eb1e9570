"""Automatic backups, and the watch on a full disk."""

from collections.abc import Mapping
from hashlib import blake2b
from math import inf

from orrin.base.clock import VirtualClock
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.memory.wiring import MemoryFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.upkeep import archive
from orrin.upkeep.alarms import DiskWatch
from orrin.upkeep.backup_folder import BackupFolder
from orrin.upkeep.files import last_changes
from orrin.upkeep.scheduler import FIRST_AFTER, GIVEN, LEARNED, BackupScheduler
from orrin.values.memories import MemoryKind
from orrin.values.percepts import trouble

_RATINGS_COMPARED = 1000


class UpkeepFeature(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.scheduler = BackupScheduler(
            backups=BackupFolder(core.home),
            store=core.store,
            clock=core.clock,
            keep=core.settings.backups,
            marks=self._marks,
            is_paused=lambda: bool(core.telemetry.host.paused),
            complain=self._complain,
            wake=core.waker("backups"),
        )

    def workers(self) -> Builders:
        return {"backups": lambda: self.scheduler} if self.scheduler.keep else {}

    def watch_disk(self) -> DiskWatch:
        """For a live run. In any other, the caller gets the error."""
        core = self._core
        watch = DiskWatch(
            core.home, core.clock, lambda text: self._alert("disk", text), core.waker("disk")
        )
        core.store.listeners.append(watch.hear)
        return watch

    def end_visit(self) -> None:
        """Where no daemon runs, a backup that is due is taken as the home is closed."""
        core, since = self._core, self._core.home.in_use_since()
        if isinstance(core.clock, VirtualClock) or core.store.damage or since is None:
            return
        if abs(core.clock.time() - since) >= FIRST_AFTER:
            self.scheduler.owe_if_due()

    def has_copy_of(self, words: str) -> bool:
        return bool(words) and any(
            archive.mentions(path, words) for path in self.scheduler.backups.paths()
        )

    def replace_copies(self) -> None:
        with self._core.faults.boundary("forgetting in the backups"):
            self.scheduler.start_over()

    def _marks(self) -> Mapping[str, str]:
        from orrin.goals.wiring import GoalsFeature  # a replay does without it

        core, memories = self._core, self._core.feature(MemoryFeature).memories
        given = (
            [(each.id, each.repeats) for each in memories.told_between(-inf, inf, 1)],
            [each.id for each in memories.before(memories.last_id() + 1, MemoryKind.TOLD, 1)],
            [
                goal.id
                for goal in core.feature(GoalsFeature).repository.all()
                if not goal.aim.is_own
            ],
            core.notices.latest_ratings(_RATINGS_COMPARED),
            list(core.feature(FilesFeature).watches.roots()),
            list(last_changes(core.home)),
        )
        learned = (memories.last_id(), core.notices.last_id())
        return {GIVEN: _digest(given), LEARNED: _digest(learned)}

    def _complain(self, problem: str) -> None:
        with self._core.store.transaction():
            if self._core.faults.record("backups", problem):
                self._alert("backups", f"Orrin could not take its automatic backup: {problem}")

    def _alert(self, about: str, text: str) -> None:
        self._core.inbox.post(trouble(about, "", text, self._core.clock.time()))


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=8).hexdigest()
