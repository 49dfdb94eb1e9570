"""A launchd agent."""

import os
import plistlib
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from orrin.base.errors import OrrinError
from orrin.base.home import Home
from orrin.upkeep.service.manager import Manager, call

LABEL = "local.orrin"
LOG = "service.log"

_UNLOADS_WITHIN = 12.0


class Launchd(Manager):
    name = "launchd"

    def __init__(self) -> None:
        self.file = Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{LABEL}"

    def _render(self, command: Sequence[str], variables: Mapping[str, str], home: Home) -> str:
        job = {
            "Label": LABEL,
            "ProgramArguments": list(command),
            "EnvironmentVariables": dict(variables),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": 30,
            "ExitTimeOut": 10,
            "StandardErrorPath": str(home.path / LOG),
        }
        return plistlib.dumps(job).decode()

    def _start(self) -> None:
        self._unload()
        call("launchctl", "enable", self._target)
        call("launchctl", "bootstrap", self._domain, str(self.file))

    def _remove(self) -> None:
        self._unload()
        self.file.unlink()

    def _ask(self) -> tuple[bool, str]:
        found = re.search(r"^\s*state = (.+)", self._printed(), re.MULTILINE)
        state = found[1] if found else "not loaded"
        return (
            state == "running",
            state if state == "running" else f"{state}; see {LOG} in the home",
        )

    def _printed(self) -> str:
        """Nothing, if it is not loaded."""
        with suppress(OrrinError):
            return call("launchctl", "print", self._target)
        return ""

    def _unload(self) -> None:
        """`bootout` may return before the job has gone, and then it cannot be loaded again."""
        if self._printed():
            with suppress(OrrinError):
                call("launchctl", "bootout", self._target)
        deadline = time.monotonic() + _UNLOADS_WITHIN
        while self._printed():
            if time.monotonic() > deadline:
                raise OrrinError(f"launchctl did not unload {self._target}")
            time.sleep(0.1)
