"""The competition for the global workspace (Baars, 1988): one winner a cycle."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from orrin.base.clock import HOUR, MINUTE
from orrin.base.settings import Settings
from orrin.core.attention.binding import WelcomeOf, bind
from orrin.core.attention.sequels import Sequels
from orrin.core.decay import Traces
from orrin.values import origins
from orrin.values.percepts import IMPORTANT, REPORTABLE, Duty, Percept, Urge
from orrin.values.regulation import Nudge, Signal
from orrin.values.workspace import Bid, Broadcast, Candidate, Welcome

THRESHOLD = 0.12
"""The salience needed to win at all."""

HYSTERESIS = 0.05
HABITUATION = 0.7
HABITUATION_HALF_LIFE = HOUR
PRIMING = 0.05
PRIMING_HALF_LIFE = MINUTE

PATIENCE = 0.01
"""Salience gained for each second of waiting, by a percept that matters."""

_OBLIGATION = 3.0
_MOST_RIVALS = 5


@dataclass(slots=True)
class WorkspaceState:
    incumbent: str = ""
    source: str = ""
    """The last winner's theme, and its origin."""
    repeats: Traces = field(default_factory=Traces)
    primed: Traces = field(default_factory=Traces)
    topics: Traces = field(default_factory=Traces)
    references: Traces = field(default_factory=Traces)


class Workspace:
    def __init__(
        self,
        state: WorkspaceState,
        settings: Settings,
        welcome_of: WelcomeOf = lambda _: Welcome.UNKNOWN,
    ) -> None:
        self._state = state
        self._settings = settings
        self._welcome_of = welcome_of
        self._sequels = Sequels(state.topics, state.references, welcome_of)

    def compete(
        self, percepts: Sequence[Percept], proposals: Sequence[Candidate], now: float
    ) -> Broadcast:
        if not percepts and not proposals:
            self._state.incumbent = self._state.source = ""
            return Broadcast()
        fragments = [self._sequels.in_context(_candidate(each), now) for each in percepts]
        # A message wins whatever else waits, so its reply need not wait for the binding of that.
        binds = self._settings.binding and not any(each.duty is Duty.REPLY for each in percepts)
        situations = bind(fragments, self._welcome) if binds else []
        bids = [Bid(c, self._salience(c, now)) for c in (*situations, *fragments, *proposals)]
        # The sort is stable, so obligations are met in the order they arrived.
        ranked = sorted((b for b in bids if b.salience >= THRESHOLD), key=lambda b: -b.salience)
        weak = (bid.candidate.percepts for bid in bids if bid.salience < THRESHOLD)
        faded = tuple(parts[0] for parts in weak if len(parts) == 1)
        if not ranked:
            self._state.incumbent = self._state.source = ""
            return Broadcast(faded=faded)
        winner, *rivals = ranked
        self._state.incumbent, self._state.source = winner.candidate.theme, winner.candidate.origin
        self._state.repeats.add(winner.candidate.theme, 1, now, HABITUATION_HALF_LIFE)
        return Broadcast(winner, tuple(rivals[:_MOST_RIVALS]), faded)

    def write_back(self, winner: Candidate, now: float) -> tuple[Nudge, ...]:
        """Prime what the winner is about, and pass on its nudges to the signals."""
        for key in (winner.theme, *winner.entities):
            self._state.primed.clear(key)
            self._state.primed.add(key, PRIMING, now, PRIMING_HALF_LIFE)
        self._sequels.note(winner, now)
        return winner.nudges

    def start_afresh(self) -> None:
        """Once the user has had their say, what comes next on a topic is a new matter."""
        self._state.topics.levels.clear()

    def _welcome(self, fragment: Candidate) -> Welcome:
        return Welcome.MUTED if fragment.is_sequel else self._welcome_of(fragment)

    def _salience(self, candidate: Candidate, now: float) -> float:
        if candidate.duty:
            return _OBLIGATION
        state = self._state
        repeats = state.repeats.level(candidate.theme, now, HABITUATION_HALF_LIFE)
        bias = max(
            state.primed.level(key, now, PRIMING_HALF_LIFE)
            for key in (candidate.theme, *candidate.entities)
        )
        if self._settings.hysteresis:
            is_near = candidate.origin == state.source != origins.ORRIN
            bias += HYSTERESIS * ((candidate.theme == state.incumbent) + is_near)
        salience = candidate.intensity / (1 + HABITUATION * repeats**2) + bias
        if candidate.importance < REPORTABLE:
            return salience
        waited = now - min((percept.time for percept in candidate.percepts), default=now)
        return max(salience, THRESHOLD) + min(max(waited, 0) * PATIENCE, 1.0)


def _candidate(percept: Percept) -> Candidate:
    if percept.duty is Duty.REPLY:
        urge = Urge.ANSWER
    else:
        urge = Urge.INTERRUPT if percept.intensity >= IMPORTANT else Urge.KEEP
    unsettling = (Nudge(Signal.UNCERTAINTY, 0.1 * percept.surprise, percept.text),)
    return Candidate(
        kind=percept.kind,
        text=percept.text,
        theme=percept.theme,
        intensity=percept.intensity,
        urge=percept.urge or urge,
        origin=percept.origin,
        percepts=(percept,),
        importance=percept.intensity,
        duty=percept.duty,
        nudges=unsettling if percept.surprise else (),
    )
