"""The built-in peers. Each looks for one way in which the loop goes wrong."""

from collections import Counter
from collections.abc import Iterator

from orrin.base.clock import HOUR, MINUTE
from orrin.base.text.display import duration
from orrin.base.text.hashing import digest
from orrin.values.functions import Effort
from orrin.values.peers import View
from orrin.values.percepts import Urge
from orrin.values.regulation import Nudge, Signal
from orrin.values.workspace import Candidate, Commitment


def remark(peer: str, about: str, text: str, signal: Signal, amount: float) -> Candidate:
    """Worth keeping for the user to find, and worth a nudge, but not worth an interruption."""
    return Candidate(
        kind=f"peer.{peer}",
        text=text,
        theme=f"peer.{peer}:{about}",
        intensity=0.5,
        importance=0.4,
        urge=Urge.KEEP,
        nudges=(Nudge(signal, amount, text),),
    )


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


ENOUGH = 5


class RewardAuditor:
    name = "reward_auditor"

    def __init__(self) -> None:
        self._at_odds: bool | None = None

    def observe(self, view: View) -> Iterator[Candidate]:
        unwanted = view.ratings.count(False)
        before, self._at_odds = self._at_odds, unwanted >= max(ENOUGH, 0.7 * len(view.ratings))
        # Unknown at the first look, or each restart would repeat the remark.
        if self._at_odds and before is False:
            text = f"{unwanted} of the last {len(view.ratings)} notices you rated were not useful"
            yield remark(self.name, "notices", text, Signal.UNCERTAINTY, 0.1)


STALLED_AFTER = 30 * MINUTE


class GoalAuditor:
    name = "goal_auditor"

    def __init__(self) -> None:
        self._unchanged_for: dict[Commitment, float] = {}

    def observe(self, view: View) -> Iterator[Candidate]:
        before = self._unchanged_for
        self._unchanged_for = {
            each: before[each] + view.elapsed if each in before else 0.0
            for each in view.commitments
            if each.remaining
        }
        for commitment, stalled in self._unchanged_for.items():
            if before.get(commitment, 0.0) < STALLED_AFTER <= stalled:
                yield Candidate(
                    kind="goal.drift",
                    text=f"No progress in {duration(stalled)} on {commitment.name}",
                    theme=f"goal.drift:{digest(commitment.name, 8).hex()}",
                    intensity=0.6,
                    importance=0.6,
                    urge=Urge.INTERRUPT,
                    drift=1.0,
                )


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
