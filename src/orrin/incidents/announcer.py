"""What the loop hears of incidents: an opening, a turn for the worse, and a recovery.

It stands between the senses and the inbox, so that an incident's many signs bring one notice.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from orrin.base.clock import DAY, MINUTE
from orrin.base.text.display import shorten
from orrin.core.context import Core
from orrin.core.selection.ratings import Event
from orrin.incidents import wording
from orrin.incidents.baselines import LONG, SHORT
from orrin.incidents.delays import Delays
from orrin.incidents.model import TOGETHER, Condition, Episode, Symptom, routes_in
from orrin.incidents.mutes import Mutes
from orrin.incidents.probes import OF_DISK, OF_MEMORY
from orrin.incidents.repository import IncidentRepository
from orrin.incidents.tracker import Tracker
from orrin.senses.logs.activity import Activity, Sign
from orrin.senses.logs.reader import Age
from orrin.senses.logs.rotations import family_of
from orrin.senses.rules.model import AS_FORETOLD
from orrin.values import origins
from orrin.values.payloads import Departures, IncidentRef
from orrin.values.percepts import IMPORTANT, REPORTABLE, Duty, Percept

TOLD_AGAIN_AFTER = 30 * MINUTE
"""Of silence in an incident that nothing has shown to be over."""

MOST_A_DAY = 6
"""Incidents of one error that interrupt. Further ones are held, unless requests fail."""

SHOWS_ITS_EXTENT_IN = 2 * MINUTE
"""After its notice, for requests that have not been seen to work since it began."""

_MOST_RECALLED = 50
_FLOOR_GRAVITY = 0.7
"""Low, so that requests failing for want of the same thing are told as worse."""


class Announcer:
    """Every call is within a transaction."""

    def __init__(
        self, core: Core, repository: IncidentRepository, tracker: Tracker, mutes: Mutes
    ) -> None:
        self._core = core
        self._repository = repository
        self._tracker = tracker
        self._mutes = mutes
        self._delays = Delays(repository, core.precedents)
        self._wake = core.waker("incidents")
        self.listeners: list[Callable[[Episode], None]] = []
        """Each is told of an incident as its opening, or any later news of it, goes to the loop."""
        self.has_seen_a_start = False
        self._passed_on: list[tuple[Percept, float]] = []
        """The latest new errors that went to the loop by themselves, and when."""
        self._last_trouble: dict[int, float] = {}
        self._changed: dict[str, bool] = {}

    def hear(self, path: str, activity: Activity, age: Age) -> None:
        self._tracker.hear(path, activity, age)
        self._changed[family_of(path)] = age is Age.HISTORY
        if self._core.probe and any(c.sign is Sign.START for c in activity.counts.values()):
            self.has_seen_a_start = True
            self._wake()

    def tell_listeners(self, episode: Episode) -> None:
        for listener in self.listeners:
            with self._core.faults.boundary("incident listener"), self._core.store.transaction():
                listener(episode)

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
            if not _awaits_probes(episode, now):
                posted += self._news_of(episode, own, now)
            else:
                for percept in own:  # until the probes are back
                    self._delays.add(percept, now)
            if not episode.lead.is_error and now - episode.last <= TOGETHER:
                surges = [each for each in left if each.kind == "log.burst"]
                left = [each for each in left if each not in surges]
                posted += [replace(each, intensity=REPORTABLE, surprise=0.0) for each in surges]
        is_tense, fresh = bool(self._tracker.undecided), [p for p in percepts if p in left]
        posted += self._delays.release(delayed, left, now)
        posted += self._delays.admit(fresh, now, is_tense=is_tense)
        self._passed_on = [each for each in self._passed_on[-200:] if abs(now - each[1]) <= DAY]
        self._passed_on += [(p, now) for p in posted if p.intensity >= IMPORTANT and not p.payload]
        is_due = any(each.restarted or wants_probing(each, now) for each in episodes)
        if (has_heard or percepts) and (is_due or is_tense or repository.delayed()):
            self._wake()
        return posted

    def amend(self, percept: Percept) -> Percept:
        """Takes the host's and the series' percepts as evidence.

        What an incident's own line foretells is no early warning: the incident tells of it.
        Nor is it news that a warning came true, if such a line has brought an incident before.
        """
        now, name = percept.time, percept.gist
        if percept.kind == "host.floor" and name != "battery":
            episode = self._tracker.fail(_floor(percept), now, now)
            if episode.told_at is None and len(episode.troubles) == 1:
                self._told(episode, percept.text, now)
            return replace(percept, payload=IncidentRef(episode.id))
        if percept.kind == "host.recovered" and (over := self._tracker.mend(f"host {name}", now)):
            self._wake()
            if len(over.troubles) > 1:  # its own recovery is still to be told
                return replace(percept, intensity=REPORTABLE / 2, duty=None)
            self._repository.save(replace(over, closed=now, has_recovered=True))
            return _following(percept, over)
        if self._is_left_to_an_incident(percept):
            return replace(percept, intensity=min(percept.intensity, REPORTABLE / 2))
        if isinstance(percept.payload, Departures) or percept.kind == "host.unusual":
            own = self._tracker.note(percept.origin, name, percept.text, self._core.clock.time())
            if own and self._core.notices.has_told_of(own.id):
                return replace(percept, intensity=min(percept.intensity, REPORTABLE), surprise=0.0)
        return percept

    def forget(self) -> None:
        self._passed_on = []

    def _is_left_to_an_incident(self, percept: Percept) -> bool:
        """A line's theme begins with its pattern."""
        if percept.kind == "rule.foretold":
            patterns, episodes = percept.entities, self._repository.open()
        elif AS_FORETOLD in percept.entities:
            latest = self._repository.latest(0.0, _MOST_RECALLED)
            patterns, episodes = (percept.theme,), [e for e in latest if not e.lead.is_error]
        else:
            return False
        troubles = (each for episode in episodes for each in episode.troubles)
        return any(each.sample.theme.startswith(patterns) for each in troubles)

    def _news_of(self, episode: Episode, own: list[Percept], now: float) -> list[Percept]:
        """`own` are the logs' percepts of its symptoms, for which it may stand."""
        self._link_notices(episode)
        self._note_what_was_told(episode)
        was_quiet_for = episode.last - self._last_trouble.get(episode.id, episode.last)
        self._last_trouble[episode.id] = now if episode.failing else episode.last
        if episode.closed is not None:
            del self._last_trouble[episode.id]
            news = list(self._recovery(episode, now))
        elif episode.told_at is None:
            news = list(self._opening(episode, own, now))
        elif self._was_held_as_less(episode, now):
            episode.told_as = []
            news = [self._told(episode, wording.opening(episode, (), self._core.clock), now)]
        elif text := self._update(episode, was_quiet_for, now):
            news = [_following(self._told(episode, text, now), episode)]
        else:  # an incident that was held back hides nothing else
            is_held = (
                own and now > episode.told_at and not self._core.notices.has_told_of(episode.id)
            )
            return own if is_held else []
        self.tell_listeners(episode)
        return news

    def _recovery(self, episode: Episode, now: float) -> Iterator[Percept]:
        is_news = episode.has_recovered and not episode.was_momentary
        if is_news and self._core.notices.has_told_of(episode.id):
            text = wording.recovery(episode, self._core.clock)
            over = _following(self._percept(episode, text, now), episode)
            yield replace(
                over,
                kind="incident.over",
                theme=f"over:{episode.id}",
                duty=Duty.ALERT,
                surprise=0.0,
            )

    def _opening(self, episode: Episode, own: list[Percept], now: float) -> Iterator[Percept]:
        earlier = self._repository.like(episode, MOST_A_DAY)
        opening = self._told(episode, wording.opening(episode, earlier, self._core.clock), now)
        lead = episode.lead
        told = [p.theme for p, time in self._passed_on if self._was_its_start(p, time, episode)]
        news = [each for each in own if each.intensity >= IMPORTANT]
        if episode.is_watched:
            yield opening
        elif told and (lead.is_error or not self.is_unwanted(replace(opening, theme=told[0]))):
            episode.told_as = told
            self._repository.save(episode)
            yield from (each for each in news if lead.is_error and each.kind == "log.error")
        elif lead.is_error and news:
            explained = "\n".join([news[0].text, *wording.explanation(episode)])
            for each in own:
                text = explained if each is news[0] else each.text
                yield replace(each, text=text, payload=opening.payload)
        elif self.is_unwanted(opening):
            yield from (opening, *own)
        elif lead.is_error and sum(now - each.opened < DAY for each in earlier) >= MOST_A_DAY:
            yield replace(opening, intensity=REPORTABLE, surprise=0.0)
        else:
            yield opening

    def _was_its_start(self, percept: Percept, told_at: float, episode: Episode) -> bool:
        """A route that is seldom asked for may fail for minutes before that is an incident."""
        lead, earlier = episode.lead, episode.opened - told_at
        if earlier > LONG or not _stands_for(percept, episode):
            return False
        is_unbroken = lead.sign is Sign.FAILED and not self._tracker.has_served(episode, told_at)
        return earlier <= SHORT or lead.is_error or is_unbroken

    def _was_held_as_less(self, episode: Episode, now: float) -> bool:
        """Whether all that the user was spared was something milder, or one of its errors."""
        if not (episode.is_worse or (episode.told_as and not episode.lead.is_error)):
            return False
        if episode.was_muted or episode.is_acknowledged or wants_probing(episode, now):
            return False
        notices = self._core.notices
        is_held = bool(notices.of_incident(episode.id)) and not notices.has_told_of(episode.id)
        return is_held and episode.is_active(now)

    def _update(self, episode: Episode, was_quiet_for: float, now: float) -> str:
        assert episode.told_at is not None
        if episode.is_acknowledged or not episode.is_active(now):
            return ""
        title = "\n".join([wording.title(episode), *wording.explanation(episode)[:1]])
        if episode.was_muted:
            return f"Still going on: {title}" * (not self.is_muted(episode, now))
        is_untold = not (episode.was_watched or self._core.notices.has_told_of(episode.id))
        if episode.is_watched and is_untold and now > episode.told_at + 1:
            return title
        if now >= episode.partly_mended_at:
            return wording.partial_recovery(episode)
        if was_quiet_for >= TOLD_AGAIN_AFTER and not episode.conditions:
            return f"Again: {title}"
        if not episode.is_worse or wants_probing(episode, now):
            return ""
        if not self._is_showing_its_extent(episode, now - episode.told_at):
            return wording.worsening(episode)
        if self._core.notices.has_told_of(episode.id):
            episode.told_gravity = episode.gravity
            self._repository.save(episode)
        return ""

    def _is_showing_its_extent(self, episode: Episode, since_told: float) -> bool:
        if since_told <= TOGETHER:
            return True
        is_young = since_told <= SHOWS_ITS_EXTENT_IN and not episode.conditions
        is_failing = is_young and episode.lead.sign is Sign.FAILED
        return is_failing and not self._tracker.has_served(episode, episode.opened)

    def is_muted(self, episode: Episode, now: float) -> bool:
        text = wording.opening(episode, (), self._core.clock)
        return bool(self._mutes.covering(self._percept(episode, text, now)))

    def _told(self, episode: Episode, text: str, now: float) -> Percept:
        """The user asked to be told of a check, so learning has no say in that."""
        percept = self._percept(episode, text, now)
        episode.told_at, episode.told_gravity = now, episode.gravity
        episode.was_muted = bool(self._mutes.covering(percept))
        episode.was_watched = episode.is_watched
        episode.told_failing = [each.key for each in episode.failing]
        self._repository.save(episode)
        is_owed = episode.is_watched and not episode.was_muted
        return replace(percept, duty=Duty.ALERT) if is_owed else percept

    def _percept(self, episode: Episode, text: str, now: float) -> Percept:
        """It passes for the log's own error, so that ratings of either carry to the other."""
        lead = episode.lead
        routes = " ".join(episode.routes(lead.sign)[:1] * (not episode.is_outage))
        return Percept(
            kind="log.error" if lead.is_error else f"incident.{lead.sign}",
            text=text,
            quote=wording.quotation(lead),
            gist=lead.sample.gist if lead.is_error else f"{routes} {origins.label(lead.origin)}",
            origin=lead.origin,
            theme=lead.sample.theme if lead.is_error else f"incident:{episode.id}",
            time=now,
            intensity=episode.gravity,
            surprise=episode.gravity,
            entities=(f"incident:{episode.id}",),
            payload=IncidentRef(episode.id),
        )

    def is_unwanted(self, percept: Percept) -> bool:
        precedents = self._core.precedents
        if (precedent := precedents.of(percept)) and precedent.useful is not None:
            return not precedent.useful
        return (precedents.ratings.interest_in(Event.of(percept)) or 0.0) < 0

    def _link_notices(self, episode: Episode) -> None:
        """The loop may not have got to them when the incident opened."""
        for theme in episode.told_as:
            if decision := self._core.precedents.last_decision(theme):
                self._core.notices.link(decision, episode.id, since=episode.opened - LONG)

    def _note_what_was_told(self, episode: Episode) -> None:
        """To rate the notice that stood for failing requests is to rate those, whatever it said.

        It counts for a whole outage only once the recovery has told the user how far that went.
        """
        precedents, notices = self._core.precedents, self._core.notices
        if episode.lead.sign is not Sign.FAILED or episode.told_at is None:
            return
        failure = self._percept(episode, "", episode.told_at)
        noted = precedents.last_decision(failure.theme)
        if not episode.has_recovered:
            if noted:
                return
            failure = replace(failure, intensity=episode.lead.gravity)
        if first := notices.first_told_of(episode.id):
            precedents.restate(noted or notices.get(first).decision, failure)


def wants_probing(episode: Episode, now: float) -> bool:
    """At first, and when it shows more of itself while young, worsening or unexplained."""
    is_young = now - (episode.told_at or now) <= TOGETHER
    is_worse = episode.is_worse and not episode.is_acknowledged
    has_grown = (is_young or is_worse or not episode.cause) and len(
        episode.symptoms
    ) > episode.probed
    return episode.closed is None and (not episode.probed or has_grown)


def _awaits_probes(episode: Episode, now: float) -> bool:
    """Whether it has news that will go out once they are back."""
    if episode.told_at is None:
        return not episode.probed and episode.closed is None
    return episode.is_worse and wants_probing(episode, now)


def _floor(alert: Percept) -> Condition:
    return Condition(
        key=f"host {alert.gist}",
        origin=origins.HOST,
        headline=shorten(alert.text, 400),
        fault="short",
        gravity=_FLOOR_GRAVITY,
        words=OF_MEMORY if alert.gist == "memory" else OF_DISK,
    )


def _following(percept: Percept, episode: Episode) -> Percept:
    return replace(percept, payload=IncidentRef(episode.id, is_follow_up=True))


def _is_part_of(percept: Percept, episode: Episode) -> bool:
    if percept.kind == "log.silence":  # of its healthy lines
        is_its_log = any(percept.origin == each.origin for each in episode.troubles)
        is_down = any(each.is_service and not each.host for each in episode.failing)
        return is_down or (is_its_log and not episode.lead.is_error)
    is_error = percept.kind in ("log.error", "log.burst")
    return is_error and any(_tells_of(percept, each, episode) for each in episode.troubles)


def _stands_for(percept: Percept, episode: Episode) -> bool:
    """Whether a new error that was told is the incident's own, and no stray beside it."""
    is_gross, routes = episode.is_outage, set(episode.routes(Sign.FAILED))
    return percept.kind in ("log.error", "log.burst") and any(
        _tells_of(percept, each, episode)
        and (is_gross or each.lines > 1 or each is episode.lead or _names_any(each, routes))
        and (
            each.sign is not Sign.FAILED
            or is_gross
            or each.sample.subject in routes_in(percept.quote)
        )
        for each in episode.troubles
    )


def _names_any(symptom: Symptom, routes: set[str]) -> bool:
    return symptom.is_error and not routes.isdisjoint(symptom.routes)


def _tells_of(percept: Percept, symptom: Symptom, episode: Episode) -> bool:
    theme = symptom.sample.theme
    if not theme.startswith(percept.subject) or percept.kind == "log.burst":
        return theme.startswith(percept.subject)
    if symptom.thrown and not (episode.lead.is_error and episode.told_at is not None):
        return symptom.thrown in percept.quote
    return percept.theme == theme or not episode.lead.is_error  # another variant is another matter
