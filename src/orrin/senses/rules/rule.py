"""One conjecture that an effect follows a cause, and its test against chance.

The test is Wald's sequential probability ratio test, so it may be looked at after every trial.
"""

from dataclasses import dataclass
from math import expm1, log, log1p

from orrin.base.clock import DAY, MINUTE, decay

WINDOW = 5 * MINUTE

FEWEST_HITS = 4
_DEPENDABLE = 0.8
"""The share of hits that the test sets against chance."""

_LEAST_SHARE = 0.6
_LEAST_CHANCE = 0.01
_HOPELESS = -3.0
_RATE = 0.2
_DROPPED_BELOW = 0.3
_TIME_TO_ACT = 25.0
_ROUTINE_FROM = 20


@dataclass(slots=True)
class Rule:
    """The coincidence that suggested it is no trial of it."""

    effect: str
    trials: int = 0
    hits: int = 0
    voids: int = 0
    """Times that the effect was under way before the cause came, which test nothing."""
    evidence: float = 0.0
    reliability: float = _DEPENDABLE
    """The share of its latest predictions that came true."""
    lead: float = 0.0
    """A geometric mean, so that one long wait does not promise time to act."""
    holds: bool = False
    warnings: float = 0.0
    """A count that halves each day."""
    last_warning: float = 0.0

    def score(self, lead: float | None, chance: float) -> None:
        """`lead` is None for a miss. `chance` is how often any window holds the effect."""
        # Two things that are only busy at the same hours meet as often in either order.
        chance = max(chance, self.voids / (self.trials + self.voids + 1), _LEAST_CHANCE)
        self.trials += 1
        self.reliability += _RATE * ((lead is not None) - self.reliability)
        if chance >= _LEAST_SHARE:
            self.evidence -= 1
        elif lead is None:
            self.evidence += log((1 - _DEPENDABLE) / (1 - chance))
        else:
            self.evidence += log(_DEPENDABLE / chance)
        if lead is not None:
            self.hits += 1
            usual = log1p(self.lead)
            self.lead = expm1(usual + (log1p(lead) - usual) / min(self.hits, 10))

    def note_warning(self, time: float) -> None:
        self.warnings = 1 + self.warnings * decay(time - self.last_warning, DAY)
        self.last_warning = time

    def is_worth_interrupting(self) -> bool:
        """Not if it leaves no time to act, or foretells what happens all day long."""
        return self.lead >= _TIME_TO_ACT and self.warnings <= _ROUTINE_FROM

    def is_worth_a_warning(self) -> bool:
        """A rule that often fails can still explain, after the event."""
        return self.hits >= _DEPENDABLE * self.trials and self.reliability >= _LEAST_SHARE

    def is_proven(self, conjectures: int) -> bool:
        """The more conjectures have been made, the more it takes."""
        often = self.hits >= max(FEWEST_HITS, _LEAST_SHARE * self.trials)
        lately = self.reliability >= _LEAST_SHARE
        return often and lately and self.evidence >= log(200 * (conjectures + 10))

    def is_refuted(self) -> bool:
        return self.reliability < _DROPPED_BELOW or self.evidence < _HOPELESS
