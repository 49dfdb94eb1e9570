"""Doing nothing, by choice or for want of anything that works."""

from dataclasses import dataclass

from orrin.core.effects.notices import Notices
from orrin.core.effects.replies import Replies, StoredReply
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Done, Outcome
from orrin.values.percepts import IMPORTANT, Urge
from orrin.values.regulation import Demand

MOST_FAILURES = 3


class Rest:
    spec = Spec(name="rest", effort=Effort.PASSIVE, serves=Urge.EASE_OFF, relieves=Demand.REST)

    def applies(self, moment: Moment) -> bool:
        return moment.importance < IMPORTANT

    def run(self, moment: Moment) -> Outcome:
        return Done("nothing to do")


@dataclass(frozen=True)
class GiveUp:
    """Ends a matter openly, so that one bad percept cannot hold the loop."""

    notices: Notices
    replies: Replies
    spec = Spec(name="give_up", effort=Effort.PASSIVE, serves=Urge.EASE_OFF)

    def applies(self, moment: Moment) -> bool:
        return any(percept.failures >= MOST_FAILURES for percept in moment.percepts)

    def run(self, moment: Moment) -> Outcome:
        if moment.message:
            text = (
                "Something went wrong and I could not deal with that. `orrin status` has the fault."
            )
            self.replies.add(moment.percepts[0].id, StoredReply(text, moment.decision), moment.time)
        elif moment.focus:
            self.notices.add(moment.focus.text, moment.decision, held=moment.importance < IMPORTANT)
        return Done("gave up, as nothing else worked")
