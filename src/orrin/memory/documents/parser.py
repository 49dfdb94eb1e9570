"""Has files parsed by a child process, so that none can hang the daemon or swell it."""

from orrin.base import codec
from orrin.base.processes import Child, ChildGoneError
from orrin.base.text.display import duration
from orrin.memory.documents.passages import Reading

MOST_MEMORY = 1 << 30


class Parser:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._child: Child | None = None

    def read(self, path: str) -> Reading:
        """The last child may have just exited, so a file is blamed only for ending a new one."""
        if self._child and (reading := self._ask(self._child, path)):
            return reading
        self.close()
        self._child = Child("orrin.memory.documents.child", str(self._seconds), str(MOST_MEMORY))
        return self._ask(self._child, path) or Reading(skipped="its parser crashed")

    def close(self) -> None:
        if self._child:
            self._child.end()
        self._child = None

    def _ask(self, child: Child, path: str) -> Reading | None:
        """None if the process is gone."""
        try:
            child.send(path)
            answer = child.receive(self._seconds)
        except ChildGoneError:
            return None
        if answer is None:
            self.close()
            return Reading(skipped=f"reading it takes over {duration(self._seconds)}")
        return codec.load(Reading, answer)
