"""What systemd and launchd have in common."""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from orrin.base.errors import InputError, NotFoundError, OrrinError
from orrin.base.home import Home, write_privately
from orrin.base.text.display import shorten
from orrin.upkeep.types import ServiceState

CARRIED = ("DISPLAY", "WAYLAND_DISPLAY", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "TZ")
"""The only variables taken from the shell. None of them is a key, or overrides a setting."""

_ANSWERS_WITHIN = 30.0


class Manager(ABC):
    name: str
    file: Path

    def definition(self, home: Home) -> str:
        command = [sys.executable, "-P", "-m", "orrin", "run", "--no-browser"]
        variables = {"ORRIN_DATA_HOME": str(home.path), "ORRIN_SERVICE": self.name}
        variables |= {name: os.environ[name] for name in CARRIED if os.environ.get(name)}
        for word in (*command, *variables.values()):
            if not word.isprintable():
                raise InputError(f"a service's file cannot hold {word!r}")
        return self._render(command, variables, home)

    def install(self, home: Home) -> ServiceState:
        """It replaces one that was installed before, and starts it."""
        definition = self.definition(home)
        self._check_ours()
        try:
            home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.file.parent.mkdir(parents=True, exist_ok=True)
            write_privately(self.file, definition)
        except OSError as error:
            raise InputError(f"cannot write {self.file}: {error.strerror}") from None
        try:
            self._start()
        except OrrinError as error:
            raise OrrinError(f"wrote {self.file}, but could not start it: {error}") from None
        return self.state()

    def uninstall(self) -> ServiceState:
        """The home is left as it is."""
        if not self.file.exists():
            raise NotFoundError("the service is not installed")
        self._check_ours()
        self._remove()
        return self.state()

    def state(self) -> ServiceState:
        if not self.file.exists():
            return ServiceState(file=str(self.file), installed=False)
        try:
            running, detail = self._ask()
        except OrrinError as error:
            running, detail = False, str(error)
        return ServiceState(file=str(self.file), installed=True, running=running, detail=detail)

    def _check_ours(self) -> None:
        if os.path.isfile(self.file) and b"ORRIN_SERVICE" not in self.file.read_bytes():
            raise InputError(f"{self.file} was not written by Orrin; move it away first")

    @abstractmethod
    def _render(self, command: Sequence[str], variables: Mapping[str, str], home: Home) -> str:
        """Standard output is dropped: it holds a link into the page, and the thought stream."""

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _remove(self) -> None: ...

    @abstractmethod
    def _ask(self) -> tuple[bool, str]:
        """Whether it runs, and how it stands."""


def call(*command: str) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_ANSWERS_WITHIN
        )
    except FileNotFoundError:
        raise OrrinError(f"this system has no {command[0]}") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise OrrinError(f"{command[0]} failed: {error}") from None
    if done.returncode:
        raise OrrinError(f"{command[0]} failed: {shorten(done.stderr or done.stdout)}")
    return done.stdout
