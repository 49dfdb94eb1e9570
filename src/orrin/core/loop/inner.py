"""The inner loop: propose explanations, gather evidence, criticise, revise."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from orrin.core.faults import Faults
from orrin.values import origins
from orrin.values.decisions import Conclusion, Finding
from orrin.values.functions import Moment
from orrin.values.percepts import REPORTABLE, Urge

DEEPEST = 6
CREDIBLE = 0.3
_WORTH_A_STEP = 0.1
_PROBING = 0.2
_RATE = 0.1


@dataclass(frozen=True, slots=True)
class Evidence:
    claim: str
    origin: str
    strength: float
    favours: Urge | None = None


@dataclass(frozen=True, slots=True)
class Hypothesis:
    question: str
    plausibility: float
    gather: Callable[[], Iterable[Evidence]]


Explainer = Callable[[Moment], Iterable[Hypothesis]]


@dataclass(frozen=True, slots=True)
class OfMessages:
    """An explainer that is asked about messages, where the rest are asked about events."""

    explain: Explainer

    def __call__(self, moment: Moment) -> Iterable[Hypothesis]:
        return self.explain(moment)


@dataclass(slots=True)
class Depths:
    """For each kind of focus, how often each step has added to the conclusion."""

    yields: dict[str, list[float]] = field(default_factory=dict)

    def choose(self, kind: str, random: Random) -> int:
        """As deep as has been worth it, and now and then all the way, in case that has changed."""
        if kind not in self.yields or random.random() < _PROBING:
            return DEEPEST
        worth = [step for step, rate in enumerate(self.yields[kind], 1) if rate >= _WORTH_A_STEP]
        return max(worth, default=1)

    def learn(self, kind: str, fruitful: Sequence[bool]) -> None:
        rates = self.yields.setdefault(kind, [0.5] * DEEPEST)
        for step, found in enumerate(fruitful):
            rates[step] += _RATE * (found - rates[step])


class InnerLoop:
    def __init__(
        self, depths: Depths, explainers: Sequence[Explainer], faults: Faults, random: Random
    ) -> None:
        self._depths = depths
        self._explainers = explainers
        self._faults = faults
        self._random = random

    def deliberate(self, moment: Moment) -> Moment:
        conclusion = Conclusion()
        if moment.importance >= REPORTABLE and (moment.message or not moment.subject.is_sequel):
            with self._faults.boundary("inner loop"):
                conclusion = self._conclude(moment)
        return replace(moment, conclusion=conclusion)

    def _conclude(self, moment: Moment) -> Conclusion:
        kind = moment.subject.kind
        asked = (e for e in self._explainers if isinstance(e, OfMessages) == bool(moment.message))
        proposed = [each for explain in asked for each in explain(moment)]
        if moment.message and not proposed:
            return Conclusion()
        proposed.sort(key=lambda hypothesis: -hypothesis.plausibility)
        depth = self._depths.choose(kind, self._random)
        findings: list[Finding] = []
        fruitful = [False] * depth
        for step, hypothesis in enumerate(proposed[:depth]):
            if finding := _criticise(hypothesis):
                findings = _revise(findings, finding)
                fruitful[step] = True
        self._depths.learn(kind, fruitful)
        return Conclusion(tuple(findings), tuple(each.question for each in proposed[:depth]))


def _criticise(hypothesis: Hypothesis) -> Finding | None:
    """It stands on its best evidence, not counting anything that Orrin said itself."""
    admissible = (each for each in hypothesis.gather() if origins.is_evidence(each.origin))
    best = max(admissible, key=lambda evidence: evidence.strength, default=None)
    if best is None or (belief := hypothesis.plausibility * best.strength) < CREDIBLE:
        return None
    return Finding(best.claim, round(belief, 3), best.favours)


def _revise(findings: Sequence[Finding], new: Finding) -> list[Finding]:
    """Findings that pull different ways weaken each other."""

    def opposed(one: Finding, other: Finding) -> bool:
        return bool(one.favours and other.favours and one.favours != other.favours)

    def weakened(finding: Finding, others: Sequence[Finding]) -> Finding:
        against = max((other.belief for other in others if opposed(finding, other)), default=0.0)
        return replace(finding, belief=round(finding.belief * (1 - against / 4), 3))

    revised = [*(weakened(old, [new]) for old in findings), weakened(new, findings)]
    return sorted(revised, key=lambda finding: -finding.belief)
