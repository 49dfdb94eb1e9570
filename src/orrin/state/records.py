"""What the replies are read from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from orrin.base.clock import Clock
from orrin.incidents.types import Incident
from orrin.incidents.wiring import IncidentsFeature
from orrin.senses.logs.history import LogHistory, Total
from orrin.state.asking import Asked, matches
from orrin.state.windows import Window
from orrin.values import origins
from orrin.values.intents import Message

MOST_INCIDENTS = 100
"""The latest that a question looks through, besides those that are open."""


@dataclass(frozen=True)
class Records:
    clock: Clock
    logs: Callable[[], Sequence[str]]
    history: LogHistory
    feature: IncidentsFeature

    def asked(self, message: Message) -> Asked:
        return Asked.read(message.text, self.clock.local(message.time), self.logs())

    def open_incidents(self) -> list[Incident]:
        """The gravest first."""
        found = self.feature.reports(self.feature.repository.open())
        return sorted(found, key=lambda each: (each.is_quiet, -each.gravity, -each.id))

    def incidents_in(self, window: Window | None) -> list[Incident]:
        """Oldest first."""
        latest = self.feature.repository.latest(window.start if window else 0, MOST_INCIDENTS)
        found = {each.id: each for each in (*self.feature.reports(latest), *self.open_incidents())}
        return [
            each
            for _, each in sorted(found.items())
            if not window or each.opened.timestamp() < window.end
        ]

    def incident_meant(self, asked: Asked) -> Incident | None:
        """Of those that fit its words, the gravest that is open, or else the latest."""
        if asked.incident is not None:
            return self.feature.reports([self.feature.repository.get(asked.incident)])[0]
        found = self.incidents_in(asked.window)
        if asked.window and (at := asked.window.moment) is not None:
            return min(found, key=lambda each: abs(each.opened.timestamp() - at), default=None)
        found = [each for each in found if concerns(each, asked)] or found
        ongoing = [each for each in found if not each.closed] or found[-1:]
        return max(ongoing, key=lambda e: (not e.is_quiet, e.gravity, e.id), default=None)

    def totals(self, asked: Asked, window: Window) -> list[Total]:
        return [t for t in self.history.totals(window.start, window.end) if asked.takes(t.log)]


def concerns(incident: Incident, asked: Asked) -> bool:
    places = set(map(origins.place, incident.origins))
    told = " ".join([incident.title, incident.cause])
    if asked.statuses and not any(str(status) in told for status in asked.statuses):
        return False
    if asked.has("slow") and not matches(["slow"], told):
        return False
    return not asked.logs or not places.isdisjoint(asked.logs)


def last_trouble(incident: Incident) -> float:
    return max((each.last for each in incident.evidence), default=incident.opened).timestamp()
