import json
import shutil
from pathlib import Path

import pytest
from pydantic_core import to_json

from orrin.native import trainer
from orrin.native.messages import Report, Result
from orrin.native.mixture import Mixture
from support.prose import prose
from support.world import World


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A closed world in which the loop chose to train, and a real process did."""
    settings = {"native_daily_minutes": 0.25, "native_niceness": 0, "embeddings": False}
    world = World(tmp_path_factory.mktemp("trained"), **settings)
    for number in range(60):
        world.agent.remember(prose(6, number).strip(), thread="diary")
    world.run(minutes=10)
    world.status, world.file = (
        world.agent.native.status(),
        world.features.native.journal.model_file(),
    )
    world.card = world.features.native.journal.card()
    world.choices = [world.agent.why(each.decision) for each in world.agent.thoughts()]
    world.ledger = world.agent.learning.report().ledger
    world.agent.close()
    return world


@pytest.fixture(scope="session")
def model(trained):
    return Mixture.load(trained.file)


@pytest.fixture
def make_taught(trained, make_world):
    """Worlds that start from a copy of the trained one's home."""

    def make(**options):
        world = make_world(**options)
        world.agent.close()
        shutil.rmtree(world.home)
        shutil.copytree(trained.home, world.home)
        world.clock.advance(trained.clock.now() - world.clock.now())
        world.open()
        world.agent.watch(world.notes)
        world.agent.settle()
        return world

    return make


@pytest.fixture
def taught(make_taught):
    return make_taught()


@pytest.fixture
def runs(trained, monkeypatch):
    """Stands in for the training process, where what matters is who starts it, and with what."""

    class Scripted(list):
        gain, length, usage = 0.1, 4, (0.0, 0)
        meanwhile = staticmethod(lambda: None)

    class Process:
        def __init__(self, *_, **__):
            self.order, self.texts, self.reports, self.is_ended = None, [], 0, False
            script.append(self)

        def send(self, message):
            if self.order:
                self.texts += json.loads(to_json(message))
            self.order = self.order or message

        def receive(self, _within):
            self.reports += 1
            if self.reports < script.length:
                Path(self.order.checkpoint).write_text("so far")
                script.meanwhile()
                return to_json(Report(seconds=20.0 * self.reports))
            shutil.copy(trained.file, self.order.model)
            card = trained.card if script.gain else None
            result = Result(corpus_bytes=30_000, before=2, after=2 - 2 * script.gain, card=card)
            return to_json(Report(seconds=min(self.order.seconds, 240), result=result))

        def usage(self):
            return script.usage

        def end(self):
            self.is_ended = True

    script = Scripted()
    monkeypatch.setattr(trainer, "Child", Process)
    return script
