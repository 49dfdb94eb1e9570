"""Finding out more before deciding whether to tell."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orrin.values.functions import Effort, Moment, Spec
from orrin.values.host import Probe
from orrin.values.outcomes import Done, Outcome
from orrin.values.percepts import REPORTABLE, Job, Percept, Urge
from orrin.values.regulation import Demand


@dataclass(frozen=True)
class Investigate:
    """Looks for the process behind an unusual load. The event returns with the answer added."""

    probe: Probe
    submit: Callable[[Job], None]
    spec = Spec(
        name="investigate", effort=Effort.HEAVY, serves=Urge.EXAMINE, relieves=Demand.UNDERSTAND
    )

    def applies(self, moment: Moment) -> bool:
        return [p.kind for p in moment.percepts] == ["host.unusual"] and not moment.host.paused

    def run(self, moment: Moment) -> Outcome:
        (event,) = moment.percepts

        def look() -> Percept:
            text = f"{event.text}: {self.probe.busiest(event.entities[0])}"
            explained = replace(event, kind="host.explained", text=text, intensity=REPORTABLE)
            return replace(explained, surprise=0.0, urge=Urge.KEEP)

        self.submit(look)
        return Done("looking for the process behind it")
