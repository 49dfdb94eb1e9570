"""Which actions may be tried for an incident, and what the user is told of them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.actions.repository import Action, ActionRepository, Attempt
from orrin.actions.types import Stage, Verdict
from orrin.base.clock import HOUR, Clock
from orrin.base.text.display import count, shorten
from orrin.base.text.hashing import word_for
from orrin.base.text.words import overlap
from orrin.incidents.model import TOGETHER, Episode, Symptom
from orrin.incidents.wiring import IncidentsFeature
from orrin.values import origins

MOST_AN_HOUR = 3
"""Runs of one action that nobody asked for."""

_ALIKE_FROM = 0.6
_GOOD = (Verdict.ENDED, Verdict.HELPED)


@dataclass(frozen=True)
class Remedies:
    repository: ActionRepository
    incidents: IncidentsFeature
    clock: Clock

    def declared_for(self, episode: Episode) -> list[Action]:
        """For what is wrong at this moment."""
        if episode.closed is not None or not episode.is_active(self.clock.time()):
            return []
        actions = self.repository.approved()
        troubles = [each for each in episode.troubles if not self._has_passed(each)]
        return [each for each in actions if any(_is_for(each, s) for s in troubles)]

    def is_waiting(self, episode: Episode) -> bool:
        """Whether it is for Orrin to take the next step. A mute or an acknowledgement says not."""
        past = self.repository.for_incident(episode.id)
        if episode.told_at is None or episode.is_acknowledged:
            return False
        if any(each.is_under_way or each.stage is Stage.WITHHELD for each in past):
            return False
        return not self.incidents.announcer.is_muted(episode, self.clock.time())

    def eligible(self, episode: Episode) -> list[Action]:
        """Untried automatic ones come first, then those to be asked about, then repeats."""
        if not (declared := self.declared_for(episode)) or not self.is_waiting(episode):
            return []
        past = self.repository.for_incident(episode.id)
        ranks = {each: rank for each in declared if (rank := self._rank(each, past)) is not None}
        return [each for each, rank in ranks.items() if rank == min(ranks.values())]

    def last_line(self, incident: int) -> str:
        """For a notice of the incident. What it says counts as told."""
        if not (past := self.repository.for_incident(incident)):
            return ""
        if self.incidents.repository.get(incident).closed is not None:
            ran = [each for each in past if each.has_started][-1:]
            is_its_doing = ran and ran[0].verdict in (*_GOOD, Verdict.AWAITED)
            return self._record(ran[0], is_counted=True) if is_its_doing else ""
        if (last := past[-1]).is_told or not (line := self._news(last, past)):
            return ""
        last.is_told = True
        self.repository.save(last)
        return line

    def _has_passed(self, symptom: Symptom) -> bool:
        """One service of an incident may be well again while another keeps it open."""
        if symptom.condition or self.clock.time() - symptom.last <= TOGETHER:
            return False
        baseline = self.incidents.repository.baseline(symptom.family)
        return baseline.last_well(symptom.sign, symptom.sample.subject) > symptom.last

    def _rank(self, action: Action, past: Sequence[Attempt]) -> int | None:
        own = [each for each in past if each.action == action.name]
        in_vain = sum(each.verdict is Verdict.FAILED for each in own)
        if any(each.stage in (Stage.DECLINED, Stage.INTERRUPTED) for each in own):
            return None
        if not action.is_auto:
            return None if in_vain or any(each.stage is Stage.LAPSED for each in own) else 1
        if in_vain >= MOST_AN_HOUR or self._runs_lately(action.name) >= MOST_AN_HOUR:
            return None
        return 1 + in_vain if in_vain else 0

    def _runs_lately(self, action: str) -> int:
        since, runs = self.clock.time() - HOUR, self.repository.latest(action)
        return sum(each.is_auto and each.has_started and each.time > since for each in runs)

    def _news(self, last: Attempt, past: Sequence[Attempt]) -> str:
        name, record = last.action, self._record(last, is_counted=False)
        record = f" {record}." * bool(record)
        if last.stage is Stage.OFFERED:
            return f"Shall I run {name}?{record} `orrin actions approve {name}` says yes."
        if last.stage is not Stage.WITHHELD:
            return f"I am running {name}.{record}" if last.is_under_way and last.is_auto else ""
        ran = [each for each in past if each.has_started]
        if ran and ran[-1].stage is Stage.INTERRUPTED:
            why = f"Orrin stopped while {ran[-1].action} ran, and repeats no run"
        elif ran and ran[-1].verdict is Verdict.FAILED:
            names = " and ".join(dict.fromkeys(each.action for each in ran))
            why = f"{names} did not help in {count(len(ran), 'run')}{_ending(ran[-1])}"
        else:
            why = f"{name} has run {MOST_AN_HOUR} times within the hour, and is not helping"
        return f"I have stopped trying: {why}. `orrin actions run {name}` runs it once more."

    def _record(self, attempt: Attempt, *, is_counted: bool) -> str:
        """Such as "restart-web ended this 3 times out of 3"."""
        alike = [
            each
            for each in self.repository.latest(attempt.action)
            if each.verdict not in (Verdict.NONE, Verdict.AWAITED) and each.id != attempt.id
            if overlap({*each.signature}, {*attempt.signature}) >= _ALIKE_FROM
        ]
        if not (tried := len(alike) + is_counted):
            return ""
        ended = tried - sum(each.verdict is Verdict.FAILED for each in alike)
        relapses = sum(each.verdict is Verdict.RELAPSED for each in alike)
        but = f", but it soon came back {count(relapses, 'time')}" * bool(relapses)
        return f"{attempt.action} ended this {count(ended, 'time')} out of {tried}{but}"


def signature_of(episode: Episode) -> list[str]:
    """As words, since the learner goes by those. No folder is named, so that a run repeats."""
    causes = [f"cause {each.probe}" for each in episode.clues if each.is_cause][:1]
    return sorted(map(word_for, [*episode.signature_by(os.path.basename), *causes]))


def _is_for(action: Action, symptom: Symptom) -> bool:
    if condition := symptom.condition:
        is_mendable = symptom.is_failing and condition.fault != "expiring"
        return is_mendable and condition.origin == action.origin
    log = origins.of_log(symptom.family)
    return log == action.origin or (action.origin.endswith("/") and log.startswith(action.origin))


def _ending(attempt: Attempt) -> str:
    if attempt.status == 0:
        return ""
    said = attempt.output.strip().rpartition("\n")[2]
    how = "did not finish" if attempt.status is None else f"ended with status {attempt.status}"
    return f"; the last {how}" + f" ({shorten(said, 160)})" * bool(said)
