"""What counts against a function besides its learned value: cost, ruts and gluts."""

from dataclasses import dataclass, field

from orrin.base.clock import HOUR, MINUTE
from orrin.core.decay import Traces
from orrin.values.functions import Effort, Spec

RUT_AFTER = 3
RUT_HALF_LIFE = HOUR
SATED_AFTER = 6
SATIETY_HALF_LIFE = 5 * MINUTE
_STEP = 0.15
_DEEPEST = 1.0


@dataclass(slots=True)
class Habits:
    """Both are kept for each source, so that one noisy log does not silence another."""

    unpaid: Traces = field(default_factory=Traces)
    outcomes: Traces = field(default_factory=Traces)

    def rut(self, spec: Spec, source: str, now: float) -> float:
        """The rut breaker: against a function that keeps running and not paying."""
        runs = self.unpaid.level(f"{spec.name} {source}", now, RUT_HALF_LIFE)
        return _demotion(runs - RUT_AFTER + 1)

    def devaluation(self, spec: Spec, source: str, now: float) -> float:
        """Outcome devaluation: against any function whose kind of outcome there is a glut of."""
        outcomes = self.outcomes.level(f"{spec.serves} {source}", now, SATIETY_HALF_LIFE)
        return _demotion(outcomes - SATED_AFTER)

    def note_run(self, spec: Spec, source: str, reward: float, now: float) -> None:
        if spec.effort is Effort.PASSIVE:
            return
        self.outcomes.add(f"{spec.serves} {source}", 1, now, SATIETY_HALF_LIFE)
        if reward > 0:
            self.unpaid.clear(f"{spec.name} {source}")
        else:
            self.unpaid.add(f"{spec.name} {source}", 1, now, RUT_HALF_LIFE)

    def note_approval(self, spec: Spec, source: str) -> None:
        self.unpaid.clear(f"{spec.name} {source}")
        self.outcomes.clear(f"{spec.serves} {source}")


def _demotion(excess: float) -> float:
    return -min(_STEP * excess, _DEEPEST) if excess > 0 else 0.0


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
