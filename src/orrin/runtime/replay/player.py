"""Sets the stage for a feed, and clears it away afterwards."""

from contextlib import closing
from datetime import datetime
from math import inf
from tempfile import TemporaryDirectory

from orrin.clock import VirtualClock
from orrin.config import Settings
from orrin.home import Home
from orrin.runtime.engine import Engine
from orrin.runtime.replay.stage import Audience, Feed, Stage


def replay(feed: Feed, audience: Audience, settings: Settings) -> None:
    """The seed is fixed, so a file always gives the same notices."""
    # With no longest pause, each quiet cycle doubles the next: an idle year takes 30 cycles. They
    # are pauses that the loop chose, so none of them counts as time closed.
    unhurried = settings.model_copy(update={"idle_sleep": inf, "embeddings": False, "backups": 0})
    clock = VirtualClock(datetime.now(settings.zone).replace(microsecond=0))
    with (
        TemporaryDirectory(prefix="orrin-replay-") as folder,
        closing(Engine(Home(folder), clock, unhurried, probe=None, seed=0)) as engine,
    ):
        stage = Stage(engine, audience)
        feed.play(stage)
        stage.settle()
