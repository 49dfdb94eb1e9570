"""What the loop hears of incidents: an opening, a turn for the worse, and a recovery.

It stands between the logs and the inbox, so that an incident's many new errors bring one notice.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orrin.base.clock import DAY, MINUTE
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.context import Core
from orrin.incidents import wording
from orrin.incidents.baselines import LONG, SHORT
from orrin.incidents.model import Episode
from orrin.incidents.mutes import Mutes
from orrin.incidents.repository import IncidentRepository
from orrin.incidents.tracker import TOGETHER, Tracker
from orrin.senses.logs.activity import Activity
from orrin.senses.logs.reader import Age
from orrin.senses.logs.rotations import family_of
from orrin.values import origins
from orrin.values.payloads import IncidentRef
from orrin.values.percepts import AS_GRAVE, IMPORTANT, REPORTABLE, Duty, Percept

DELAY, LONGEST_DELAY = 3.0, 9.0
"""Seconds that a new error waits beside a busy web server, in case it is an outage's first sign.
The longest is for when requests have begun to fail."""

TOLD_AGAIN_AFTER = 30 * MINUTE
"""Of silence in an incident that nothing has shown to be over."""

MOST_A_DAY = 6
"""Incidents of one error that interrupt. Further ones are held, unless requests fail."""


class Announcer(Worker):
    def __init__(self, core: Core, repository: IncidentRepository, mutes: Mutes) -> None:
        self._core = core
        self._repository = repository
        self._mutes = mutes
        self._tracker = Tracker(repository)
        self._passed_on: dict[str, float] = {}
        """The themes of the latest new errors that went to the loop by themselves, and when."""
        self._last_trouble: dict[int, float] = {}
        self._changed: dict[str, bool] = {}

    def step(self) -> float:
        core, now = self._core, self._core.clock.time()
        with core.store.transaction():
            for percept in self.screen((), now):
                core.inbox.post(percept)
            dues = [due for _, due, _ in self._repository.delayed()]
            episodes = self._repository.open()
        dues += [e.restarted + e.hold if e.restarted else now + DAY for e in episodes]
        return min((min(max(due - now, 1.0), DAY) for due in dues), default=UNTIL_WOKEN)

    def close(self) -> None:
        repository = self._repository
        repository.save_baselines(repository.baselines(), self._core.clock.time(), at_once=True)

    def forget(self) -> None:
        self._tracker.forget()

    def hear(self, path: str, activity: Activity, age: Age) -> None:
        self._tracker.hear(path, activity, age)
        self._changed[family_of(path)] = age is Age.HISTORY

    def screen(self, percepts: Sequence[Percept], now: float) -> list[Percept]:
        """The percepts to post in place of the logs' own."""
        repository = self._repository
        for family, is_history in self._changed.items():
            repository.save_baselines([family], now, at_once=is_history)
        has_heard, self._changed = bool(self._changed), {}
        delayed, episodes = repository.delayed(), self._tracker.judge(now)
        left = [*(percept for _, _, percept in delayed), *percepts]
        posted: list[Percept] = []
        for episode in episodes:
            own = [each for each in left if _is_part_of(each, episode)]
            left = [each for each in left if each not in own]
            posted += self._news_of(episode, own, now)
            if not episode.lead.is_error and now - episode.last <= TOGETHER:
                surges = [each for each in left if each.kind == "log.burst"]
                left = [each for each in left if each not in surges]
                posted += [replace(each, intensity=REPORTABLE, surprise=0.0) for each in surges]
        posted += self._released(delayed, left, now)
        posted += self._undelayed([each for each in percepts if each in left], now)
        self._passed_on = {k: v for k, v in self._passed_on.items() if abs(now - v) <= LONG}
        self._passed_on |= {p.theme: now for p in posted if p.intensity >= IMPORTANT}
        if has_heard and any(each.restarted for each in episodes):
            self._core.waker("incidents")()
        return posted

    def _undelayed(self, percepts: Sequence[Percept], now: float) -> Iterator[Percept]:
        baselines = self._repository.baselines().values()
        for percept in percepts:
            is_error = percept.kind in ("log.error", "log.burst") and percept.intensity >= IMPORTANT
            if is_error and any(each.is_busy(now) for each in baselines):
                self._repository.delay(percept, now + DELAY)
                self._core.waker("incidents")()
            else:
                yield percept

    def _released(
        self, delayed: Sequence[tuple[int, float, Percept]], left: Sequence[Percept], now: float
    ) -> Iterator[Percept]:
        """They go together, to be bound into one notice. An incident has taken those not `left`."""
        baselines = self._repository.baselines().values()
        is_failing = bool(delayed) and any(each.is_failing(now) for each in baselines)
        extra = (LONGEST_DELAY - DELAY) * is_failing
        is_due = any(not 0 < due + extra - now <= LONGEST_DELAY for _, due, _ in delayed)
        for row, _, percept in delayed:
            if is_due or percept not in left:
                self._repository.release(row)
            if is_due and percept in left:
                shared = ("failed requests",) * is_failing
                yield replace(percept, entities=(*shared, *percept.entities))

    def _news_of(self, episode: Episode, own: list[Percept], now: float) -> Iterator[Percept]:
        """`own` are the logs' percepts of its symptoms, for which it may stand."""
        self._link_notices(episode)
        was_quiet_for = episode.last - self._last_trouble.get(episode.id, episode.last)
        self._last_trouble[episode.id] = episode.last
        if episode.closed is not None:
            del self._last_trouble[episode.id]
            is_news = episode.has_recovered and not episode.was_momentary
            if is_news and self._core.notices.has_told_of(episode.id):
                text = wording.recovery(episode, self._core.clock)
                over = _following(self._percept(episode, text, now), episode)
                yield replace(over, kind="incident.over", duty=Duty.ALERT, surprise=0.0)
        elif episode.told_at is None:
            yield from self._opening(episode, own, now)
        elif text := self._update(episode, was_quiet_for, now):
            yield _following(self._told(episode, text, now), episode)
        elif own and not self._core.notices.has_told_of(episode.id) and now > episode.told_at:
            yield from own  # an incident that was held back hides nothing else

    def _opening(self, episode: Episode, own: list[Percept], now: float) -> Iterator[Percept]:
        earlier = self._repository.like(episode, MOST_A_DAY)
        opening = self._told(episode, wording.opening(episode, earlier, self._core.clock), now)
        lead = episode.lead
        span = LONG if lead.is_error else SHORT
        themes = [
            f"{kind}{s.sample.theme}" for s in episode.symptoms for kind in ("", "log.burst:")
        ]
        told = [t for t in themes if now - self._passed_on.get(t, -LONG) <= span]
        news = [each for each in own if each.intensity >= IMPORTANT]
        if told and (lead.is_error or not self._is_unwanted(replace(opening, theme=told[0]))):
            episode.told_as = told
            self._repository.save(episode)
            yield from (each for each in news if lead.is_error and each.kind == "log.error")
        elif lead.is_error and news:
            yield from (replace(each, payload=opening.payload) for each in own)
        elif self._is_unwanted(opening):
            yield from (opening, *own)
        elif lead.is_error and sum(now - each.opened < DAY for each in earlier) >= MOST_A_DAY:
            yield replace(opening, intensity=REPORTABLE, surprise=0.0)
        else:
            yield opening

    def _update(self, episode: Episode, was_quiet_for: float, now: float) -> str:
        assert episode.told_at is not None
        title, cause = wording.title(episode), f"\nLikely cause: {episode.cause}"
        title += cause if episode.cause else ""
        if episode.is_acknowledged or now - episode.last > TOGETHER:
            return ""
        if episode.was_muted and not self._mutes.covers(self._percept(episode, title, now)):
            return f"Still going on: {title}"
        if was_quiet_for >= TOLD_AGAIN_AFTER:
            return f"Again: {title}"
        if episode.gravity <= episode.told_gravity + AS_GRAVE:
            return ""
        if now - episode.told_at > TOGETHER:
            return f"Worse: {title}"
        episode.told_gravity = episode.gravity  # an outage takes some seconds to show its extent
        self._repository.save(episode)
        return ""

    def _told(self, episode: Episode, text: str, now: float) -> Percept:
        percept = self._percept(episode, text, now)
        episode.told_at, episode.told_gravity = now, episode.gravity
        episode.was_muted = self._mutes.covers(percept)
        self._repository.save(episode)
        return percept

    def _percept(self, episode: Episode, text: str, now: float) -> Percept:
        """It passes for the log's own error, so that ratings of either carry to the other."""
        lead = episode.lead
        routes = " ".join(episode.routes(lead.sign)[:1] * (not episode.is_outage))
        return Percept(
            kind="log.error" if lead.is_error else f"incident.{lead.sign}",
            text=text,
            quote=wording.quotation(lead),
            gist=lead.sample.gist if lead.is_error else f"{routes} {origins.label(':' + lead.log)}",
            origin=origins.of_log(lead.log),
            theme=lead.sample.theme if lead.is_error else f"incident:{episode.id}",
            time=now,
            intensity=episode.gravity,
            surprise=episode.gravity,
            entities=(f"incident:{episode.id}",),
            payload=IncidentRef(episode.id),
        )

    def _is_unwanted(self, percept: Percept) -> bool:
        precedent = self._core.precedents.of(percept)
        return precedent is not None and precedent.useful is False

    def _link_notices(self, episode: Episode) -> None:
        """The loop may not have got to them when the incident opened."""
        for theme in episode.told_as:
            if decision := self._core.precedents.last_decision(theme):
                self._core.notices.link(decision, episode.id, since=episode.opened - SHORT)


def _following(percept: Percept, episode: Episode) -> Percept:
    return replace(percept, payload=IncidentRef(episode.id, is_follow_up=True))


def _is_part_of(percept: Percept, episode: Episode) -> bool:
    if percept.kind == "log.silence":  # of its healthy lines
        logs = (origins.of_log(each.log) for each in episode.symptoms)
        return not episode.lead.is_error and percept.origin in logs
    if percept.kind not in ("log.error", "log.burst"):
        return False
    themes = [each.sample.theme for each in episode.symptoms]
    if episode.lead.is_error and percept.kind == "log.error":  # another variant is another matter
        return percept.theme in themes
    return any(theme.startswith(percept.subject) for theme in themes)
