"""Opens an incident when something departs from what is usual, gathers evidence, and closes it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from orrin.base.clock import DAY, MINUTE
from orrin.incidents.baselines import ALL, TROUBLES, Baseline
from orrin.incidents.membership import SPREADS_FOR, Membership
from orrin.incidents.model import TOGETHER, Condition, Episode, Key, Symptom, ports_in
from orrin.incidents.repository import IncidentRepository
from orrin.senses.logs.activity import INTERVAL, Activity, Count, Sign
from orrin.senses.logs.reader import Age
from orrin.senses.logs.rotations import family_of
from orrin.values import origins
from orrin.values.services import Service

FLAPS_WITHIN, THRICE_WITHIN = 2 * MINUTE, 20 * MINUTE
"""The same trouble, back so soon or for the third time, is the same incident."""

LAPSES_AFTER = 7 * DAY
"""With no sign either way, an incident is then closed, and no recovery is claimed."""

MOST_OPEN = 50
"""Of those that logs open."""

_FEWEST_HEALTHY = 3
_ROUTE_UNUSED_AFTER = 30 * MINUTE
_MOST_LINKED = 10


class Tracker:
    """A round is any number of `hear`, then `judge`, within one transaction."""

    def __init__(self, repository: IncidentRepository, is_muted: Callable[[Service], bool]) -> None:
        self._repository = repository
        self._heard: list[tuple[Symptom, Age]] = []
        self._quoted: dict[tuple[str, str], Count] = {}
        self._loose: deque[Symptom] = deque(maxlen=200)
        """Recent stops, and unusual lines and values that belong to no incident."""
        self.undecided: list[Symptom] = []
        """Those of them of which the next moments will tell."""
        self._is_lasting = lru_cache(maxsize=500)(self._departs)
        """Asked for every loose symptom and incident. It is cleared when a baseline changes."""
        self.membership = Membership(
            repository.baseline, self._loose, self._is_lasting, repository.baselines, is_muted
        )

    def hear(self, path: str, activity: Activity, age: Age) -> None:
        self._is_lasting.cache_clear()
        family = family_of(path)
        baseline = self._repository.baseline(family)
        for count in (*activity.counts.values(), *baseline.time(activity.timings)):
            if age is not Age.BACKLOG:  # such lines have no pace
                baseline.add(count)
            if count.sign is Sign.START:
                baseline.ports = sorted({*baseline.ports[-8:], *ports_in(count.line)})
            if age is not Age.HISTORY:
                self._heard.append((Symptom.in_log(path, count), age))
        self._quoted |= {(path, count.line): count for count, _ in activity.quoted}

    def judge(self, now: float) -> list[Episode]:
        """The incidents that are open or have just closed, saved as they now stand."""
        heard, self._heard = self._heard, []
        episodes = self._repository.open()
        known = {each.id for each in episodes}
        for episode in episodes:
            self._hear_health(episode, [seen for seen, _ in heard], now)
        fresh = [*self.undecided, *self._carry_on(episodes, heard, now)]
        self.undecided = []
        for seen in fresh:
            self._open_if_due(episodes, seen, now)
        for episode in reversed(episodes):  # a new one has the first claim on what came with it
            self._gather(episode, now)
            self._close_if_due(episode, now)
            self._repository.save(episode, lazy=episode.id in known and not episode.closed)
        self._quoted = {}
        return episodes

    def fail(self, condition: Condition, since: float, now: float) -> Episode:
        """Returns its incident, saved."""
        seen, episodes = Symptom.of(condition, since, now), self._repository.open()
        episode = next((each for each in episodes if each.find(seen.key)), None)
        episode = episode or next(
            (e for e in episodes if self.membership.belongs(seen, e, now)), None
        )
        episode = episode or self._begin(seen, since, now)
        episode.take(seen)
        self._repository.save(episode)
        return episode

    def mend(self, key: str, now: float, *, is_withdrawn: bool = False) -> Episode | None:
        """The condition passes again. Of one that is merely withdrawn, no recovery is claimed."""
        for episode in self._repository.open():
            if symptom := episode.find((key, Sign.DOWN, "")):
                if symptom.is_failing:
                    symptom.is_failing, symptom.last, episode.last = False, now, now
                if is_withdrawn and len(episode.troubles) == 1:
                    episode.closed = now
                elif is_withdrawn:
                    episode.symptoms.remove(symptom)
                self._repository.save(episode)
                return episode
        return None

    def note(self, origin: str, name: str, text: str, now: float) -> Episode | None:
        """Take an unusual value as evidence. Returns the incident that accounts for it, if any."""
        sample = Count(sign=Sign.UNUSUAL, subject=name, time=now, line=text)
        seen = Symptom(log=origin, family=origin, sample=sample, first=now, last=now, lines=1)
        for episode in self._repository.open():
            is_felt = origins.kind(origin) == "check" and episode.lead.sign in (
                Sign.FAILED,
                Sign.SLOW,
            )
            is_own = any(each.origin == origin for each in episode.troubles)
            if episode.is_active(now) and (is_own or is_felt):
                episode.take(seen)
                self._repository.save(episode)
                return episode
        self._loose.append(seen)
        return None

    def has_served(self, episode: Episode, since: float) -> bool:
        """Whether any of its failing routes has worked since then."""
        failing = (each for each in episode.troubles if each.sign is Sign.FAILED)
        return any(
            self._baseline(each).last_served(each.sample.subject) > since + SPREADS_FOR
            for each in failing
        )

    def stops(self, now: float) -> list[Symptom]:
        return [each for each in self._recent(now) if each.sign is Sign.STOP]

    def forget(self) -> None:
        self._loose.clear()
        self._is_lasting.cache_clear()
        self.undecided = []

    def _carry_on(
        self, episodes: list[Episode], heard: Iterable[tuple[Symptom, Age]], now: float
    ) -> Iterator[Symptom]:
        """Yields the trouble that is no open incident's symptom yet."""
        for seen, age in heard:
            if seen.sign in (Sign.STOP, Sign.BLOCKED):
                self._loose.append(seen)
            if seen.sign not in TROUBLES:
                continue
            is_unusual = self._baseline(seen).is_unusual(seen.sign, seen.sample.subject, now)
            episode = next((each for each in episodes if each.find(seen.key)), None)
            if episode and episode.is_carried_on_by(seen) and is_unusual:
                self._take(episode, [seen])
            elif age is Age.LIVE and (is_unusual or seen.sign in (Sign.FAILED, Sign.REFUSED)):
                self._loose.append(seen)
                yield seen

    def _open_if_due(self, episodes: list[Episode], seen: Symptom, now: float) -> None:
        if not any(each is seen for each in self._loose) or not (
            alike := self._departing(seen, now)
        ):
            return
        episode = next((each for each in episodes if each.find(seen.key)), None)
        verdicts = [(each, self.membership.belongs(seen, each, now)) for each in episodes]
        episode = episode or next((each for each, belongs in verdicts if belongs), None)
        if episode is None:
            if any(belongs is None for _, belongs in verdicts):
                self.undecided.append(seen)
                return
            if len(episodes) >= MOST_OPEN:
                return
            alike = _without_strays(alike)
            episodes.append(episode := self._begin(alike[0], alike[0].first, now))
        self._take(episode, alike)

    def _departing(self, seen: Symptom, now: float) -> list[Symptom]:
        """The loose symptoms that, with this one, are far more than is usual."""
        baseline, own = self._baseline(seen), seen.sample.subject
        errors = self._loose_errors(now) if seen.sample.status else []
        is_borne_out = bool(errors) and seen.sign is Sign.FAILED
        is_borne_out |= seen.sample.status == 403 and any(own in e.routes for e in errors)
        for subject in (own, ALL) if own.startswith("/") else (own,):
            if span := baseline.departs(
                seen.sign,
                subject,
                now,
                is_borne_out=is_borne_out and (subject == own or seen.sign is Sign.FAILED),
            ):
                return [
                    each
                    for each in self._loose
                    if each.key[:2] == seen.key[:2] and subject in (ALL, each.sample.subject)
                    if now - each.last <= span
                ]
        return []

    def _departs(self, key: Key, now: float) -> bool:
        family, sign, subject = key
        return bool(self._repository.baseline(family).departs(sign, subject, now))

    def _begin(self, first: Symptom, since: float, now: float) -> Episode:
        """A new incident, unless this is the last one flapping."""
        new = Episode(opened=since, last=since, symptoms=[replace(first, lines=0)])
        earlier = self._repository.like(new, 2)
        is_third = len(earlier) == 2 and since - earlier[0].last <= THRICE_WITHIN
        within = THRICE_WITHIN if is_third else FLAPS_WITHIN
        if earlier and (last := earlier[-1]).has_recovered and 0 <= since - last.last <= within:
            same = (
                last.signature >= replace(new, symptoms=[first, *self._loose_errors(now)]).signature
            )
            if same and last.was_momentary:  # its end was never told
                return replace(last, closed=None, has_recovered=False)
            if same:
                return replace(
                    last, closed=None, has_recovered=False, told_at=None, told_as=[], probed=0
                )
        return new

    def _gather(self, episode: Episode, now: float) -> None:
        for seen in self._recent(now):
            if seen.sign is Sign.UNUSUAL:
                belongs: bool | None = abs(seen.last - episode.opened) <= TOGETHER
            else:
                belongs = seen.sign is not Sign.STOP and self.membership.belongs(seen, episode, now)
            if belongs:
                self._take(episode, [seen])
            elif belongs is None:
                self.undecided.append(seen)
        for each in episode.symptoms:
            if count := self._quoted.get((each.log, each.sample.line)):
                each.sample.after = count.after
        if failing := episode.routes(Sign.FAILED):
            active = self._baseline(episode.lead).active_routes(now)
            episode.is_outage |= len(failing) > max(active, 2) / 2
        if episode.told_at is None:
            episode.earlier = [each.id for each in self._repository.like(episode, _MOST_LINKED)]

    def _take(self, episode: Episode, taken: list[Symptom]) -> None:
        self._is_lasting.cache_clear()
        for seen in taken:
            if seen in self._loose:
                self._loose.remove(seen)
            episode.take(seen)
            if not seen.is_context:
                self._baseline(seen).set_aside(seen.sign, seen.sample.subject, seen.first)

    def _recent(self, now: float) -> list[Symptom]:
        return [each for each in self._loose if 0 <= now - each.last <= TOGETHER]

    def _loose_errors(self, now: float) -> list[Symptom]:
        return [each for each in self._loose if each.is_error and now - each.last <= INTERVAL]

    def _hear_health(self, episode: Episode, heard: Iterable[Symptom], now: float) -> None:
        """Silence is no sign of health, nor is a route that never failed."""
        families = {each.family for each in episode.troubles}
        folders = set(map(os.path.dirname, families))
        failed = episode.routes(Sign.FAILED) or episode.routes(Sign.REFUSED) * bool(episode.errors)
        routes = failed if now - episode.last < _ROUTE_UNUSED_AFTER else []
        for seen in heard:
            subject, is_own = seen.sample.subject, seen.family in families
            if routes:
                counts = is_own and seen.sign is Sign.SERVED and subject in routes
            elif seen.sign is Sign.SERVED:
                counts = os.path.dirname(seen.family) in folders
            else:
                counts = is_own and seen.sign in (Sign.ROUTINE, Sign.START)
            if counts and seen.sign is Sign.START:
                episode.restarted = episode.restarted or now
            if counts:
                episode.healthy = min(episode.healthy + seen.lines, _FEWEST_HEALTHY)
                episode.last_healthy = now

    def _close_if_due(self, episode: Episode, now: float) -> None:
        if episode.failing:
            return
        has_held = episode.last_healthy - episode.last >= episode.hold
        well_since = episode.last if episode.conditions else episode.restarted
        has_stayed_up = well_since is not None and now - well_since >= episode.hold
        if (has_held and episode.healthy >= _FEWEST_HEALTHY) or has_stayed_up:
            episode.closed, episode.has_recovered = episode.last, True
        elif now - episode.last >= LAPSES_AFTER:
            episode.closed = now

    def _baseline(self, symptom: Symptom) -> Baseline:
        return self._repository.baseline(symptom.family)


def _without_strays(alike: list[Symptom]) -> list[Symptom]:
    """A password that was mistyped a while before a flood is not its beginning."""
    pace = (alike[-1].last - alike[0].first) / sum(each.lines for each in alike)
    for index, (each, following) in enumerate(pairwise(alike)):
        is_apart = following.first - each.last > max(2 * pace, 2.0)
        if not (each.sign is Sign.REFUSED and each.lines == 1 and is_apart):
            return alike[index:]
    return alike[-1:]
