"""The Signal Historian looks for signals that stay high."""

from collections.abc import Iterator

from orrin.clock import HOUR
from orrin.peers.remarks import remark
from orrin.text.display import duration
from orrin.values.peers import View
from orrin.values.regulation import Signal
from orrin.values.workspace import Candidate

HIGH = 0.6
TOO_LONG = HOUR


class SignalHistorian:
    name = "signal_historian"

    def __init__(self) -> None:
        self._high_for = dict.fromkeys(Signal, 0.0)

    def observe(self, view: View) -> Iterator[Candidate]:
        for signal, level in view.levels.signals.items():
            before = self._high_for[signal]
            self._high_for[signal] = span = before + view.elapsed if level >= HIGH else 0.0
            if before < TOO_LONG <= span:
                cause = view.levels.causes[signal]
                text = f"{signal.capitalize()} has been high for {duration(span)}: {cause}"
                yield remark(self.name, signal, text, signal, -0.1)
