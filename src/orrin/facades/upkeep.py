"""`agent.upkeep`"""

from orrin.runtime.engine import Engine


class Upkeep:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
