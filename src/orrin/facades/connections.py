"""`agent.connections`"""

from orrin.facades.clients import Clients
from orrin.facades.plugins import Plugins
from orrin.facades.sources import Sources
from orrin.runtime.engine import Engine


class Connections:
    def __init__(self, engine: Engine) -> None:
        self.sources = Sources(engine)
        self.plugins = Plugins(engine)
        self.clients = Clients(engine)
