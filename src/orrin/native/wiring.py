"""The native model: its corpus, its training and its two jobs."""

from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec

from orrin.base.clock import MINUTE, VirtualClock
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.installing import install_command
from orrin.base.worker import Worker
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.memory.prose import Prose
from orrin.memory.wiring import MemoryFeature
from orrin.native import journal, sources
from orrin.native.footprint import FootprintGauge
from orrin.native.functions import Train, TrainingReward
from orrin.native.novelty import NoveltyDetector
from orrin.native.predictor import Predictor
from orrin.native.scheduler import Budget, TrainingScheduler
from orrin.native.trainer import Trainer
from orrin.senses.host.wiring import HostFeature
from orrin.values.functions import Function


class NativeFeature(Feature):
    migrations = (*journal.MIGRATIONS, *sources.MIGRATIONS)
    how_to_install = f"run `{install_command('.[native]')}` in Orrin's folder"

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        memory = core.feature(MemoryFeature)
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
            on_end=TrainingReward(core.ledger, core.decisions.credit, core.inbox.post, core.clock),
        )
        self.footprint = FootprintGauge(self.trainer, core.clock)
        self._novelty = NoveltyDetector(
            clock=core.clock,
            faults=core.faults,
            prose=self._prose,
            journal=self.journal,
            predictor=self.predictor,
            last_memory=memory.memories.last_id,
            is_reading=lambda: len(memory.library) > 0,
            is_wanted=lambda: core.settings.native_surprise and not core.telemetry.host.paused,
            post=core.inbox.post,
        )
        core.feature(HostFeature).footprint = self.footprint.read
        core.on_activity(core.waker("surprise"))

    @cached_property
    def is_installed(self) -> bool:
        return find_spec("torch") is not None

    def summary(self) -> str:
        if training := self.trainer.progress():
            return f"training, {training.share_done:.0%} done"
        if not self.is_installed:
            return f"off; to turn it on, {self.how_to_install}"
        if card := self.journal.card():
            return (
                f"{card.bits_per_byte:.2f} bits per byte, "
                f"after learning from {card.corpus_bytes:,} bytes"
            )
        state = "to be rebuilt" if self.journal.state.was_discarded else "not trained yet"
        if self._core.settings.native_daily_minutes:
            return f"{state}; it trains when idle, once there is enough to read"
        return f"{state}; `orrin native train` does that"

    def trains_by_itself(self) -> bool:
        """Under a virtual clock, only with a budget set on purpose: training takes real time."""
        settings = self._core.settings
        if self._is_virtual and "native_daily_minutes" not in settings.model_fields_set:
            return False
        is_staying = not self._core.is_one_shot
        return settings.native_daily_minutes > 0 and is_staying and self.is_installed

    def workers(self) -> Builders:
        return {"training": self._scheduler, "surprise": lambda: self._novelty}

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

    def _scheduler(self) -> Worker:
        core = self._core
        return TrainingScheduler(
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
