"""Hand-set leanings. Together they are bounded, so that learned value can always outvote them."""

from orrin.values.decisions import Conclusion
from orrin.values.functions import Effort, Spec
from orrin.values.percepts import Duty, Urge
from orrin.values.regulation import Levels, Signal
from orrin.values.workspace import Broadcast

BOUND = 0.4
DAMPING = 0.3
CONFIDENCE = 0.5
"""What a function gains by being sure that it can meet a message. One rating outweighs it."""
FOR, AGAINST = 0.25, 0.15
"""How far a finding that is fully believed raises what it favours, and lowers the rest."""


def workspace(spec: Spec, broadcast: Broadcast) -> float:
    """Toward what the winner calls for, or toward rest when nothing has won."""
    urge = broadcast.focus.urge if broadcast.focus else Urge.EASE_OFF
    replies = urge is Urge.ANSWER and spec.discharges is Duty.REPLY
    return 0.2 + 0.15 * min(broadcast.salience, 1) if spec.serves is urge or replies else 0.0


def signals(spec: Spec, levels: Levels) -> float:
    strain, surprise = levels.signals[Signal.STRAIN], levels.signals[Signal.SURPRISE]
    return 0.1 * surprise * (spec.serves is Urge.EXAMINE) - 0.1 * strain * (
        spec.effort is Effort.HEAVY
    )


def demands(spec: Spec, levels: Levels) -> float:
    return 0.1 * levels.demands[spec.relieves] if spec.relieves else 0.0


def deliberation(spec: Spec, conclusion: Conclusion | None) -> float:
    """Toward what the most believed finding with a view favours, and away from the rest."""
    findings = conclusion.findings if conclusion else ()
    best = next((finding for finding in findings if finding.favours), None)
    if best is None:
        return 0.0
    return best.belief * (FOR if spec.serves is best.favours else -AGAINST)


def damping(spec: Spec, conclusion: Conclusion | None) -> float:
    return -DAMPING if conclusion is None and spec.effort is Effort.HEAVY else 0.0


def bounded(terms: dict[str, float]) -> dict[str, float]:
    total = abs(sum(terms.values()))
    return terms if total <= BOUND else {k: v * BOUND / total for k, v in terms.items()}
