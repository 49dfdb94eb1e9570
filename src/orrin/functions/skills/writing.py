"""Deciding to write a skill. The writing itself is done beside the loop."""

from dataclasses import dataclass

from orrin.skills.leads import KIND, Leads
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Done, Outcome
from orrin.values.percepts import Urge
from orrin.values.regulation import Demand


@dataclass(frozen=True)
class WriteSkill:
    leads: Leads
    spec = Spec(
        name="write_skill", effort=Effort.HEAVY, serves=Urge.EXAMINE, relieves=Demand.UNDERSTAND
    )

    def applies(self, moment: Moment) -> bool:
        focus = moment.focus
        return focus is not None and focus.kind == KIND and not moment.host.paused

    def run(self, moment: Moment) -> Outcome:
        for percept in moment.percepts:
            self.leads.take_up(int(percept.subject), moment.decision)
        return Done("writing a skill for it")
