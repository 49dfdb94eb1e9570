"""Opens an incident when a log departs from its baseline, gathers its evidence, and closes it."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from orrin.base.clock import DAY, MINUTE
from orrin.incidents import causes
from orrin.incidents.baselines import ALL, TROUBLES, Baseline, subjects_of
from orrin.incidents.model import Episode, Symptom, ports_in
from orrin.incidents.repository import IncidentRepository
from orrin.senses.logs.activity import INTERVAL, Activity, Count, Sign
from orrin.senses.logs.reader import Age
from orrin.senses.logs.rotations import family_of

TOGETHER = 30.0
"""Seconds within which troubles in different logs may have one cause."""

FLAPS_WITHIN, THRICE_WITHIN = 2 * MINUTE, 20 * MINUTE
"""The same trouble, back so soon or for the third time, is the same incident."""

LAPSES_AFTER = 7 * DAY
"""With no sign either way, an incident is then closed, and no recovery is claimed."""

MOST_OPEN = 50
_FEWEST_HEALTHY = 3
_ROUTE_UNUSED_AFTER = 30 * MINUTE
_MOST_LINKED = 10


class Tracker:
    """A round is any number of `hear`, then `judge`, within one transaction."""

    def __init__(self, repository: IncidentRepository) -> None:
        self._repository = repository
        self._heard: list[tuple[Symptom, Age]] = []
        self._loose: deque[Symptom] = deque(maxlen=200)
        """Recent stops, and unusual lines that belong to no incident."""

    def hear(self, path: str, activity: Activity, age: Age) -> None:
        family = family_of(path)
        baseline = self._repository.baseline(family)
        for count in (*activity.counts.values(), *baseline.time(activity.timings)):
            if age is not Age.BACKLOG:  # such lines have no pace
                baseline.add(count)
            if count.sign is Sign.START:
                baseline.ports = sorted({*baseline.ports[-8:], *ports_in(count.line)})
            if age is not Age.HISTORY:
                self._heard += [(_symptom(path, family, count, s), age) for s in subjects_of(count)]

    def judge(self, now: float) -> list[Episode]:
        """The incidents that are open or have just closed, saved as they now stand."""
        heard, self._heard = self._heard, []
        episodes = self._repository.open()
        before = {each.id: (each.last, each.healthy, each.restarted) for each in episodes}
        for episode in episodes:
            self._hear_health(episode, [seen for seen, _ in heard], now)
        fresh = list(self._carry_on(episodes, heard, now))
        self._loose.extend(seen for seen, _ in heard if seen.sign is Sign.STOP)
        for seen in fresh:
            self._open_if_due(episodes, seen, now)
        for episode in episodes:
            if episode.closed is None:
                self._gather(episode, now)
                self._close_if_due(episode, now)
            state = (episode.last, episode.healthy, episode.restarted)
            if heard or episode.closed or before.get(episode.id) != state:
                self._repository.save(episode, lazy=episode.id in before and not episode.closed)
        return episodes

    def forget(self) -> None:
        self._loose.clear()

    def _carry_on(
        self, episodes: list[Episode], heard: Iterable[tuple[Symptom, Age]], now: float
    ) -> Iterator[Symptom]:
        """Yields the trouble that is no open incident's symptom yet."""
        for seen, age in heard:
            if seen.sign not in TROUBLES:
                continue
            is_unusual = self._baseline(seen).is_unusual(seen.sign, seen.sample.subject, now)
            episode = next((each for each in episodes if each.find(seen.key)), None)
            if episode and seen.first - episode.last <= episode.hold and is_unusual:
                self._take(episode, seen)
            elif age is Age.LIVE and (is_unusual or seen.sign is Sign.FAILED):
                self._loose.append(seen)
                yield seen

    def _open_if_due(self, episodes: list[Episode], seen: Symptom, now: float) -> None:
        span = self._departs(seen, now)
        if not span or seen not in self._loose:
            return
        alike = [each for each in self._loose if each.key == seen.key and now - each.last <= span]
        known = (each for each in episodes if each.find(seen.key))
        episode = next(chain(known, (e for e in episodes if self._belongs(seen, e, now))), None)
        if episode is None:
            if len(episodes) >= MOST_OPEN:
                return
            episode = Episode(opened=seen.first, last=min(e.first for e in (*alike, seen)))
            episode.symptoms.append(replace((*alike, seen)[0], lines=0))
            episodes.append(episode := self._resumed(episode, now))
        self._take_loose(episode, alike)

    def _resumed(self, new: Episode, now: float) -> Episode:
        earlier = self._repository.like(new, 2)
        is_third = len(earlier) == 2 and new.last - earlier[0].last <= THRICE_WITHIN
        within = THRICE_WITHIN if is_third else FLAPS_WITHIN
        if earlier and (last := earlier[-1]).closed and 0 <= new.last - last.last <= within:
            symptoms = (*new.symptoms, *self._loose_errors(now))
            if all(last.find(each.key) for each in symptoms):
                return replace(last, closed=None, has_recovered=False, told_at=None, told_as=[])
        return new

    def _gather(self, episode: Episode, now: float) -> None:
        recent = [each for each in self._loose if 0 <= now - each.last <= TOGETHER]
        troubles = [each for each in recent if each.sign is not Sign.STOP]
        self._take_loose(episode, [each for each in troubles if self._belongs(each, episode, now)])
        if failing := episode.routes(Sign.FAILED):
            active = self._baseline(episode.lead).active_routes(now)
            episode.is_outage |= len(failing) > active / 2
        if episode.told_at is None:
            episode.earlier = [each.id for each in self._repository.like(episode, _MOST_LINKED)]
        if episode.told_at is None or now - episode.opened <= TOGETHER or not episode.cause:
            stops = [each for each in recent if each.sign is Sign.STOP]
            episode.cause = causes.likely_cause(episode, stops, self._ports) or episode.cause

    def _take_loose(self, episode: Episode, taken: list[Symptom]) -> None:
        for seen in taken:
            self._loose.remove(seen)
            self._take(episode, seen)

    def _take(self, episode: Episode, seen: Symptom) -> None:
        episode.take(seen)
        self._baseline(seen).set_aside(seen.sign, seen.sample.subject, seen.first)

    def _departs(self, seen: Symptom, now: float) -> float:
        is_borne_out = bool(self._loose_errors(now))
        baseline, subject = self._baseline(seen), seen.sample.subject
        return baseline.departs(seen.sign, subject, now, is_borne_out=is_borne_out)

    def _loose_errors(self, now: float) -> list[Symptom]:
        return [each for each in self._loose if each.is_error and now - each.last <= INTERVAL]

    def _belongs(self, seen: Symptom, episode: Episode, now: float) -> bool:
        """Requests that fail or crawl may be a symptom of anything. Two errors need a link."""
        lead = episode.lead
        is_active = now - episode.last <= (episode.hold if lead.is_error else TOGETHER)
        if not is_active or Sign.REFUSED in (seen.sign, lead.sign):
            return False
        if not seen.is_error:
            is_unusual = self._baseline(seen).is_unusual(seen.sign, seen.sample.subject, now)
            return is_unusual and seen.last >= episode.opened - INTERVAL
        is_linked = any(
            causes.is_about(seen, each.family, self._ports)
            or causes.is_about(each, seen.family, self._ports)
            for each in episode.symptoms
        )
        is_linked |= not set(episode.routes(Sign.FAILED)).isdisjoint(seen.text.split())
        if seen.last < episode.opened - INTERVAL and seen.sign is not Sign.CRASH:
            return is_linked
        is_near = episode.told_at is None or now - episode.opened <= TOGETHER
        is_in_its_logs = any(each.family == seen.family for each in episode.symptoms)
        if lead.is_error:
            is_lasting = bool(self._departs(seen, now))
            return is_linked or (is_in_its_logs and is_lasting)
        return is_linked or is_near or is_in_its_logs

    def _hear_health(self, episode: Episode, heard: Iterable[Symptom], now: float) -> None:
        """Silence is no sign of health, nor is a route that never failed."""
        families = {each.family for each in episode.symptoms}
        folders = set(map(os.path.dirname, families))
        routes = episode.routes(Sign.FAILED) if now - episode.last < _ROUTE_UNUSED_AFTER else []
        for seen in heard:
            subject, is_own = seen.sample.subject, seen.family in families
            if routes:
                counts = is_own and seen.sign is Sign.SERVED and subject in routes
            elif seen.sign is Sign.SERVED:
                counts = subject == ALL and os.path.dirname(seen.family) in folders
            else:
                counts = is_own and seen.sign in (Sign.ROUTINE, Sign.START)
            if counts and seen.sign is Sign.START:
                episode.restarted = episode.restarted or now
            if counts:
                episode.healthy = min(episode.healthy + seen.lines, _FEWEST_HEALTHY)
                episode.last_healthy = now

    def _close_if_due(self, episode: Episode, now: float) -> None:
        has_held = episode.healthy and episode.last_healthy - episode.last >= episode.hold
        has_restarted = episode.restarted and now - episode.restarted >= episode.hold
        if (has_held and episode.healthy >= _FEWEST_HEALTHY) or has_restarted:
            episode.closed, episode.has_recovered = episode.last, True
        elif now - episode.last >= LAPSES_AFTER:
            episode.closed = now

    def _baseline(self, symptom: Symptom) -> Baseline:
        return self._repository.baseline(symptom.family)

    def _ports(self, family: str) -> list[str]:
        return self._repository.baseline(family).ports


def _symptom(path: str, family: str, count: Count, subject: str) -> Symptom:
    sample = count if subject == count.subject else replace(count, subject=subject)
    return Symptom(
        log=path, family=family, sample=sample, first=count.time, last=count.time, lines=count.lines
    )
