"""An incident as it is stored: its symptoms, and the signs of health since the last of them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf

from orrin.base.clock import MINUTE
from orrin.base.text.forgotten import Forgotten
from orrin.incidents.baselines import ALL
from orrin.senses.logs.activity import Count, Sign
from orrin.senses.logs.history import scrubbed
from orrin.senses.logs.phrasing import INTENSITY
from orrin.senses.logs.requests import route_of
from orrin.senses.logs.rotations import family_of
from orrin.values import origins
from orrin.values.percepts import AS_GRAVE

MOST_SYMPTOMS = 60
OUTAGE = 0.95
"""The gravity of most routes failing."""

TOGETHER = 30.0
"""Seconds within which troubles in different places may have one cause."""

_GRAVITY = {Sign.FAILED: 0.85, Sign.SLOW: 0.75, Sign.REFUSED: 0.7}
_LEADING = (Sign.FAILED, Sign.DOWN, Sign.CRASH, Sign.SLOW, Sign.REFUSED, Sign.ERROR)
_FEWEST_LASTING = 5
_PARTLY_MENDED_FOR = 2 * MINUTE
_SHORTEST_HOLD, _USUAL_HOLD, _LONGEST_HOLD = MINUTE, 5 * MINUTE, 30 * MINUTE
_PORT = re.compile(r"(?i)(?:\bport[ =]|(?:localhost|\d\.\d{1,3}|\]):)(\d{2,5})\b")

Key = tuple[str, Sign, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Condition:
    """Something that is either failing or not: a check, or one of the host's floors."""

    key: str
    origin: str
    headline: str
    """Such as "nginx is down"."""
    reason: str = ""
    fault: str = ""
    """One word for the way in which it fails."""
    gravity: float
    hold: float = 0.0
    """Seconds that it must pass before it counts as mended."""
    last_passed: float = 0.0
    is_service: bool = False
    """Services that fail together are one outage."""
    host: str = ""
    """The other machine that it is on, if it is not on this one."""
    port: int = 0
    words: tuple[str, ...] = ()
    """An error that holds one of these speaks of it."""
    logs: tuple[str, ...] = ()
    """The families of the logs whose lines it counts."""
    path: str = ""
    """The place whose files it looks at."""


@dataclass(slots=True, kw_only=True)
class Symptom:
    log: str
    """The path that it was last seen in. For what is not of a log, its origin."""
    family: str
    sample: Count
    first: float
    last: float
    lines: int = 0
    condition: Condition | None = None
    is_failing: bool = False
    """For a condition."""

    @classmethod
    def in_log(cls, path: str, count: Count) -> "Symptom":
        time, family = count.time, family_of(path)
        return cls(log=path, family=family, sample=count, first=time, last=time, lines=count.lines)

    @classmethod
    def of(cls, condition: Condition, since: float, now: float) -> "Symptom":
        line = ": ".join(filter(None, (condition.headline, condition.reason)))
        return cls(
            log=condition.origin,
            family=condition.key,
            sample=Count(sign=Sign.DOWN, subject="", time=now, line=line),
            first=since,
            last=now,
            lines=1,
            condition=condition,
            is_failing=True,
        )

    @property
    def sign(self) -> Sign:
        return self.sample.sign

    @property
    def key(self) -> Key:
        return self.family, self.sample.sign, self.sample.subject

    @property
    def origin(self) -> str:
        return self.log if self.sign in (Sign.DOWN, Sign.UNUSUAL) else origins.of_log(self.log)

    @property
    def is_error(self) -> bool:
        return self.sign in (Sign.ERROR, Sign.CRASH)

    @property
    def is_context(self) -> bool:
        """It may explain an incident, but neither opens nor prolongs one."""
        return self.sign not in _LEADING

    @property
    def gravity(self) -> float:
        if self.condition:
            return self.condition.gravity
        return 0.0 if self.is_context else _GRAVITY.get(self.sign) or INTENSITY[self.sample.level]

    @property
    def text(self) -> str:
        return f"{self.sample.line} {self.sample.exception}"

    @property
    def routes(self) -> set[str]:
        """Those that an error names."""
        return routes_in(self.text)

    @property
    def thrown(self) -> str:
        """The type of its exception, if it has one."""
        return self.sample.subject.partition(" ")[2] if self.is_error else ""


WORSENING = "worsening"
"""Stands for the probe of a clue that explains a turn for the worse, and not the beginning."""


@dataclass(frozen=True, slots=True)
class Clue:
    """What a probe found."""

    text: str
    origin: str
    is_cause: bool
    probe: str = ""


@dataclass(slots=True, kw_only=True)
class Episode:
    id: int = 0
    opened: float
    last: float
    """When there was last any trouble."""
    closed: float | None = None
    symptoms: list[Symptom] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    """The most believed first."""
    probed: int = 0
    """How many symptoms it had when the probes last ran."""
    earlier: list[int] = field(default_factory=list)
    is_outage: bool = False
    longest_gap: float = 0.0
    healthy: int = 0
    restarted: float | None = None
    """Both since `last`."""
    last_healthy: float = 0.0
    has_recovered: bool = False
    ended_by: str = ""
    """It completes "It ended when"."""
    told_at: float | None = None
    told_gravity: float = 0.0
    told_as: list[str] = field(default_factory=list)
    """The themes of the new errors whose notices stand for its opening."""
    told_failing: list[str] = field(default_factory=list)
    """The keys of the conditions that were failing then."""
    was_watched: bool = False
    """A check of the user's was failing when it was told."""
    is_acknowledged: bool = False
    was_muted: bool = False

    @property
    def troubles(self) -> list[Symptom]:
        return [each for each in self.symptoms if not each.is_context]

    @property
    def errors(self) -> list[Symptom]:
        return [each for each in self.symptoms if each.is_error]

    @property
    def conditions(self) -> list[Condition]:
        return [each.condition for each in self.symptoms if each.condition]

    @property
    def failing(self) -> list[Condition]:
        return [each.condition for each in self.symptoms if each.condition and each.is_failing]

    @property
    def is_watched(self) -> bool:
        return any(each.origin != origins.HOST for each in self.failing)

    @property
    def lead(self) -> Symptom:
        """What users feel comes before what programs say."""
        return min(self.troubles, key=lambda s: (_LEADING.index(s.sign), -s.gravity, -s.lines))

    @property
    def gravity(self) -> float:
        return max(OUTAGE * self.is_outage, *(each.gravity for each in self.symptoms))

    @property
    def is_worse(self) -> bool:
        """Than when it was last told."""
        return self.gravity > self.told_gravity + AS_GRAVE

    @property
    def cause(self) -> str:
        return next((each.text for each in self.clues if each.is_cause), "")

    @property
    def findings(self) -> list[str]:
        return [each.text for each in self.clues if each.text != self.cause]

    @property
    def signature(self) -> set[str]:
        """What is wrong and how, without the details that differ from one time to the next."""
        return self.signature_by(str)

    def signature_by(self, name_of_log: Callable[[str], str]) -> set[str]:
        def mark(symptom: Symptom) -> str:
            if symptom.condition:
                return f"{symptom.condition.key} {symptom.condition.fault}"
            what = symptom.sample.subject if symptom.is_error else symptom.sample.status
            return f"{name_of_log(symptom.family)} {symptom.sign} {what}"

        return set(map(mark, self.troubles))

    @property
    def hold(self) -> float:
        """How long all must be well before it is over, by its own pace."""
        usual = min(max(1.5 * (self.last - self.opened), _SHORTEST_HOLD), _USUAL_HOLD)
        if conditions := self.conditions:
            has_lines = len(conditions) < len(self.troubles)
            usual = max(_SHORTEST_HOLD * has_lines, *(each.hold for each in conditions))
        return min(max(usual, 3 * self.longest_gap), _LONGEST_HOLD)

    @property
    def was_momentary(self) -> bool:
        """A few crash reports from a program that ran on: nothing was down, to be up again."""
        is_few = sum(each.lines for each in self.troubles) < _FEWEST_LASTING
        return self.lead.sign is Sign.CRASH and is_few and not self.restarted

    @property
    def mended(self) -> list[Symptom]:
        """The conditions that were told of as failing, and now pass."""
        return [s for s in self.symptoms if s.family in self.told_failing and not s.is_failing]

    @property
    def partly_mended_at(self) -> float:
        """When to say that some conditions pass again, since others go on failing."""
        times = (each.last + _PARTLY_MENDED_FOR for each in self.mended if self.failing)
        return max(times, default=inf)

    def since_told(self) -> "Episode":
        """What has newly gone wrong since its last notice, or else the whole."""
        new = [each for each in self.troubles if each.first > (self.told_at or 0.0)]
        if not new:
            return self
        return replace(self, symptoms=new, opened=min(each.first for each in new), clues=[])

    def is_active(self, now: float, within: float = TOGETHER) -> bool:
        return bool(self.failing) or now - self.last <= within

    def is_carried_on_by(self, seen: Symptom) -> bool:
        """Refusals must keep their pace, or a mistyped password would prolong a flood of them."""
        known = self.find(seen.key)
        if known and seen.sign is Sign.REFUSED and seen.lines < _FEWEST_LASTING:
            pace = (known.last - known.first) / known.lines
            return seen.first - known.last <= max(10 * pace, 2.0)
        return self.is_active(seen.first, self.hold)

    def routes(self, sign: Sign) -> list[str]:
        """The worst first."""
        found = (s for s in self.symptoms if s.sign is sign and s.sample.subject.startswith("/"))
        worst_first = sorted(found, key=lambda each: -each.lines)
        return list(dict.fromkeys(each.sample.subject for each in worst_first))

    def is_like(self, other: "Episode") -> bool:
        """Of two with one leading symptom: requests fail alike for many reasons."""
        mine, theirs = ({each.sample.subject for each in e.errors} for e in (self, other))
        return self.lead.is_error or not (mine and theirs) or bool(mine & theirs)

    def find(self, key: Key) -> Symptom | None:
        return next((each for each in self.symptoms if each.key == key), None)

    def take(self, seen: Symptom) -> None:
        was_active = bool(self.failing)
        is_full = len(self.symptoms) >= MOST_SYMPTOMS and not (
            seen.condition or self.find(seen.key)
        )
        if is_full and seen.sample.subject.startswith("/"):
            seen, is_full = replace(seen, sample=replace(seen.sample, subject=ALL)), False
        if known := self.find(seen.key):
            known.lines += seen.lines
            known.log, known.last, known.is_failing = seen.log, seen.last, seen.is_failing
        elif not is_full:
            self.symptoms.append(seen)
        if seen.is_context:
            return
        if (gap := seen.first - self.last) < _LONGEST_HOLD and not was_active:
            self.longest_gap = max(self.longest_gap, gap)
        self.opened, self.last = min(self.opened, seen.first), max(self.last, seen.last)
        self.healthy, self.restarted, self.ended_by = 0, None, ""

    def forget(self, forgotten: Forgotten) -> None:
        scrub, scrub_path = forgotten.scrub, forgotten.scrub_path
        self.clues = [
            replace(c, text=scrub(c.text), origin=scrub_path(c.origin)) for c in self.clues
        ]
        self.ended_by, self.told_as = scrub(self.ended_by), list(map(scrub_path, self.told_as))
        for each in self.symptoms:
            each.log = scrub(each.log) if each.condition else scrub_path(each.log)
            each.family = scrub_path(each.family)
            scrubbed(each.sample, forgotten)
            if condition := each.condition:
                each.condition = replace(
                    condition,
                    origin=each.log,
                    headline=scrub(condition.headline),
                    reason=scrub(condition.reason),
                    host=scrub(condition.host),
                    words=tuple(map(scrub, condition.words)),
                    path=scrub_path(condition.path),
                    logs=tuple(map(scrub_path, condition.logs)),
                )

    def total(self, sign: Sign) -> int:
        return sum(each.lines for each in self.symptoms if each.sign is sign)


def routes_in(text: str) -> set[str]:
    return {route_of(each.rstrip(":,;")) for each in text.split() if each.startswith("/")}


def ports_in(text: str) -> set[str]:
    """
    >>> sorted(ports_in('at 09:00:07 connect to "127.0.0.1", port 5432 and localhost:6379 failed'))
    ['5432', '6379']
    """
    return set(_PORT.findall(text))
