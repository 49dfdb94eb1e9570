"""The native model: its corpus, its training and its two jobs."""

from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec

from orrin.clock import MINUTE, VirtualClock
from orrin.functions.training import Reckoning, Train
from orrin.language.native import journal, sources
from orrin.language.native.footprint import FootprintGauge
from orrin.language.native.lookout import Lookout
from orrin.language.native.practice import Budget, Practice
from orrin.language.native.predictor import Predictor
from orrin.language.native.trainer import Trainer
from orrin.memory.prose import Prose
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.basics import Basics
from orrin.text.forgotten import Forgotten
from orrin.values.functions import Function
from orrin.worker import Worker


class NativePart(Part):
    migrations = (*journal.MIGRATIONS, *sources.MIGRATIONS)

    def __init__(self, basics: Basics) -> None:
        self._core = core = basics.core
        self._memory = basics.memory
        self._prose = Prose(core.store)
        self._is_virtual = isinstance(core.clock, VirtualClock)
        self.journal = journal.Journal(core.store, core.clock, core.home.path / "native")
        self.sources = sources.Sources(self._prose, sources.Taught(core.store))
        self.predictor = Predictor(self.journal)
        self.budget = Budget(self.journal, core.settings.native_daily_minutes * MINUTE)
        self.trainer = Trainer(
            store=core.store,
            clock=core.clock,
            journal=self.journal,
            sources=self.sources,
            niceness=core.settings.native_niceness,
            wake=core.waker("training"),
            on_end=Reckoning(core.ledger, core.decisions.credit, core.inbox.post, core.clock),
        )
        self.footprint = FootprintGauge(self.trainer, core.clock)
        self._lookout = Lookout(
            clock=core.clock,
            faults=core.faults,
            prose=self._prose,
            journal=self.journal,
            predictor=self.predictor,
            last_memory=basics.memory.memories.last_id,
            is_reading=lambda: len(basics.memory.library) > 0,
            is_wanted=lambda: core.settings.native_surprise and not core.telemetry.host.paused,
            post=core.inbox.post,
        )
        basics.memory.unlearn = self.unlearn
        core.on_activity(core.waker("surprise"))

    @cached_property
    def is_installed(self) -> bool:
        return find_spec("torch") is not None

    def trains_by_itself(self) -> bool:
        """Under a virtual clock, only with a budget set on purpose: training takes real time."""
        settings = self._core.settings
        if self._is_virtual and "native_daily_minutes" not in settings.model_fields_set:
            return False
        is_staying = self._memory.model.is_kept_up
        return settings.native_daily_minutes > 0 and is_staying and self.is_installed

    def workers(self) -> Builders:
        return {"training": self._practice, "surprise": lambda: self._lookout}

    def functions(self) -> Iterable[Function]:
        return [Train(self.trainer, self.budget, self.trains_by_itself)]

    def forget(self, forgotten: Forgotten) -> None:
        forgotten.was_found |= self.unlearn(forgotten)

    def unlearn(self, forgotten: Forgotten) -> bool:
        """Returns whether the text may have been here.

        The weights cannot be searched. So if any text that they have seen has gone, whether
        just now or in an earlier edit of its file, it may have been this one.
        """
        may_have_seen = self.sources.taught.forget(forgotten) or self.trainer.texts_lost() > 0
        if may_have_seen:
            self.discard()
        return may_have_seen

    def discard(self) -> None:
        self.trainer.discard()
        self.predictor.close()

    def _practice(self) -> Worker:
        core = self._core
        return Practice(
            clock=core.clock,
            trainer=self.trainer,
            journal=self.journal,
            sources=self.sources,
            budget=self.budget,
            may_offer=self.trains_by_itself,
            host=lambda: core.telemetry.host,
            quiet_for=lambda: core.telemetry.heartbeat.tally.quiet_for,
            post=core.inbox.post,
            waits_for_runs=self._is_virtual,
        )
