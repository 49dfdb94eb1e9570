"""`agent.connections.plugins`"""

from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.plugin_host.types import PluginReport

if TYPE_CHECKING:
    from orrin.plugin_host.wiring import PluginsFeature

_PATIENCE = 90.0


class Plugins(Operations):
    _plugins: "FeatureRef[PluginsFeature]" = FeatureRef("plugin_host")

    @operation("POST plugins/load")
    def load(self) -> list[PluginReport]:
        """Load the installed plug-ins, unless that is done, and say how each stands.

        The daemon does this by itself. Under a `VirtualClock` nothing else does.
        """
        host = self._plugins.host()
        self._core.waker("plugins")()
        self._core.driver.catch_up("plugins")
        host.is_loaded.wait(_PATIENCE)
        return self.all()

    @operation("POST plugins/reload")
    def reload(self) -> list[PluginReport]:
        """Look for plug-ins again and start each afresh, the disabled ones too."""
        self._plugins.host().start_over()
        return self.load()

    @operation("GET plugins")
    def all(self) -> list[PluginReport]:
        """Those found so far. It loads nothing."""
        host = self._plugins.started_host()
        return [plugin.report() for plugin in host.plugins] if host else []
