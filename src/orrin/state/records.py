"""What the replies are read from, less whatever the asker may not be told."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from orrin.base.answering import is_screened, may_tell
from orrin.base.clock import Clock
from orrin.base.text.display import count, shorten
from orrin.incidents.types import Incident
from orrin.incidents.wiring import IncidentsFeature
from orrin.senses.files.versions import Diff, Versions
from orrin.senses.logs.activity import Sign
from orrin.senses.logs.history import Excerpt, LogHistory, Total
from orrin.state.asking import Asked, matches, name_of
from orrin.state.windows import Window
from orrin.values import origins
from orrin.values.intents import Message

MOST_INCIDENTS = 100
"""The latest that a question looks through, besides those that are open."""


@dataclass(frozen=True)
class Records:
    clock: Clock
    every_log: Callable[[], Sequence[str]]
    history: LogHistory
    versions: Versions
    feature: IncidentsFeature

    def logs(self) -> list[str]:
        return [each for each in self.every_log() if may_tell(origins.of_log(each))]

    def excerpts(self, signs: Collection[Sign] = tuple(Sign)) -> list[Excerpt]:
        return [e for e in self.history.excerpts(signs) if may_tell(origins.of_log(e.log))]

    def diffs(self, since: float) -> list[Diff]:
        return [each for each in self.versions.diffs(since) if may_tell(origins.of_file(each.path))]

    def withheld(self) -> str:
        """That an incident is open is always told, since silence must mean that all is well."""
        if not is_screened():
            return ""
        if number := len(self.feature.repository.open()) - len(self.open_incidents()):
            return f"Left out, as local-only: {count(number, 'open incident')}."
        return "Logs that are local-only are left out." * (self.logs() != list(self.every_log()))

    def unwatched(self, names: Sequence[str]) -> str:
        watched = shorten(", ".join(map(name_of, self.logs()))) or "none"
        return (
            f"I watch no log called “{names[0]}”, and have no such line that names it."
            f" I watch {watched}. `orrin watch PATH` adds one."
        )

    def asked(self, message: Message) -> Asked:
        now, texts = (
            self.clock.local(message.time),
            (*message.slots.get("before", ()), message.text),
        )
        return reduce(Asked.followed_by, (Asked.read(each, now, self.logs()) for each in texts))

    def open_incidents(self) -> list[Incident]:
        """The gravest first."""
        found = self._told(self.feature.reports(self.feature.repository.open()))
        return sorted(found, key=lambda each: (each.is_quiet, -each.gravity, -each.id))

    def has_had_trouble_since(self, time: float) -> bool:
        repository = self.feature.repository
        return bool(repository.open() or repository.latest(time, 1))

    def incidents_in(self, window: Window | None) -> list[Incident]:
        """Oldest first."""
        latest = self.feature.repository.latest(window.start if window else 0, MOST_INCIDENTS)
        reports = self._told(self.feature.reports(latest))
        found = {each.id: each for each in (*reports, *self.open_incidents())}
        return [
            each
            for _, each in sorted(found.items())
            if not window or each.opened.timestamp() < window.end
        ]

    def incident_meant(self, asked: Asked) -> Incident | None:
        """Of those that fit its words, the gravest that is open, or else the latest."""
        if asked.incident is not None:
            named = self.feature.reports([self.feature.repository.get(asked.incident)])
            return next(iter(self._told(named)), None)
        found = self.incidents_in(asked.window)
        if asked.window and (at := asked.window.moment) is not None:
            return min(found, key=lambda each: abs(each.opened.timestamp() - at), default=None)
        found = [each for each in found if concerns(each, asked)] or found
        if asked.has("first(?! place)"):
            of_today = [each for each in found if each.opened.date() == asked.now.date()]
            return next(iter(of_today or found), None)
        ongoing = [each for each in found if not each.closed] or found[-1:]
        return max(ongoing, key=lambda e: (not e.is_quiet, e.gravity, e.id), default=None)

    def totals(self, asked: Asked, window: Window) -> list[Total]:
        totals = self.history.totals(window.start, window.end)
        logs = {log for log in {each.log for each in totals} if may_tell(origins.of_log(log))}
        return [each for each in totals if each.log in logs and asked.takes(each.log)]

    def _told(self, incidents: list[Incident]) -> list[Incident]:
        """A finding may quote any file, and a cause may quote a change to one."""
        if not is_screened():
            return incidents
        changed = {each.path for each in self.versions.diffs()}
        names = {name_of(path) for path in changed if not may_tell(origins.of_file(path))}

        def is_told(incident: Incident) -> bool:
            text = "\n".join([incident.title, incident.cause, incident.ended_by])
            is_named = any(name in text for name in names)
            return not is_named and all(may_tell(origin, text) for origin in incident.origins)

        return [replace(each, findings=()) for each in incidents if is_told(each)]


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


def kind_of(total: Total) -> str:
    return f"{total.status} for {total.route}" if total.route else shorten(total.example)
