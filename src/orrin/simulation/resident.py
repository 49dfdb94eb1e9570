"""The Orrin under study: running, closed, or killed and started again."""

import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from orrin.agent import Orrin
from orrin.base.clock import MINUTE
from orrin.base.settings import Settings
from orrin.runtime.stepping import SteppingDriver
from orrin.senses.files.wiring import FilesFeature
from orrin.simulation.agenda import Process
from orrin.simulation.stage import Stage
from orrin.values.host import Probe


class _Hinted(Orrin):
    def run_after(self, changed: Iterable[Path], seconds: float) -> None:
        """It is told which files changed, as a live one is, and so need not check them all."""
        assert isinstance(self._engine.driver, SteppingDriver)
        self._core.feature(FilesFeature).notifier.tell(map(str, changed))
        self._engine.driver.carry_on(seconds)


class Resident:
    def __init__(self, stage: Stage, settings: Settings, probe: Probe) -> None:
        self._stage = stage
        self._settings = settings
        self._probe = probe
        self._starts = count()
        self._home = stage.folder / "home"
        self._open()
        for name in ("notes", "logs", "tables", "config"):
            self.agent.watch(stage.folder / name)
        self.agent.settle()
        per_day = stage.scenario.machine.restarts_per_week / 7
        stage.agenda.recur(per_day, stage.random("restarts"), self._restart)

    def pass_time(self, seconds: float) -> None:
        if self.is_running:
            self.agent.run_after(self._stage.changed, seconds)
        else:
            self._stage.clock.sleep(seconds)
        self._stage.changed.clear()

    def until_running(self) -> Process:
        while not self.is_running:
            yield MINUTE

    def ensure_running(self) -> None:
        if not self.is_running:
            self._open()
        self.agent.settle()

    def close(self) -> None:
        self.agent.close()
        self.is_running = False

    def _open(self) -> None:
        stage = self._stage
        self.agent = _Hinted(
            self._home,
            clock=stage.clock,
            seed=stage.random(f"start {next(self._starts)}").getrandbits(32),
            settings=self._settings,
            probe=self._probe,
        )
        self.is_running = True

    def _restart(self) -> Process:
        """Every other one is a crash."""
        record = self._stage.record
        record.restarts += 1
        self.close() if record.restarts % 2 else self._crash()
        yield self._stage.scenario.machine.closed_minutes * MINUTE
        self.ensure_running()

    def _crash(self) -> None:
        """Leave the home as a kill would: with what had reached the disk, and no more."""
        wreck = shutil.copytree(self._home, self._home.with_name("wreck"))
        self.close()
        shutil.rmtree(self._home)
        wreck.rename(self._home)
