"""Control signals: each decays toward a set point, and one arbiter commits every change."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from orrin.base.clock import DAY, MINUTE, decay
from orrin.values.regulation import Nudge, Signal

HALF_LIVES = {
    Signal.UNCERTAINTY: 10 * MINUTE,
    Signal.SURPRISE: 2 * MINUTE,
    Signal.STRAIN: 2 * MINUTE,
    Signal.STAGNATION: 15 * MINUTE,
}
SET_POINT_HALF_LIFE = 3 * DAY
SET_POINT_RANGE = (0.05, 0.3)
LARGEST_STEP = 0.6
ECHO_CAP = 0.1
ECHO_HALF_LIFE = MINUTE


@dataclass(slots=True)
class SignalState:
    level: float = 0.1
    set_point: float = 0.1
    echo: float = 0.0
    """What the workspace wrote back. Kept apart, so that it cannot reach the set point."""
    cause: str = ""

    @property
    def value(self) -> float:
        return min(max(self.level + self.echo, 0.0), 1.0)


@dataclass(slots=True)
class Arbiter:
    states: dict[Signal, SignalState] = field(
        default_factory=lambda: {signal: SignalState() for signal in Signal}
    )

    def relax(self, elapsed: float) -> None:
        low, high = SET_POINT_RANGE
        adaptation, echo = 1 - decay(elapsed, SET_POINT_HALF_LIFE), decay(elapsed, ECHO_HALF_LIFE)
        for signal, state in self.states.items():
            offset = (state.level - state.set_point) * decay(elapsed, HALF_LIVES[signal])
            state.level = state.set_point + offset
            state.set_point = min(max(state.set_point + adaptation * offset, low), high)
            state.echo *= echo

    def commit(self, nudges: Iterable[Nudge]) -> float:
        """Apply one cycle's proposals, and return the largest rise."""
        totals: dict[Signal, float] = {}
        for nudge in sorted(nudges, key=lambda each: each.amount):
            totals[nudge.signal] = totals.get(nudge.signal, 0.0) + nudge.amount
            if nudge.amount > 0:
                self.states[nudge.signal].cause = nudge.cause
        spike = 0.0
        for signal, total in totals.items():
            state = self.states[signal]
            step = min(max(total, -LARGEST_STEP), LARGEST_STEP)
            # A step covers a share of the way to the limit, so no signal can sit at it.
            change = step * (1 - state.level if step > 0 else state.level)
            state.level += change
            spike = max(spike, change)
        return spike

    def write_back(self, nudges: Iterable[Nudge]) -> None:
        for nudge in nudges:
            state = self.states[nudge.signal]
            state.echo = min(max(state.echo + nudge.amount, -ECHO_CAP), ECHO_CAP)
