"""Watched logs, and the causal model that grows from them and from other percepts."""

from collections.abc import Callable, Iterable

from orrin.loop.explanations import FollowsItsCause
from orrin.loop.inner import Explainer
from orrin.loop.maintain import Expiring
from orrin.loop.perceive import Scene
from orrin.perception.feeds.shelf import FeedShelf
from orrin.perception.hints import Hints
from orrin.perception.logs import shelf
from orrin.perception.logs.learning import EagerListener, LineLearner, LineListener, Reporter
from orrin.perception.logs.phrasing import NOVELTIES
from orrin.perception.logs.sensor import LogSensor
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.text.forgotten import Forgotten
from orrin.values.outcomes import Credit, Effect
from orrin.world.precedents import Precedents
from orrin.world.rules import model


class LogsPart(Part):
    migrations = (*shelf.MIGRATIONS, *model.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        self._core = core
        self._hints = Hints(core.waker("logs"))
        self.shelf = shelf.LogShelf(core.store, core.troubles, self._hints)
        self.line_listeners: list[LineListener] = []
        self.eager_listeners: list[EagerListener] = []
        self.removal_listeners: list[Callable[[], None]] = []
        """Each is told when a feed has been removed."""
        self._feeds = FeedShelf(core.store)
        self._reporter = Reporter(core.inbox.post)
        self.causes = model.CausalModel(core.store, core.inbox.post, self._confirm)

    def paths(self) -> list[str]:
        """Of everything whose lines can be watched for a mention."""
        return [*self.shelf.paths(), *self._feeds.paths()]

    def learner(self, *, of_feeds: bool) -> LineLearner:
        """A new one, for whoever has lines to offer."""
        core = self._core
        return LineLearner(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            shelf=self.shelf,
            reporter=self._reporter,
            witness=self.causes.witness,
            listeners=self.line_listeners,
            eager_listeners=self.eager_listeners,
            of_feeds=of_feeds,
            give_way=core.right_of_way.give_way,
        )

    def workers(self) -> Builders:
        return {"logs": self._sensor}

    def expiring(self) -> Iterable[Expiring]:
        return [self.shelf, self.causes]

    def explainers(self) -> Iterable[Explainer]:
        return [FollowsItsCause(self.causes)]

    def forget(self, forgotten: Forgotten) -> None:
        self.shelf.forget(forgotten)
        self.causes.forget(forgotten)

    def look_around(self) -> None:
        self._hints.add(self.shelf.paths())

    def witness(self, scene: Scene) -> None:
        """The sensor tells the model of every line, so a pattern's first line is left out here."""
        if scene.closed:
            self.causes.interrupt()
        self.causes.perceive(each for each in scene.arrivals if each.kind not in NOVELTIES)

    def _confirm(self, prediction: Effect) -> None:
        """It pays the decision that was made about the early warning."""
        core = self._core
        decision = Precedents(core.store).last_decision(prediction.subject)
        if decision and (paid := core.ledger.enter(prediction, decision, core.clock.time())):
            core.decisions.credit(Credit(decision, paid, "the prediction came true"))

    def _sensor(self) -> LogSensor:
        core = self._core
        return LogSensor(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            shelf=self.shelf,
            troubles=core.troubles,
            hints=self._hints,
            learner=self.learner(of_feeds=False),
        )
