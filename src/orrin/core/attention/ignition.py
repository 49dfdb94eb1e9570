"""The gate between a reactive cycle and a deliberate one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from orrin.base.clock import MINUTE
from orrin.base.settings import Settings
from orrin.core.decay import Traces
from orrin.core.faults import Faults
from orrin.values.percepts import Duty
from orrin.values.regulation import Levels, Signal
from orrin.values.workspace import Broadcast

BUDGET = 10.0
REFILL = 0.03
"""Ignitions earned for each cycle. With the floor, this keeps the rate under 5%."""

LONGEST_CYCLE = 2 * MINUTE
"""With default settings, no pause is longer."""

HABITUATION = 0.25
HABITUATION_HALF_LIFE = 30 * MINUTE
NEAR_TIE = 0.05


class Trigger(StrEnum):
    USER_INPUT = "user input"
    UNCERTAINTY = "high uncertainty"
    STRONG_SIGNAL = "strong signal"
    SPIKE = "signal spike"
    PREDICTION_ERROR = "prediction error"
    GOAL_DRIFT = "goal drift"
    STAGNATION = "stagnation"
    CONFLICT = "conflict"
    FLOOR = "periodic floor"
    GATE_OFF = "gate off"


@dataclass(slots=True)
class GateState:
    budget: float = BUDGET
    silent_cycles: int = 0
    firings: Traces = field(default_factory=Traces)


class Gate:
    def __init__(self, state: GateState, settings: Settings, faults: Faults) -> None:
        self._state = state
        self._faults = faults
        self._settings = settings

    def allow_for(self, pause: float) -> None:
        """A longer pause, as in a replay, earns the ignitions of the cycles that it stands for."""
        self._state.budget += REFILL * max(pause / LONGEST_CYCLE - 1, 0)

    def should_think(
        self, broadcast: Broadcast, levels: Levels, now: float, is_torn: Callable[[], bool] = bool
    ) -> tuple[Trigger, ...]:
        """The triggers that fire. None means a reactive cycle.

        `is_torn` says whether there is a near tie over what to do about the winner.
        """
        state = self._state
        state.budget = min(state.budget + REFILL, BUDGET)
        state.silent_cycles += 1
        fired: tuple[Trigger, ...] = (Trigger.GATE_OFF,)
        with self._faults.boundary("coupling ignition_gate"):
            fired = self._fire(broadcast, levels, now, is_torn)
        if fired:
            state.silent_cycles = 0
        return fired

    def _fire(
        self, broadcast: Broadcast, levels: Levels, now: float, is_torn: Callable[[], bool]
    ) -> tuple[Trigger, ...]:
        if broadcast.focus and broadcast.focus.duty is Duty.REPLY:
            return (Trigger.USER_INPUT,)
        if not self._settings.ignition_gate:
            return (Trigger.GATE_OFF,)
        state = self._state
        fired = tuple(
            trigger
            for trigger, strength in self._strengths(broadcast, levels, is_torn).items()
            if strength >= 1
            and strength >= 1 + state.firings.level(trigger, now, HABITUATION_HALF_LIFE)
        )
        if fired and state.budget >= 1:
            state.budget -= 1
            for trigger in fired:
                state.firings.add(trigger, HABITUATION, now, HABITUATION_HALF_LIFE)
            return fired
        return (Trigger.FLOOR,) if state.silent_cycles >= self._settings.max_silent_cycles else ()

    def _strengths(
        self, broadcast: Broadcast, levels: Levels, is_torn: Callable[[], bool]
    ) -> dict[Trigger, float]:
        """Each as a multiple of the level at which it fires when fresh."""
        focus, signals = broadcast.focus, levels.signals
        strongest = max(min(broadcast.salience, 1), signals[Signal.STRAIN])
        strengths = {
            Trigger.UNCERTAINTY: signals[Signal.UNCERTAINTY] / 0.5,
            Trigger.STRONG_SIGNAL: strongest / 0.65,
            Trigger.SPIKE: levels.spike / 0.25,
            Trigger.PREDICTION_ERROR: (focus.surprise if focus else 0) / 0.3,
            Trigger.GOAL_DRIFT: (focus.drift if focus else 0) / 0.5,
            Trigger.STAGNATION: signals[Signal.STAGNATION] / 0.5,
        }
        if self._settings.conflict_recruit and focus and not focus.duty:
            with self._faults.boundary("coupling conflict_recruit"):
                strengths[Trigger.CONFLICT] = 2.0 * (_in_conflict(broadcast) or is_torn())
        return strengths


def _in_conflict(broadcast: Broadcast) -> bool:
    """Whether a separate matter that calls for something else came close to winning."""
    focus = broadcast.focus
    return focus is not None and any(
        broadcast.salience - rival.salience <= NEAR_TIE
        and rival.candidate.urge != focus.urge
        and not any(percept in focus.percepts for percept in rival.candidate.percepts)
        for rival in broadcast.rivals
    )
