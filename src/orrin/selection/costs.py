"""What each function is expected to cost, learned from what it has cost."""

from dataclasses import dataclass, field

from orrin.values.functions import Effort, Spec

PER_SECOND = 0.1
PER_TOKEN = 0.0001
HIGHEST = 0.5
_RATE = 0.2
_FIRST_GUESS = {Effort.PASSIVE: 0.0, Effort.LIGHT: 0.0, Effort.HEAVY: 0.05}


@dataclass(slots=True)
class Costs:
    """Costs are in units of reward."""

    expected: dict[str, float] = field(default_factory=dict)

    def predict(self, spec: Spec) -> float:
        return self.expected.get(spec.name, _FIRST_GUESS[spec.effort])

    def learn(self, spec: Spec, seconds: float, tokens: int) -> None:
        cost = min(PER_SECOND * seconds + PER_TOKEN * tokens, HIGHEST)
        self.expected[spec.name] = (1 - _RATE) * self.predict(spec) + _RATE * cost
