"""The inner loop for an incident. It runs beside the cycle, since a probe may be slow.

For each kind of incident it learns how often a probe pays and what it costs, and goes by that.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from orrin.base.clock import Clock
from orrin.base.store import Checkpoints, Store
from orrin.core.faults import Faults
from orrin.core.loop.inner import CREDIBLE
from orrin.incidents.model import Clue, Episode
from orrin.incidents.probes import Found, IncidentProbe
from orrin.values import origins

BUDGET = 1.5
"""Seconds after which no further probe is begun, since the notice is waiting."""

PRICE = 0.5
"""Of a second, where naming the cause pays 1 and any other finding half of that."""

TRY_ALL_EVERY = 10
MOST_CLUES = 4
_RATE = 0.3
_LEAST_PAY = 0.05


@dataclass(slots=True)
class Record:
    pay: float = 1.0
    seconds: float = 0.0

    @property
    def worth(self) -> float:
        """One that costs next to nothing is always worth asking."""
        return max(self.pay, _LEAST_PAY) - PRICE * self.seconds

    def learn(self, pay: float, seconds: float) -> None:
        self.pay += _RATE * (pay - self.pay)
        self.seconds += _RATE * (seconds - self.seconds) if self.seconds else seconds


@dataclass(slots=True)
class Experience:
    """By kind of incident."""

    records: dict[str, dict[str, Record]] = field(default_factory=dict)
    investigations: dict[str, int] = field(default_factory=dict)


class Investigator:
    def __init__(
        self, probes: Mapping[str, IncidentProbe], store: Store, clock: Clock, faults: Faults
    ) -> None:
        self._probes = probes
        self._clock = clock
        self._faults = faults
        self._checkpoints = Checkpoints(store)
        self.experience = self._checkpoints.restore("probes", Experience)

    def investigate(self, episode: Episode) -> list[Clue]:
        """Each probe's best finding that is credible and not Orrin's own, the strongest first."""
        kind, began = kind_of(episode), self._clock.monotonic()
        records = self.experience.records.setdefault(kind, {})
        number = self.experience.investigations[kind] = (
            self.experience.investigations.get(kind, 0) + 1
        )
        best: dict[str, Found] = {}
        costs: dict[str, float] = {}
        for name in sorted(self._probes, key=lambda n: -records.setdefault(n, Record()).worth):
            start = self._clock.monotonic()
            if start - began < BUDGET and (records[name].worth > 0 or number % TRY_ALL_EVERY == 0):
                best |= self._ask(name, episode)
                costs[name] = self._clock.monotonic() - start
        ranked = sorted(best.items(), key=lambda each: -each[1].strength)[:MOST_CLUES]
        clues = [Clue(found.text, found.origin, found.is_cause, name) for name, found in ranked]
        cause = next((each.probe for each in clues if each.is_cause), "")
        for name, seconds in costs.items():
            records[name].learn(1.0 if name == cause else 0.5 * (name in dict(ranked)), seconds)
        self._checkpoints.save()
        return clues

    def hear_rating(self, episode: Episode, *, useful: bool) -> None:
        records = self.experience.records.get(kind_of(episode), {})
        for record in filter(None, (records.get(each.probe) for each in episode.clues)):
            record.learn(float(useful), record.seconds)
        self._checkpoints.save()

    def _ask(self, name: str, episode: Episode) -> dict[str, Found]:
        with self._faults.boundary(f"probe {name}"):
            found = (f for f in self._probes[name](episode) if origins.is_evidence(f.origin))
            best = max(found, key=lambda each: each.strength, default=None)
            return {name: best} if best and best.strength >= CREDIBLE else {}
        return {}


def kind_of(episode: Episode) -> str:
    lead = episode.lead
    return f"{lead.sign} {lead.condition.fault if lead.condition else lead.sample.status}"
