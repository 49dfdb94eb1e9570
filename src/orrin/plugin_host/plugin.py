"""One installed plug-in, and the boundary that every call to it passes."""

import re
import sys
import time
from collections import Counter
from typing import Any, TypeVar

from orrin.base.text.display import printable, shorten
from orrin.base.text.hashing import digest
from orrin.base.text.secrets import mask_secrets
from orrin.core.context import Core
from orrin.plugin_host._messages import Manifest, Method
from orrin.plugin_host.failures import Failures
from orrin.plugin_host.process import CallError, Process, ProcessLostError
from orrin.plugin_host.types import PluginReport, PluginState
from orrin.plugins import Event
from orrin.values import origins
from orrin.values.percepts import Percept

T = TypeVar("T")

MOST_FAILURES = 5
"""In a row, of one method."""

SLOW = 0.1
"""A call that takes this share of its time limit, while the loop waits, counts as a failure."""

_NAME = re.compile(r"\w(?:[\w.-]{0,38}\w)?")


def tidy(text: str, width: int = 1000) -> str:
    """What a plug-in says is read like any other outside text."""
    return printable(shorten(mask_secrets(text), width))


class Plugin:
    def __init__(
        self, name: str, package: str, target: str, core: Core, failures: Failures
    ) -> None:
        self.name = name
        self.origin = origins.of_plugin(name)
        self.state = PluginState.LOADING
        self.manifest = Manifest()
        self._package = package
        self._target = target
        self._core = core
        self._failures = failures
        self._reason = ""
        self._process: Process | None = None
        self._failed_calls: Counter[tuple[str, Method]] = Counter()

    @property
    def is_active(self) -> bool:
        return self.state is PluginState.ACTIVE

    def load(self) -> None:
        """One that failed to load is tried at each start, since what it lacked may have come."""
        if reason := self._failures.lasting(self.name, self._package):
            self.state, self._reason = PluginState.DISABLED, reason
            return
        if not _NAME.fullmatch(self.name):
            self._disable("its name is another plug-in's, or is not a short word")
            return
        timeout = self._core.settings.plugin_timeout
        if self._process:  # the store failed during the last try
            self._process.end()
        try:
            self._process = Process()
            self.manifest = self._process.call(Manifest, "load", self._target, sys.path, timeout)
        except (CallError, ProcessLostError) as error:
            self._disable(f"it could not be loaded: {error}")
        else:
            self._failures.clear(self.name)
            self.state = PluginState.ACTIVE

    def call(self, shape: type[T], method: Method, name: str, argument: Any = None) -> T | None:
        """None if it fails, which is counted."""
        if not (self.is_active and self._process):
            return None
        settings = self._core.settings
        timeout = settings.plugin_timeout if method == "read" else settings.plugin_cycle_timeout
        began = time.monotonic()  # real time, as that is what the loop loses
        try:
            answer = self._process.call(shape, method, name, argument, timeout)
        except ProcessLostError as error:
            self._disable(f"in {name}.{method}, {error}")
        except CallError as error:
            self.count_failure(name, method, str(error))
        else:
            if method == "read":  # it has succeeded only once Orrin has accepted what it gave
                return answer
            if (took := time.monotonic() - began) > timeout * SLOW:
                self.count_failure(name, method, f"it held up the loop for {took:.1f} s")
            else:
                self.count_success(name, method)
            return answer
        return None

    def ask(self, shape: type[T], method: Method, name: str, argument: Any) -> T:
        """For a channel. Its `CallError` is not counted, since a service may be down for days."""
        assert self._process
        try:
            return self._process.call(
                shape, method, name, argument, self._core.settings.plugin_timeout
            )
        except ProcessLostError as error:
            self._disable(f"in {name}.{method}, {error}")
            raise CallError(str(error), "the loss of its process") from None

    def count_success(self, name: str, method: Method) -> None:
        del self._failed_calls[name, method]

    def count_failure(self, name: str, method: Method, error: str) -> None:
        self._core.faults.record(f"plug-in {self.name}", tidy(f"{name}.{method}: {error}", 200))
        self._failed_calls[name, method] += 1
        if self._failed_calls[name, method] >= MOST_FAILURES:
            self._disable(f"{name}.{method} failed {MOST_FAILURES} times in a row: {error}")

    def percept(self, event: Event) -> Percept:
        text, subject = tidy(event.text), printable(mask_secrets(event.subject[:4096]))
        kind = f"plugin.{self.name}.{tidy(event.kind, 40)}"
        return Percept(
            kind=kind,
            text=f"{self.name}: {text}",
            quote=text,
            origin=self.origin,
            # A theme becomes a key in other records, where forgetting does not reach.
            theme=f"{kind}:{digest(subject or text, 8).hex()}",
            subject=subject,
            time=self._core.clock.time(),
            intensity=event.importance,
            entities=(subject,) if subject else (),
            urge=event.urge,
        )

    def switch_off(self, reason: str = "") -> None:
        """The calls under way then fail, and that is not held against it."""
        self.state, self._reason = PluginState.OFF, reason
        if self._process:
            self._process.end()

    def report(self) -> PluginReport:
        return PluginReport(
            name=self.name,
            package=self._package,
            state=self.state,
            reason=self._reason,
            sensors=tuple(self.manifest.sensors),
            functions=tuple(spec.name for spec in self.manifest.functions),
            peers=self.manifest.peers,
            channels=tuple(self.manifest.channels),
        )

    def _disable(self, reason: str) -> None:
        if self._process:
            self._process.end()
        if self.state is PluginState.OFF:
            return
        with self._core.store.transaction():  # which also keeps two threads from both doing it
            if self.state is not PluginState.DISABLED:
                was_active, self._reason = self.is_active, tidy(reason, 400)
                self.state = PluginState.DISABLED
                self._failures.record(self.name, self._package, self._reason, is_lasting=was_active)
