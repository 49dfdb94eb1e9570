"""`agent.native`"""

from orrin.runtime.engine import Engine


class Native:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def summary(self) -> str:
        return "off"
