"""The cycle. Each stage takes immutable values and returns new ones."""

from dataclasses import dataclass
from functools import partial
from time import thread_time

from orrin.base.store import Store
from orrin.base.worker import Worker
from orrin.core.attention.ignition import Gate
from orrin.core.loop.execute import Executor
from orrin.core.loop.idle import Idler
from orrin.core.loop.inner import InnerLoop
from orrin.core.loop.maintain import Maintainer
from orrin.core.loop.perceive import Perceiver
from orrin.core.loop.persist import Recorder
from orrin.core.loop.prepare import Preparer
from orrin.core.loop.recall import Recaller
from orrin.core.loop.reward import Rewarder
from orrin.core.selection.selector import Selector


@dataclass(kw_only=True)
class Loop(Worker):
    store: Store
    perceiver: Perceiver
    recaller: Recaller
    preparer: Preparer
    gate: Gate
    inner_loop: InnerLoop
    selector: Selector
    executor: Executor
    rewarder: Rewarder
    recorder: Recorder
    maintainer: Maintainer
    idler: Idler

    def step(self) -> float:
        began = thread_time()
        with self.store.transaction():
            scene = self.perceiver.perceive()
            recalled = self.recaller.recall(scene, self.preparer.last_focus)
            broadcast, levels = self.preparer.prepare(scene)
            moment = self.recorder.open(scene, broadcast, recalled)

            self.gate.allow_for(scene.elapsed - scene.closed)
            is_torn = partial(self.selector.is_torn, moment, broadcast, levels)
            triggers = self.gate.should_think(broadcast, levels, scene.time, is_torn)
            if triggers:
                moment = self.inner_loop.deliberate(moment)

            choice = self.selector.select(moment, broadcast, levels)
            result = self.executor.execute(choice, moment, broadcast)
            reward = self.rewarder.reward(choice, moment, result)
            self.recorder.persist(broadcast, triggers, moment, choice, result, reward)

        self.recorder.charge(thread_time() - began, deliberate=bool(triggers))
        pause = self.maintainer.maintain(scene, broadcast, levels)
        self.idler.idle(scene, levels)
        return pause

    def close(self) -> None:
        self.recorder.save()
