"""`agent.llm`"""

from orrin.runtime.engine import Engine


class Llm:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
