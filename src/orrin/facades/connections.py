"""`agent.connections`"""

from orrin.runtime.engine import Engine


class Connections:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
