"""Each action as an arm of the bandit. An arm only offers or queues a run."""

from dataclasses import dataclass
from functools import cached_property

from orrin.actions.remedies import Remedies, signature_of
from orrin.actions.repository import Attempt
from orrin.actions.types import Stage
from orrin.base.text.display import shorten
from orrin.base.worker import Wake
from orrin.incidents import wording
from orrin.incidents.model import Episode
from orrin.values import origins
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Done, Outcome
from orrin.values.payloads import Row
from orrin.values.percepts import Duty, Percept, Urge

_KIND = "incident.remedy"


def arm_name(action: str) -> str:
    return f"action:{action}"


def call_for_remedy(episode: Episode, now: float) -> Percept:
    return Percept(
        kind=_KIND,
        text=f"Incident {episode.id} may have a remedy: {shorten(wording.title(episode))}",
        gist=" ".join(signature_of(episode)),
        origin=origins.ORRIN,
        theme=f"{_KIND}:{episode.id}",
        time=now,
        intensity=0.3,
        duty=Duty.PROMISE,
        urge=Urge.ANSWER,
        payload=Row(episode.id),
    )


@dataclass(frozen=True)
class Remedy:
    action: str
    remedies: Remedies
    wake: Wake

    @cached_property
    def spec(self) -> Spec:
        return Spec(
            name=arm_name(self.action),
            effort=Effort.LIGHT,
            serves=Urge.ANSWER,
            discharges=Duty.PROMISE,
            precedence=1,
        )

    def applies(self, moment: Moment) -> bool:
        incidents = self.remedies.incidents.repository
        if not (_is_a_call(moment) and (episode := incidents.find(moment.percepts[0].row))):
            return False
        return any(each.name == self.action for each in self.remedies.eligible(episode))

    def run(self, moment: Moment) -> Outcome:
        repository, call = self.remedies.repository, moment.percepts[0]
        is_auto = repository.get(self.action).is_auto
        attempt = Attempt(
            action=self.action,
            incident=call.row,
            signature=call.gist.split(),
            decision=moment.decision,
            time=moment.time,
            stage=Stage.APPROVED if is_auto else Stage.OFFERED,
            is_auto=is_auto,
        )
        repository.save(attempt)
        self.wake()
        return Done(f"{'queued' if is_auto else 'offered'} {self.action}, as run {attempt.id}")


class NoRemedy:
    """For a call that has been overtaken."""

    spec = Spec(name="no_remedy", effort=Effort.PASSIVE, serves=Urge.KEEP, discharges=Duty.PROMISE)

    def applies(self, moment: Moment) -> bool:
        return _is_a_call(moment)

    def run(self, moment: Moment) -> Outcome:
        return Done("none is called for any more")


def _is_a_call(moment: Moment) -> bool:
    return moment.focus is not None and moment.focus.kind == _KIND
