"""Finds and loads the installed plug-ins."""

import threading
from collections.abc import Iterator
from importlib.metadata import entry_points

from orrin.base.text.display import printable
from orrin.core.context import Core
from orrin.plugin_host.failures import Failures
from orrin.plugin_host.plugin import Plugin
from orrin.plugin_host.proxies import FunctionProxy, intents_of, remarks
from orrin.plugin_host.sensing import Sensing
from orrin.plugin_host.types import PluginState
from orrin.senses.feeds.intake import Intake
from orrin.values.intents import Intent
from orrin.values.peers import View
from orrin.values.workspace import Candidate

GROUP = "orrin.plugins"


class Host:
    def __init__(self, core: Core, failures: Failures, intake: Intake) -> None:
        self.plugins: list[Plugin] = []
        self.is_loaded = threading.Event()
        self._core = core
        self._failures = failures
        self._sensing = Sensing(core, intake)
        self._functions: dict[tuple[str, str], FunctionProxy] = {}
        self._must_look = True

    def load_next(self) -> bool:
        """Returns whether there was anything left to do."""
        if self._must_look:
            self._must_look = False
            self.close()
            with self._core.faults.boundary("finding plug-ins"):
                self.plugins = list(self._installed())
            return True
        for plugin in self.plugins:
            if plugin.state is PluginState.LOADING:
                self._load(plugin)
                return True
        with self._core.store.transaction():  # `start_over` holds it too
            if not self._must_look:
                self.is_loaded.set()
        return self._must_look

    def sense(self) -> float:
        return self._sensing.step(self.plugins)

    def remarks(self, view: View) -> Iterator[Candidate]:
        for plugin in self.plugins:
            yield from remarks(plugin, view)

    def intents(self) -> Iterator[Intent]:
        for plugin in self.plugins:
            yield from intents_of(plugin)

    def start_over(self) -> None:
        with self._core.store.transaction():
            self._failures.clear_all()
            self.is_loaded.clear()
            self._must_look = True

    def close(self) -> None:
        for plugin in self.plugins:
            plugin.switch_off()

    def _installed(self) -> Iterator[Plugin]:
        settings, names = self._core.settings, set()
        left_out = (settings.disabled_plugins or "").casefold().replace(",", " ").split()
        found = [
            (entry.name, f"{entry.dist.name} {entry.dist.version}", entry.value)
            for entry in entry_points(group=GROUP)
            if entry.dist
        ]
        for name, package, target in sorted(found):
            unique = printable(f"{name} of {package}" if name in names else name)
            names.add(name)
            plugin = Plugin(unique, printable(package), target, self._core, self._failures)
            if not settings.plugins or name.casefold() in left_out:
                setting = "disabled_plugins" if settings.plugins else "plugins"
                plugin.switch_off(f"by the setting {setting}")
            yield plugin

    def _load(self, plugin: Plugin) -> None:
        plugin.load()
        for spec in plugin.manifest.functions:
            if known := self._functions.get((plugin.name, spec.name)):
                known.bind(plugin, spec)
            else:
                function = FunctionProxy(self._core.inbox.post, plugin, spec)
                self._functions[plugin.name, spec.name] = function
                self._core.registry.register(function)
