"""`agent.skills`"""

from orrin.runtime.engine import Engine


class Skills:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
