"""Automatic backups, and the watch on a full disk."""

from collections.abc import Mapping
from hashlib import blake2b
from math import inf

from orrin.clock import VirtualClock
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.basics import Basics
from orrin.upkeep import archive
from orrin.upkeep.alarms import DiskWatch
from orrin.upkeep.files import last_changes
from orrin.upkeep.keeper import FIRST_AFTER, GIVEN, LEARNED, Keeper
from orrin.upkeep.shelf import Shelf
from orrin.values import origins
from orrin.values.memories import MemoryKind
from orrin.values.percepts import Duty, Percept

_RATINGS_COMPARED = 1000


class UpkeepPart(Part):
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._core = core = basics.core
        self.keeper = Keeper(
            shelf=Shelf(core.home),
            store=core.store,
            clock=core.clock,
            keep=core.settings.backups,
            marks=self._marks,
            is_paused=lambda: bool(core.telemetry.host.paused),
            complain=self._complain,
            wake=core.waker("backups"),
        )

    def workers(self) -> Builders:
        return {"backups": lambda: self.keeper} if self.keeper.keep else {}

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
            self.keeper.owe_if_due()

    def is_backed_up(self, words: str) -> bool:
        return bool(words) and any(
            archive.mentions(path, words) for path in self.keeper.shelf.paths()
        )

    def erase_remnants(self, *, backups_too: bool = True) -> None:
        """Leave nothing that was deleted in the database's files, or in an automatic backup."""
        core = self._core
        try:
            core.store.erase_remnants()
        finally:
            if backups_too and not core.store.damage:  # or they would be all that is left
                with core.faults.boundary("forgetting in the backups"):
                    self.keeper.start_over()

    def _marks(self) -> Mapping[str, str]:
        basics, core, memories = self._basics, self._core, self._basics.memory.memories
        given = (
            [(each.id, each.repeats) for each in memories.told_between(-inf, inf, 1)],
            [each.id for each in memories.before(memories.last_id() + 1, MemoryKind.TOLD, 1)],
            [goal.id for goal in basics.goals.desk.book.all() if not goal.aim.is_own],
            core.notices.latest_ratings(_RATINGS_COMPARED),
            list(core.watched()),
            list(last_changes(core.home)),
        )
        learned = (memories.last_id(), core.notices.last_id())
        return {GIVEN: _digest(given), LEARNED: _digest(learned)}

    def _complain(self, problem: str) -> None:
        with self._core.store.transaction():
            if self._core.faults.record("backups", problem):
                self._alert("backups", f"Orrin could not take its automatic backup: {problem}")

    def _alert(self, about: str, text: str) -> None:
        self._core.inbox.post(
            Percept(
                kind=f"trouble.{about}",
                text=text,
                origin=origins.ORRIN,
                theme=f"trouble.{about}",
                time=self._core.clock.time(),
                intensity=0.8,
                duty=Duty.ALERT,
            )
        )


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=8).hexdigest()
