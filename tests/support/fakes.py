"""Deterministic stand-ins for the machine and for plug-in functions."""

from dataclasses import dataclass, field, replace
from itertools import count, product
from string import ascii_lowercase

from orrin.values import origins
from orrin.values.functions import Effort, Spec
from orrin.values.host import Reading
from orrin.values.outcomes import Done, Effect, EffectKind
from orrin.values.percepts import Percept, Urge
from orrin.values.regulation import Demand, Levels, Signal

_IDS = count(1)


class Machine:
    def __init__(self):
        self.reading = Reading(cpu=0.05, memory=0.3)

    def set(self, **changes):
        self.reading = replace(self.reading, **changes)

    def read(self):
        return self.reading

    def busiest(self, resource):
        return f"render (pid 42) uses the most {resource}"


@dataclass
class Arm:
    """A function for `trial` percepts, whose behaviour a test can change as it goes."""

    name: str
    serves: Urge = Urge.EXAMINE
    effort: Effort = Effort.LIGHT
    pays: bool = False
    able: bool = True
    action: object = None
    runs: list = field(default_factory=list)

    @property
    def spec(self):
        return Spec(name=self.name, effort=self.effort, serves=self.serves)

    def applies(self, moment):
        return self.able and bool(moment.focus) and moment.focus.kind == "trial"

    def run(self, moment):
        self.runs.append(moment.decision)
        if self.action and (outcome := self.action(moment)):
            return outcome
        effect = Effect(EffectKind.REPLY, nonsense(moment.decision), (origins.HOST,))
        return Done("ran", (effect,) if self.pays else ())


_WORDS = ["".join(letters) + "ox" for letters in product(ascii_lowercase[6:], repeat=3)]


def nonsense(number, length=3):
    """Words that share nothing with those of any nearby number."""
    return " ".join(_WORDS[(number * length + i) * 37 % len(_WORDS)] for i in range(length))


def percept(text="something happened", *, intensity=0.5, time=0.0, **fields):
    defaults = {"kind": "trial", "origin": origins.HOST, "theme": text, "id": next(_IDS)}
    return Percept(text=text, intensity=intensity, time=time, **defaults | fields)


def levels(spike=0.0, **signals):
    return Levels(
        signals={signal: signals.get(signal.value, 0.1) for signal in Signal},
        demands=dict.fromkeys(Demand, 0.0),
        causes=dict.fromkeys(Signal, "a test"),
        spike=spike,
    )
