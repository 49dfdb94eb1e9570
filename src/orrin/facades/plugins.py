"""`agent.connections.plugins`"""

from orrin.runtime.engine import Engine
from orrin.values.plugins import PluginReport

_PATIENCE = 90.0


class Plugins:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._part = engine.services.plugins
        self._part.register = engine.registry.register

    def load(self) -> list[PluginReport]:
        """Load the installed plug-ins, unless that is done, and say how each stands.

        The daemon does this by itself. Under a `VirtualClock` nothing else does.
        """
        host = self._part.host()
        self._engine.core.waker("plugins")()
        self._engine.catch_up("plugins")
        host.is_loaded.wait(_PATIENCE)
        return self.all()

    def reload(self) -> list[PluginReport]:
        """Look for plug-ins again and start each afresh, the disabled ones too."""
        self._part.host().start_over()
        return self.load()

    def all(self) -> list[PluginReport]:
        """Those found so far. It loads nothing."""
        host = self._part.started_host()
        return [plugin.report() for plugin in host.plugins] if host else []
