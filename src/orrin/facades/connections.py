"""`agent.connections`"""

from orrin.facades.clients import Clients
from orrin.facades.plugins import Plugins
from orrin.facades.sources import Sources
from orrin.runtime.engine import Engine


class Connections:
    def __init__(self, engine: Engine) -> None:
        part = engine.services.connections
        self.sources = Sources(engine, part.feeds)
        self.plugins = Plugins(engine, part.plugins)
        self.clients = Clients(engine)
