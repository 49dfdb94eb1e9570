"""The present figures of the machine, and of the response times in its logs."""

import re
from dataclasses import dataclass, field
from math import exp

from orrin.base.answering import may_tell
from orrin.base.errors import InputError
from orrin.senses.logs.activity import QUERIES
from orrin.state.asking import Asked, name_of
from orrin.state.incident_replies import told
from orrin.state.records import Records
from orrin.values.host import Probe
from orrin.values.intents import Message
from orrin.values.origins import of_log

_MOST_LISTED = 8
_OF_A_PROCESS = re.compile(r"(?i)\b(?:using|process(?!or)|hog|eating|why|who|which)")


@dataclass
class Gauges:
    records: Records
    probe: Probe | None
    _busiest: str = field(default="", init=False)

    def prepare_cpu(self, message: Message) -> None:
        """To find the busiest process takes half a second."""
        if self.probe and _OF_A_PROCESS.search(message.text):
            self._busiest = self.probe.busiest("cpu")

    def disk(self, asked: Asked) -> str:
        disks, said = self._probe().read().disks, asked.text.rstrip("?.!").split()
        named = [each for each in disks if set(said) & set(map(str.lower, each.mounts))] or disks
        lines = [
            f"{each.mount}: {each.free / 1e9:,.1f} GB free of {each.total / 1e9:,.1f} GB"
            f" ({1 - each.free / (each.total or 1):.0%} used)"
            for each in named[:_MOST_LISTED]
        ]
        return "\n".join(lines) or "I can see no disk."

    def memory(self, _asked: Asked) -> str:
        reading, top = self._probe().read(), self._probe().busiest("memory")
        swap = f", and {reading.swap:.0%} of swap" * bool(reading.swap)
        return f"{reading.memory:.0%} of memory is in use{swap}." + f" The most: {top}." * bool(top)

    def cpu(self, asked: Asked) -> str:
        reading = self._probe().read()
        if asked.has("battery|charg"):
            if reading.battery is None:
                return "This machine is on mains power."
            return f"The battery has {reading.battery:.0%} left."
        prepared, self._busiest = self._busiest, ""
        top = (prepared or self._probe().busiest("cpu")) if _OF_A_PROCESS.search(asked.text) else ""
        return f"The CPU is {reading.cpu:.0%} busy." + f" The most: {top}." * bool(top)

    def latency(self, asked: Asked) -> str:
        feature, lines = self.records.feature, []
        times = [(log, s) for log, s in feature.response_times().items() if may_tell(of_log(log))]
        for log, seconds in times[:_MOST_LISTED]:
            paces = {
                r: p for r, p in feature.repository.baseline(log).paces.items() if r != QUERIES
            }
            lines.append(
                f"The latest requests in {name_of(log)} took {_length(seconds)} at the median."
            )
            for route in set(asked.text.rstrip("?.!").split()) & paces.keys():
                lines.append(f"{route} usually takes {_length(exp(paces[route][0]))}.")
            if seen := sum(number for _, number in paces.values()):
                usual = exp(sum(mean * number for mean, number in paces.values()) / seen)
                lines[-1] += f" The usual for all routes is {_length(usual)}."
        slow = [each for each in self.records.open_incidents() if "slow" in each.title]
        lines += (told(each, asked.now) for each in slow[:1])
        return "\n".join(lines) or "No log that I watch has given a response time lately."

    def _probe(self) -> Probe:
        if self.probe is None:
            raise InputError("I am not reading this machine")
        return self.probe


def _length(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"
