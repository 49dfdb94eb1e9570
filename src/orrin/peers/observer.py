"""The Observer looks for ruts."""

from collections import Counter
from collections.abc import Iterator

from orrin.peers.remarks import remark
from orrin.values.functions import Effort
from orrin.values.peers import View
from orrin.values.regulation import Signal
from orrin.values.workspace import Candidate

RUT = 10


class Observer:
    name = "observer"

    def __init__(self) -> None:
        self._unpaid: Counter[str] = Counter()

    def observe(self, view: View) -> Iterator[Candidate]:
        for act in view.acts:
            if act.spec.effort is Effort.PASSIVE or act.focus.duty:
                continue
            name = act.spec.name
            self._unpaid[name] = 0 if act.reward > 0 else self._unpaid[name] + 1
            if self._unpaid[name] == RUT:
                text = f"{name} has run {RUT} times in a row without paying"
                yield remark(self.name, name, text, Signal.STAGNATION, 0.1)
