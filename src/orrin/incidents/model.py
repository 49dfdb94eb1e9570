"""An incident as it is stored: its symptoms, and the signs of health since the last of them."""

import re
from dataclasses import dataclass, field

from orrin.base.clock import MINUTE
from orrin.base.text.forgotten import Forgotten
from orrin.incidents.baselines import ALL
from orrin.senses.logs.activity import Count, Sign
from orrin.senses.logs.history import scrubbed
from orrin.senses.logs.phrasing import INTENSITY

MOST_SYMPTOMS = 60
OUTAGE = 0.95
"""The gravity of most routes failing."""

_GRAVITY = {Sign.FAILED: 0.85, Sign.SLOW: 0.75, Sign.REFUSED: 0.7}
_FEWEST_LASTING = 5
_SHORTEST_HOLD, _USUAL_HOLD, _LONGEST_HOLD = MINUTE, 5 * MINUTE, 30 * MINUTE
_PORT = re.compile(r"(?i)(?:\bport[ =]|(?:localhost|\d\.\d{1,3}|\]):)(\d{2,5})\b")


@dataclass(slots=True, kw_only=True)
class Symptom:
    log: str
    """The path that it was last seen in."""
    family: str
    sample: Count
    first: float
    last: float
    lines: int = 0

    @property
    def sign(self) -> Sign:
        return self.sample.sign

    @property
    def key(self) -> tuple[str, Sign, str]:
        return self.family, self.sample.sign, self.sample.subject

    @property
    def is_error(self) -> bool:
        return self.sign in (Sign.ERROR, Sign.CRASH)

    @property
    def gravity(self) -> float:
        return _GRAVITY.get(self.sign) or INTENSITY[self.sample.level]

    @property
    def text(self) -> str:
        return f"{self.sample.line} {self.sample.exception}"


@dataclass(slots=True, kw_only=True)
class Episode:
    id: int = 0
    opened: float
    last: float
    """When there was last any trouble."""
    closed: float | None = None
    symptoms: list[Symptom] = field(default_factory=list)
    cause: str = ""
    earlier: list[int] = field(default_factory=list)
    is_outage: bool = False
    longest_gap: float = 0.0
    healthy: int = 0
    restarted: float | None = None
    """Both since `last`."""
    last_healthy: float = 0.0
    has_recovered: bool = False
    told_at: float | None = None
    told_gravity: float = 0.0
    told_as: list[str] = field(default_factory=list)
    """The themes of the new errors whose notices stand for its opening."""
    is_acknowledged: bool = False
    was_muted: bool = False

    @property
    def lead(self) -> Symptom:
        """What users feel comes before what programs say."""
        order = (Sign.FAILED, Sign.CRASH, Sign.SLOW, Sign.ERROR, Sign.REFUSED)
        return min(self.symptoms, key=lambda s: (order.index(s.sign), -s.gravity, -s.lines))

    @property
    def gravity(self) -> float:
        return max(OUTAGE * self.is_outage, *(each.gravity for each in self.symptoms))

    @property
    def hold(self) -> float:
        """How long all must be well before it is over, by its own pace."""
        length = self.last - self.opened
        usual = min(max(1.5 * length, _SHORTEST_HOLD), _USUAL_HOLD)
        return min(max(usual, 3 * self.longest_gap), _LONGEST_HOLD)

    @property
    def was_momentary(self) -> bool:
        """A few crash reports from a program that ran on: nothing was down, to be up again."""
        is_few = sum(each.lines for each in self.symptoms) < _FEWEST_LASTING
        return self.lead.sign is Sign.CRASH and is_few and not self.restarted

    def routes(self, sign: Sign) -> list[str]:
        """The worst first."""
        found = (s for s in self.symptoms if s.sign is sign and s.sample.subject.startswith("/"))
        return [each.sample.subject for each in sorted(found, key=lambda each: -each.lines)]

    def is_like(self, other: "Episode") -> bool:
        """Of two with one leading symptom: requests fail alike for many reasons."""
        mine, theirs = self._errors(), other._errors()
        return self.lead.is_error or not (mine and theirs) or bool(mine & theirs)

    def find(self, key: tuple[str, Sign, str]) -> Symptom | None:
        return next((each for each in self.symptoms if each.key == key), None)

    def take(self, seen: Symptom) -> None:
        if known := self.find(seen.key):
            known.lines += seen.lines
            known.log, known.last = seen.log, seen.last
            if seen.sample.exception and not known.sample.exception:
                known.sample = seen.sample
        elif len(self.symptoms) < MOST_SYMPTOMS:
            self.symptoms.append(seen)
        if (gap := seen.first - self.last) < _LONGEST_HOLD:
            self.longest_gap = max(self.longest_gap, gap)
        self.opened, self.last = min(self.opened, seen.first), max(self.last, seen.last)
        self.healthy, self.restarted = 0, None

    def forget(self, forgotten: Forgotten) -> None:
        self.cause = forgotten.scrub(self.cause)
        self.told_as = list(map(forgotten.scrub_path, self.told_as))
        for each in self.symptoms:
            each.log, each.family = map(forgotten.scrub_path, (each.log, each.family))
            scrubbed(each.sample, forgotten)

    def total(self, *signs: Sign) -> int:
        """A request is counted for its route, and once more for all."""
        alike = [each for each in self.symptoms if each.sign in signs]
        overall = sum(each.lines for each in alike if each.sample.subject == ALL)
        return max(overall, sum(each.lines for each in alike) - overall)

    def _errors(self) -> set[tuple[str, str]]:
        samples = (each.sample for each in self.symptoms if each.is_error)
        return {(each.subject, each.exception.partition(":")[0]) for each in samples}


def ports_in(text: str) -> set[str]:
    """
    >>> sorted(ports_in('at 09:00:07 connect to "127.0.0.1", port 5432 and localhost:6379 failed'))
    ['5432', '6379']
    """
    return set(_PORT.findall(text))
