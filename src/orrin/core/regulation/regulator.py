"""What events do to the signals and demands, and what those propose to the workspace."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from orrin.core.regulation.demands import Demands
from orrin.core.regulation.signals import Arbiter
from orrin.values.functions import Effort, Spec
from orrin.values.outcomes import Failed, Outcome
from orrin.values.percepts import IMPORTANT, Percept, Urge
from orrin.values.regulation import Demand, HostState, Levels, Nudge, Signal
from orrin.values.workspace import Candidate

HIGH = 0.6
"""The level from which a signal or demand competes for the workspace."""

_SIGNAL_PROPOSALS = {
    Signal.STRAIN: ("The machine is under strain", Urge.EASE_OFF),
    Signal.STAGNATION: ("Recent work has led nowhere", Urge.EASE_OFF),
    Signal.UNCERTAINTY: ("Recent outcomes were not as predicted", Urge.EXAMINE),
}


@dataclass(slots=True)
class RegulatorState:
    arbiter: Arbiter = field(default_factory=Arbiter)
    demands: Demands = field(default_factory=Demands)
    nudges: list[Nudge] = field(default_factory=list)
    """Proposed since the arbiter last committed."""


class Regulator:
    def __init__(self, state: RegulatorState) -> None:
        self._state = state
        self._arbiter = state.arbiter
        self._demands = state.demands

    def update(self, elapsed: float, arrivals: Sequence[Percept], host: HostState) -> Levels:
        self._arbiter.relax(elapsed)
        self._demands.leak(elapsed)
        nudges, self._state.nudges = self._state.nudges, []
        for percept in arrivals:
            if percept.surprise:
                nudges.append(Nudge(Signal.SURPRISE, 0.5 * percept.surprise, percept.text))
                self._demands.feed(Demand.UNDERSTAND, 0.3 * percept.surprise)
            if percept.intensity >= IMPORTANT:
                self._demands.feed(Demand.ATTEND, 0.5 * percept.intensity)
        strain = 0.9 * max(host.deviation, bool(host.paused))
        if (gap := strain - self._arbiter.states[Signal.STRAIN].level) > 0:
            nudges.append(Nudge(Signal.STRAIN, gap, host.paused or host.summary))
        return self.levels(spike=self._arbiter.commit(nudges))

    def levels(self, spike: float = 0.0) -> Levels:
        states = self._arbiter.states
        return Levels(
            signals={signal: state.value for signal, state in states.items()},
            demands=dict(self._demands.levels),
            causes={signal: state.cause for signal, state in states.items()},
            spike=spike,
        )

    def write_back(self, nudges: Sequence[Nudge]) -> None:
        self._arbiter.write_back(nudges)

    def after_action(self, spec: Spec, outcome: Outcome, reward: float) -> None:
        if isinstance(outcome, Failed):
            self._state.nudges.append(Nudge(Signal.STAGNATION, 0.25, f"{spec.name} failed"))
            return
        if spec.relieves:
            self._demands.relieve(spec.relieves)
        if spec.effort is Effort.HEAVY:
            self._demands.feed(Demand.REST, 0.3)
        if reward > 0:
            self._state.nudges.append(Nudge(Signal.STAGNATION, -0.3, ""))
        elif spec.effort is Effort.HEAVY:
            self._state.nudges.append(Nudge(Signal.STAGNATION, 0.1, f"{spec.name} did not pay"))

    def after_experience(self, error: float, cause: str) -> None:
        """`error` is how far a reward was from the value that had been learned."""
        self._demands.feed(Demand.CONSOLIDATE, 0.02 + 0.3 * abs(error))
        if abs(error) > 0.5:
            self._state.nudges.append(Nudge(Signal.UNCERTAINTY, 0.25 * abs(error), cause))

    def relieve(self, demand: Demand) -> None:
        self._demands.relieve(demand)


def proposals(levels: Levels) -> list[Candidate]:
    """High signals, named by their causes, and a pressing demand for rest."""
    found = [
        Candidate(
            kind=f"signal.{signal}",
            text=f"{text} ({levels.causes[signal]})",
            theme=f"signal.{signal}",
            intensity=0.4 * levels.signals[signal],
            urge=urge,
        )
        for signal, (text, urge) in _SIGNAL_PROPOSALS.items()
        if levels.signals[signal] >= HIGH
    ]
    if (rest := levels.demands[Demand.REST]) >= HIGH:
        text = "Easing off after a run of heavy work"
        found.append(
            Candidate(
                kind="demand.rest",
                text=text,
                theme="demand.rest",
                intensity=0.5 * rest,
                urge=Urge.EASE_OFF,
            )
        )
    return found
