"""Watched logs, and the causal model that grows from them and from other percepts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.inner import Evidence, Explainer, Hypothesis
from orrin.core.loop.maintain import Expiring
from orrin.core.loop.perceive import Scene
from orrin.senses.feeds.repository import FeedRepository
from orrin.senses.files.rules import Role
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.hints import Hints
from orrin.senses.logs import history, repository
from orrin.senses.logs.learning import Lesson, LineLearner, Reporter
from orrin.senses.logs.listening import EagerListener, LineListener
from orrin.senses.logs.phrasing import NOVELTIES
from orrin.senses.logs.sensor import LogSensor
from orrin.senses.rules import model
from orrin.senses.rules.model import CausalModel
from orrin.values.functions import NOTIFY, Moment
from orrin.values.outcomes import Credit, Effect


class LogsFeature(Feature):
    migrations = (*repository.MIGRATIONS, *history.MIGRATIONS, *model.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._files = core.feature(FilesFeature)
        self._hints = Hints(core.waker("logs"))
        self.repository = repository.LogRepository(core.store, self._files.troubles, self._hints)
        self.history = self.repository.history
        self._files.readers[Role.LOG] = self.repository.on_change
        self.line_listeners: list[LineListener] = []
        self.eager_listeners: list[EagerListener] = []
        self.lesson_listeners: list[Callable[[Lesson], None]] = []
        self.removal_listeners: list[Callable[[], None]] = []
        """Each is told when a feed has been removed."""
        self._feeds = FeedRepository(core.store)
        self.reporter = Reporter(core.inbox.post)
        self.causes = model.CausalModel(core.store, core.inbox.post, self._confirm)

    def paths(self) -> list[str]:
        """Of everything whose lines can be watched for a mention."""
        return [*self.repository.paths(), *self._feeds.paths()]

    def learner(self, *, of_feeds: bool) -> LineLearner:
        """A new one, for whoever has lines to offer."""
        core = self._core
        return LineLearner(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            repository=self.repository,
            reporter=self.reporter,
            witness=self.causes.witness,
            listeners=self.line_listeners,
            eager_listeners=self.eager_listeners,
            lesson_listeners=self.lesson_listeners,
            of_feeds=of_feeds,
            yield_to_replies=core.reply_priority.yield_to_replies,
        )

    def workers(self) -> Builders:
        return {"logs": self._sensor}

    def expiring(self) -> Iterable[Expiring]:
        return [self.repository, self.causes]

    def explainers(self) -> Iterable[Explainer]:
        return [FollowsItsCause(self.causes)]

    def forget(self, forgotten: Forgotten) -> None:
        self.repository.forget(forgotten)
        self.causes.forget(forgotten)

    def rescan(self) -> None:
        self._hints.add(self.repository.paths())

    def witness(self, scene: Scene) -> None:
        """The sensor tells the model of every line, so a pattern's first line is left out here."""
        if scene.closed:
            self.causes.interrupt()
        self.causes.perceive(each for each in scene.arrivals if each.kind not in NOVELTIES)

    def _confirm(self, prediction: Effect) -> bool:
        """It pays the decision about the early warning, and returns whether that was told."""
        core = self._core
        decision = core.precedents.last_decision(prediction.subject)
        if decision and (paid := core.ledger.enter(prediction, decision, core.clock.time())):
            core.decisions.credit(Credit(decision, paid, "the prediction came true"))
        made = core.decisions.find(decision) if decision else None
        return made is not None and made.chosen == NOTIFY

    def _sensor(self) -> LogSensor:
        core = self._core
        return LogSensor(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            repository=self.repository,
            troubles=self._files.troubles,
            hints=self._hints,
            learner=self.learner(of_feeds=False),
        )


@dataclass(frozen=True)
class FollowsItsCause:
    causes: CausalModel

    def __call__(self, moment: Moment) -> Iterator[Hypothesis]:
        found = self.causes.explain(moment.percepts[0]) if moment.percepts else ()
        if evidence := [Evidence(*each) for each in found]:
            yield Hypothesis(
                "does it usually follow something that just came?", 0.9, lambda: evidence
            )
