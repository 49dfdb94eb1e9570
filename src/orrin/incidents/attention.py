"""An open incident comes back into the workspace now and then, and may be probed again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from orrin.base.clock import Clock
from orrin.base.text.display import duration, shorten
from orrin.base.worker import Wake
from orrin.incidents import wording
from orrin.incidents.repository import IncidentRepository
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Done, Outcome
from orrin.values.payloads import IncidentRef
from orrin.values.peers import View
from orrin.values.percepts import Urge
from orrin.values.workspace import Candidate

_KIND = "incident.open"


@dataclass(frozen=True)
class OpenIncidents:
    """A peer. It proposes each incident whenever that has doubled in age."""

    repository: IncidentRepository
    clock: Clock
    name = "Incidents"

    def observe(self, view: View) -> Iterator[Candidate]:
        now = self.clock.time()
        for episode in self.repository.open():
            age = int(now - episode.opened)
            has_doubled = age.bit_length() > int(max(age - view.elapsed, 0)).bit_length()
            if has_doubled and age > view.elapsed and episode.is_active(now):
                yield Candidate(
                    kind=_KIND,
                    text=f"Still open after {duration(age)}: {shorten(wording.title(episode))}",
                    theme=f"{_KIND}:{episode.id}",
                    intensity=0.3,
                    urge=Urge.EXAMINE,
                    payload=IncidentRef(episode.id),
                )


@dataclass(frozen=True)
class ProbeAgain:
    repository: IncidentRepository
    wake: Wake
    spec = Spec(name="probe_again", effort=Effort.PASSIVE, serves=Urge.EXAMINE)

    def applies(self, moment: Moment) -> bool:
        return moment.focus is not None and moment.focus.kind == _KIND

    def run(self, moment: Moment) -> Outcome:
        for episode in self.repository.open():
            if moment.subject.payload == IncidentRef(episode.id) and not episode.cause:
                self.repository.save(replace(episode, probed=0), lazy=True)
                self.wake()
                return Done("looking for its cause again")
        return Done("its cause has been looked into")
