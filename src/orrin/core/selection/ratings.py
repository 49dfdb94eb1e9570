"""Which of the user's ratings bear on an event, and what they say of telling it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from orrin.base.text.hashing import digest
from orrin.core.selection.interest import Verdict, interest
from orrin.core.selection.sketches import NO_TOPIC, Sketch
from orrin.values import origins
from orrin.values.decisions import CHANGE_OF_MIND
from orrin.values.percepts import AS_GRAVE, GRAVEST, IMPORTANT, Percept
from orrin.values.services import FAILING, Service, service_of
from orrin.values.workspace import GRAVE

CLEARLY_MILDER = 3 * AS_GRAVE
"""By so much, an event of another kind is covered by a mute of its topic in its own source."""

_NUMBER = re.compile(r"[-_.]?\d+")


class Event(NamedTuple):
    kind: str
    theme: bytes
    sketch: Sketch
    origin: str
    time: float
    intensity: float

    @classmethod
    def of(cls, p: Percept) -> "Event":
        return cls(p.kind, digest(p.theme, 16), Sketch.of(p), p.origin, p.time, p.intensity)

    @property
    def topic(self) -> bytes:
        """With none, it is its own."""
        return self.theme if self.sketch.topic == NO_TOPIC else self.sketch.topic

    @property
    def log(self) -> str:
        """Without numbers, which only date or count the files of one log. Empty if it has none."""
        return _NUMBER.sub("", self.origin) if origins.kind(self.origin) == "log" else ""


class Rating(NamedTuple):
    decision: int
    event: Event
    useful: bool
    is_shared: bool = False


class Ratings:
    def __init__(self, ratings: Iterable[Rating], count_held: Callable[[Event], int]) -> None:
        """They come oldest first. `count_held` counts the unrated events held on a topic."""
        self._count_held = count_held
        self._by_topic: dict[bytes, list[Rating]] = defaultdict(list)
        self._by_theme: dict[bytes, list[Rating]] = defaultdict(list)
        self._by_service: dict[Service, list[Rating]] = defaultdict(list)
        self._dismissals: dict[Service, list[Rating]] = {}
        self._verdicts: dict[bytes, list[bool]] = defaultdict(list)
        self._verdicts_by_kind: dict[str, set[bool]] = defaultdict(set)
        self.dictionary: dict[bytes, bool] = {}
        """The last rating on each topic, whatever its kind. Only the baseline goes by it."""
        for _, group in groupby(ratings, key=lambda each: each.decision):
            parts = list(group)
            self.dictionary |= {each.event.topic: each.useful for each in parts}
            for each in self._meant(parts):
                self._by_topic[each.event.sketch.topic].append(each)
                self._by_theme[each.event.theme].append(each)
                self._verdicts_by_kind[each.event.kind].add(each.useful)
                self._verdicts[each.event.topic].append(each.useful)
                if each.event.log:
                    self._by_service[service_of(each.event.origin)].append(each)

    def interest_in(self, event: Event) -> float | None:
        """From -1 to 1. None if nothing of its kind has been rated, and nothing else covers it.

        A rating of the very same event outlasts those of its topic, until the user changes their
        mind: it keeps a mute, and it cancels one.
        """
        if not (ratings := self.bearing_on(event)):
            return 0.0 if event.kind in self._verdicts_by_kind else None
        value = _interest(ratings)
        if ratings[0].event.kind != event.kind:
            return min(value, 0.0)
        same = [each for each in _standing(ratings) if each.event.theme == event.theme]
        if not same:
            return value
        if not same[-1].useful:
            return min(value, _interest(same[-1:]))
        return max(value, 0.0 if ratings[-1].useful is False else _interest(same[-1:]))

    def bearing_on(self, event: Event) -> list[Rating]:
        """Oldest first: those of its own kind, or else of graver kinds, or else of its service."""
        near = self._near(event)
        own = [each for each in near if each.event.kind == event.kind]
        mutes = self._mutes_among(own, event)
        is_excepted = bool(mutes) and event.intensity < GRAVE
        wishes = [
            each
            for each in own  # to want what is grave takes back no mute of what is not
            if each.useful and not (is_excepted and each.event.intensity >= GRAVE)
        ]
        graver = [
            each
            for each in near
            if each.event.origin == event.origin and each.event.topic == event.topic
            if each.event.intensity >= event.intensity + CLEARLY_MILDER
            if each.event.kind != event.kind
            if not (each.useful and each.event.intensity >= GRAVE)
        ]
        found = [*mutes, *wishes] or graver or self._mutes_of_its_service(event)
        return sorted(found, key=lambda each: each.decision)

    def has_muted_a_failure_of(self, service: Service) -> bool:
        rated = self._by_service.get(service, ())
        return any(each.event.kind == FAILING and not each.useful for each in rated)

    def is_beyond_mutes(self, event: Event) -> bool:
        """Whether all that was rated not useful, of its kind, was less grave or another thing."""
        if False not in self._verdicts_by_kind.get(event.kind, ()):
            return False
        own = [each for each in self._near(event) if each.event.kind == event.kind]
        return not self._mutes_among(own, event)

    def standing_of_its_kind(self, event: Event) -> list[Rating]:
        """Oldest first, without any that the user has gone back on, or that cannot mute it."""
        bearing = [each for each in self.bearing_on(event) if each.event.kind == event.kind]
        return _standing(bearing)

    def _near(self, event: Event) -> list[Rating]:
        """Of the same thing or its topic, in its own log.

        Staging's errors read as production's do, so other logs count only once there are three.
        """
        topics = dict.fromkeys((event.sketch.topic, NO_TOPIC))
        on_topic = (
            each
            for topic in topics
            for each in self._by_topic.get(topic, ())
            if each.event.theme != event.theme
            and event.sketch.is_on_the_topic_of(each.event.sketch)
        )
        by_log: dict[str, list[Rating]] = defaultdict(list)
        for each in (*self._by_theme.get(event.theme, ()), *on_topic):
            by_log[each.event.log].append(each)
        if event.log in by_log or len(by_log) < CHANGE_OF_MIND:
            return by_log[event.log]
        return [each for ratings in by_log.values() for each in ratings]

    def _mutes_among(self, ratings: Sequence[Rating], event: Event) -> list[Rating]:
        """A mute covers its topic, short of what is graver or may be another matter.

        The whole of a thing failing is another matter until three details were rated. The same
        failure of another thing is one until three events of the topic were rated or held.
        """
        least = GRAVEST if event.intensity >= GRAVEST else event.intensity - AS_GRAVE
        sketch = event.sketch
        mutes = [each for each in ratings if not each.useful and each.event.intensity >= least]
        rated = {each.event.sketch for each in mutes}
        is_covered = (
            len(rated) >= CHANGE_OF_MIND
            or any(each.event.theme == event.theme for each in mutes)
            or any(map(sketch.names_the_same_as, rated))
        )
        if is_covered:
            return mutes
        if not sketch.details:
            return []
        if not any(map(sketch.is_the_failure_of_another_thing, rated)):
            return mutes
        return mutes if len(rated) + self._count_held(event) >= CHANGE_OF_MIND else []

    def _mutes_of_its_service(self, event: Event) -> list[Rating]:
        """What is grave needs a rating of its own."""
        if not event.log or event.intensity >= GRAVE:
            return []
        if (service := service_of(event.origin)) not in self._dismissals:
            self._dismissals[service] = _dismissal(self._by_service.get(service, ()))
        least = event.intensity - AS_GRAVE
        return [each for each in self._dismissals[service] if each.event.intensity >= least]

    def _meant(self, parts: Sequence[Rating]) -> Sequence[Rating]:
        """A notice is useful if any one topic in it is, so praise goes to the likeliest."""

        def promise(part: Rating) -> tuple[bool, bool, bool]:
            past = self._verdicts.get(part.event.topic, [])
            is_liked, may_be_liked = past[-1:] == [True], any(past) or not past
            return is_liked, may_be_liked, is_liked or part.event.intensity >= IMPORTANT

        best = max(map(promise, parts))
        likeliest = [each.event for each in parts if promise(each) == best]
        topics = {each.topic for each in likeliest}
        is_shared = len({each.topic for each in likeliest if each.kind != FAILING}) > 1
        meant = (each for each in parts if not each.useful or each.event.topic in topics)
        return [each._replace(is_shared=is_shared) for each in meant]


def _dismissal(of_a_service: Sequence[Rating]) -> list[Rating]:
    """The ratings which show that the user does not care about a service, if they do show that.

    It takes three different failures, or two if one was of the whole, and nothing found useful.
    """
    standing = _standing(of_a_service)
    failures = [each for each in standing if each.event.kind == FAILING]
    ways, times = {each.event.topic for each in failures}, {each.event.theme for each in failures}
    weight = min(len(ways), len(times)) + any(each.event.intensity >= GRAVE for each in failures)
    is_cared_for = any(each.useful for each in standing)
    return failures if weight >= CHANGE_OF_MIND and not is_cared_for else []


def _interest(ratings: Sequence[Rating]) -> float:
    """A notice counts once, however many of its parts are on the topic."""
    notices = {each.decision: each for each in ratings}.values()
    return interest(Verdict(each.event.time, each.useful, each.is_shared) for each in notices)


def _standing(ratings: Sequence[Rating]) -> list[Rating]:
    """Three like ratings in a row overrule the earlier ones that went the other way."""
    verdicts = {each.decision: each.useful for each in ratings}
    standing, run = list(ratings), 0
    before = None
    for decision, useful in verdicts.items():
        run, before = run + 1 if useful == before else 1, useful
        if run == CHANGE_OF_MIND:
            standing = [r for r in standing if r.useful == useful or r.decision > decision]
    return standing
