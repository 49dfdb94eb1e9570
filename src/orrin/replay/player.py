"""Chooses the feed that plays a file, and gives it a throw-away Orrin."""

import heapq
import re
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from orrin.base.clock import HOUR, VirtualClock
from orrin.base.errors import InputError
from orrin.base.home import Home
from orrin.base.settings import Settings
from orrin.incidents.delays import DELAYS
from orrin.incidents.operations import Incidents
from orrin.incidents.types import Incident
from orrin.replay.logs import LogFeed
from orrin.replay.stage import Audience, Feed, Stage
from orrin.replay.tables import TableFeed
from orrin.runtime.engine import Engine, wiring_of
from orrin.runtime.features import FEATURES
from orrin.senses.files.rules import Role, holds_secrets, role_of
from orrin.senses.tables.errors import AmbiguityError, NotASeriesError
from orrin.senses.tables.opening import TableFile
from orrin.senses.tables.survey import Known, survey

_NEED_A_USER = {
    *("conversation", "goals", "agenda", "state", "skills", "native"),
    *("delivery", "two_way", "clients", "plugin_host", "senses.feeds"),
}
_WIRING = wiring_of([each for each in FEATURES if each not in _NEED_A_USER])
"""The others would do nothing in a replay, but take a third of its start to import."""


def replay(feeds: Sequence[Feed], audience: Audience, settings: Settings) -> list[Incident]:
    """The seed is fixed, so a file always gives the same notices."""
    # An event wakes the loop. Between events each pause doubles, so an idle year takes 15 cycles.
    # They are pauses that the loop chose, so none of them counts as time closed.
    pauses = {"cycle_sleep": HOUR, "idle_sleep": inf}
    unhurried = settings.model_copy(update={**pauses, "embeddings": False, "backups": 0})
    clock = VirtualClock(datetime.now(settings.zone).replace(microsecond=0))
    with (
        TemporaryDirectory(prefix="orrin-replay-") as folder,
        closing(Engine(_WIRING, Home(folder), clock, unhurried, probe=None, seed=0)) as engine,
    ):
        engine.core.store.forgo_durability()
        stage = Stage(engine, audience)
        for _ in heapq.merge(*(feed.play(stage) for feed in feeds)):
            pass
        stage.advance(clock.time() + DELAYS[-1])
        stage.settle()
        return Incidents(engine.core).all()


def files_in(path: Path) -> list[Path]:
    """A folder's logs, with their rotations."""
    if not path.is_dir():
        return [path]
    found = [each for each in sorted(path.iterdir()) if each.is_file() and _is_played(each)]
    if not found:
        raise InputError("that folder holds no log")
    return found


def _is_played(path: Path) -> bool:
    name = re.sub(r"(?:\.\d+|-\d{8})?(?:\.(?:gz|bz2|xz))?$", "", str(path))
    return role_of(name) is Role.LOG


def feed_for(path: Path, known: Known) -> Feed:
    """Where its name does not say, a file is a table if it has a header over times and numbers."""
    if path.is_fifo() or path.is_char_device():
        raise InputError("it is read more than once, so save it to a file first")
    real = str(path.resolve())
    if holds_secrets(real):
        raise InputError("Orrin never reads keys or credentials")
    role = role_of(str(path).removesuffix(".gz"))
    if role is not Role.LOG and (path.is_file() or role is Role.TABLE):
        file = TableFile(real)
        try:
            layout = survey(file.lines, known)
        except AmbiguityError as error:
            raise InputError(f"{error}; add {error.choice}") from None
        except NotASeriesError:
            if role is Role.TABLE:
                raise
        else:
            if role is Role.TABLE or layout.has_header:
                return TableFeed(file, layout)
    return LogFeed(path)
