"""Whether a symptom belongs to an open incident.

What was seen to be healthy after the incident began is another matter, unless something links them.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from orrin.incidents.baselines import ALL, Baseline
from orrin.incidents.model import TOGETHER, Condition, Episode, Key, Symptom, ports_in
from orrin.senses.logs.activity import INTERVAL, Sign
from orrin.values import origins
from orrin.values.services import Service, are_apart, service_of

SPREADS_FOR = 4.0
"""Seconds after an incident begins in which things still work that it is about to reach."""

PAIRS_WITHIN = 2.0
"""Seconds by which a failed request and its error may be read apart."""

_COMMON_NAMES = frozenset({"app", "error", "access", "server", "main", "out", "err", "log"})


@dataclass(frozen=True)
class Membership:
    baseline: Callable[[str], Baseline]
    loose: Sequence[Symptom]
    """Recent symptoms that belong to no incident."""
    is_lasting: Callable[[Key, float], bool]
    """Whether there are far more such lines than is usual."""
    baselines: Callable[[], Mapping[str, Baseline]]
    is_muted: Callable[[Service], bool]
    """Whether the user has found a failure of the service not useful."""

    def belongs(self, seen: Symptom, episode: Episode, now: float) -> bool | None:
        """None if the next moments will tell."""
        lead = episode.lead
        is_more = seen.key[:2] == lead.key[:2] and not self._was_spared(
            seen.family, seen.sample.subject, episode
        )
        if not episode.is_active(now, episode.hold if lead.is_error or is_more else TOGETHER):
            return False
        if any(self.are_linked(seen, each) for each in episode.troubles):
            return True
        if self._is_of_another_service(seen, episode):
            return False
        if seen.is_error and (hit := _hit_routes(episode)) and not seen.routes.isdisjoint(hit):
            return True
        if Sign.REFUSED in (seen.sign, lead.sign) or not _may_spread(episode):
            return seen.key[:2] == lead.key[:2] and 0 <= seen.first - episode.opened <= SPREADS_FOR
        if seen.condition:
            return self._condition_belongs(seen.condition, episode)
        if seen.sign is Sign.BLOCKED:
            return any(s.sign is Sign.SLOW or s.sample.status == 504 for s in episode.symptoms)
        if seen.is_error:
            return self._error_belongs(seen, episode, lead, now)
        return not seen.is_context and self._request_belongs(seen, episode, now)

    def are_linked(self, one: Symptom, other: Symptom) -> bool:
        return self.is_about(one, other) or self.is_about(other, one)

    def is_about(self, error: Symptom, other: Symptom) -> bool:
        """Whether it names the other's program, or a port that the program listens on."""
        condition = other.condition
        if condition and error.family in condition.logs:
            return not error.is_context
        if error.family == other.family or not (error.is_error or error.condition):
            return False
        if condition:
            names, ports = condition.words, {str(condition.port)}
        else:
            name = re.split(r"[\W\d_]", os.path.basename(other.family).lower())[0]
            names = (name,) * (len(name) > 2 and name not in _COMMON_NAMES)
            ports = set(self.baseline(other.family).ports)
        if own := error.condition:
            return not other.condition and (str(own.port) in ports or bool({*own.words} & {*names}))
        text = error.text.lower()
        return any(name in text for name in names) or not ports.isdisjoint(ports_in(text))

    def _is_of_another_service(self, seen: Symptom, episode: Episode) -> bool:
        """Sites that fail alike and at once are one outage, unless that could hide one of them."""
        if seen.condition or episode.conditions:
            return False
        own, theirs = _service(seen.family), {_service(each.family) for each in episode.troubles}
        if not all(are_apart(own, each) for each in theirs):
            return False
        logs = (each for family, each in self.baselines().items() if _service(family) == own)
        if not (served := max((each.last_served(ALL) for each in logs), default=0.0)):
            return seen.is_error  # slow queries and lock waits may be of what they depend on
        statuses = {each.sample.status for each in episode.troubles if each.sign is Sign.FAILED}
        fails_alike = seen.sign is Sign.FAILED and seen.sample.status in statuses
        is_at_once = served <= episode.opened + SPREADS_FOR
        return not (fails_alike and is_at_once) or any(map(self.is_muted, (own, *theirs)))

    def _condition_belongs(self, condition: Condition, episode: Episode) -> bool:
        if not condition.is_service:
            return False
        statuses = {str(s.sample.status) for s in episode.symptoms if s.sign is Sign.FAILED}
        is_down = any(each.is_service for each in episode.conditions)
        is_felt = bool(statuses) or (not condition.host and not episode.conditions)
        was_spared = condition.last_passed > episode.opened + SPREADS_FOR
        return condition.fault in statuses or ((is_down or is_felt) and not was_spared)

    def _request_belongs(self, seen: Symptom, episode: Episode, now: float) -> bool | None:
        """Requests that fail or crawl may be a symptom of anything."""
        baseline = self.baseline(seen.family)
        is_unusual = baseline.is_unusual(seen.sign, seen.sample.subject, now)
        if not is_unusual or seen.last < episode.opened - INTERVAL:
            return False
        if not self._was_spared(seen.family, seen.sample.subject, episode):
            return True
        if episode.lead.condition:
            if any(seen.sample.subject in each.routes for each in episode.errors):
                return True
            return now - episode.opened <= TOGETHER and not episode.lead.condition.host
        if episode.routes(Sign.FAILED) and episode.errors:
            recent = (e for e in self.loose if e.is_error and abs(e.last - seen.last) <= INTERVAL)
            if any(self._is_foreign(each, episode) for each in recent):
                return False
            return None if now - seen.last < PAIRS_WITHIN else True
        return True

    def _error_belongs(
        self, seen: Symptom, episode: Episode, lead: Symptom, now: float
    ) -> bool | None:
        if seen.last < episode.opened - INTERVAL and seen.sign is not Sign.CRASH:
            return False
        is_in_its_logs = any(each.family == seen.family for each in episode.troubles)
        if lead.is_error:
            return is_in_its_logs and self.is_lasting(seen.key, now)
        if not (is_in_its_logs or now - episode.opened <= TOGETHER or episode.told_at is None):
            return False
        if seen.first <= episode.opened + SPREADS_FOR or not self._is_foreign(seen, episode):
            return True
        elsewhere = (each for each in self.loose if each.sign is Sign.FAILED)
        if any(self._was_spared(each.family, each.sample.subject, episode) for each in elsewhere):
            return False
        return None if now - seen.last < PAIRS_WITHIN else True

    def _is_foreign(self, error: Symptom, episode: Episode) -> bool:
        """Whether the incident has errors of its own, and this is unlike them all."""
        return bool(episode.errors) and not any(
            self.are_linked(error, each)
            or each.key == error.key
            or each.thrown == error.thrown != ""
            for each in episode.errors
        )

    def _was_spared(self, family: str, route: str, episode: Episode) -> bool:
        is_hit = route in episode.routes(Sign.FAILED)
        return (
            not is_hit and self.baseline(family).last_served(route) > episode.opened + SPREADS_FOR
        )


def _service(family: str) -> Service:
    return service_of(origins.of_log(family))


def _may_spread(episode: Episode) -> bool:
    """A late backup or a full disk takes in nothing by its timing alone."""
    return any(each.condition is None or each.condition.is_service for each in episode.troubles)


def _hit_routes(episode: Episode) -> set[str]:
    requests = (each.sample for each in episode.symptoms if each.sample.subject.startswith("/"))
    return {each.subject for each in requests if each.sign in (Sign.FAILED, Sign.REFUSED)}
