"""Proposes rules from coincidences, and tries each whenever its cause comes again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from orrin.base.clock import DAY, HOUR, is_same_time_of_day
from orrin.senses.rules.rule import WINDOW, Rule
from orrin.values.percepts import REPORTABLE, Happening

MOST_SORTS = 2000
MOST_RULES = 12
"""For each cause."""

_MOST_TRIALS = 128
_LEAST_LEAD = 5.0


@dataclass(slots=True)
class Sort:
    """One thing that recurs, with the rules that have it as their cause."""

    latest: Happening
    first_watched: float
    last_watched: float = 0.0
    covered: float = WINDOW
    """For how long it has been less than a window away."""
    onsets: list[float] = field(default_factory=list)
    conjectures: int = 0
    rules: dict[str, Rule] = field(default_factory=dict)

    def is_on_schedule(self) -> bool:
        """Whether its last onsets were all at one time of day, as a nightly job's are."""
        gaps = [later - earlier for earlier, later in pairwise(self.onsets)]
        daily = [gap for gap in gaps if gap > DAY / 2 and is_same_time_of_day(gap)]
        return len(daily) == len(gaps) > 1


class Turn(Enum):
    FOUND = auto()
    FORETOLD = auto()
    CONFIRMED = auto()
    DROPPED = auto()


@dataclass(frozen=True, slots=True)
class Development:
    turn: Turn
    rule: Rule
    cause: Happening
    effect: Happening
    time: float


@dataclass(slots=True)
class _Trial:
    cause: Sort
    began: float
    awaited: dict[str, Rule]
    foretold: set[str] = field(default_factory=set)


class RuleMiner:
    def __init__(self, known: Iterable[Sort] = ()) -> None:
        self.sorts = {sort.latest.key: sort for sort in known}
        self.changed: set[str] = set()
        """The keys of the sorts that have changed."""
        self._trials: dict[str, _Trial] = {}
        self._time = max((sort.latest.time for sort in self.sorts.values()), default=0.0)
        self._watched = max((sort.last_watched for sort in self.sorts.values()), default=0.0)
        self._conjectures = sum(sort.conjectures for sort in self.sorts.values())

    def witness(self, happening: Happening) -> list[Development]:
        developments = list(self._pass_time(happening.time))
        sort = self.sorts.pop(happening.key, None)
        self.changed.add(happening.key)
        if sort is None:  # what has happened once is nothing to build on
            self._add(Sort(happening, self._watched, self._watched))
            return developments
        self.sorts[happening.key] = sort
        gap = abs(happening.time - sort.latest.time)
        sort.covered += min(gap, WINDOW)
        sort.latest, sort.last_watched = happening, self._watched
        if happening.intensity >= REPORTABLE:
            developments += self._follow(sort, is_onset=gap >= WINDOW)
        if gap >= WINDOW:
            developments += self._begin_trial(sort)
        return developments

    def abandon_trials(self) -> None:
        """Nobody was watching, so they are neither hits nor misses."""
        self._trials.clear()

    def causes_of(self, key: str, time: float) -> Iterator[tuple[Rule, Happening, float]]:
        """The rules for this effect whose cause has just come, and how long before `time`."""
        for trial in self._trials.values():
            rule = trial.cause.rules.get(key)
            if rule and rule.holds and 0 <= time - trial.began <= WINDOW:
                yield rule, trial.cause.latest, time - trial.began

    def holding(self) -> Iterator[tuple[Rule, Happening, Happening]]:
        for sort in self.sorts.values():
            for rule in sort.rules.values():
                if rule.holds and rule.effect in self.sorts:
                    yield rule, sort.latest, self.sorts[rule.effect].latest

    def _add(self, sort: Sort) -> None:
        if len(self.sorts) >= MOST_SORTS:
            stalest = next(iter(self.sorts))
            del self.sorts[stalest]
            self.changed.discard(stalest)
        self.sorts[sort.latest.key] = sort

    def _pass_time(self, time: float) -> Iterator[Development]:
        if time < self._time - WINDOW:
            self.abandon_trials()
        elif time < self._time:
            return
        # Long gaps count for little, which errs toward calling a coincidence chance.
        self._watched += min(max(time - self._time, 0.0), HOUR)
        self._time = time
        while self._trials:
            key, trial = next(iter(self._trials.items()))
            if time - trial.began <= WINDOW:
                return
            del self._trials[key]
            for rule in trial.awaited.values():
                yield from self._score(trial.cause, rule, None)

    def _follow(self, effect: Sort, *, is_onset: bool) -> Iterator[Development]:
        key = effect.latest.key
        for trial in self._trials.values():
            cause, lead = trial.cause, effect.latest.time - trial.began
            if cause is effect or lead < 0:
                continue
            if rule := trial.awaited.pop(key, None):
                yield from self._score(cause, rule, lead)
                if key in trial.foretold:
                    yield Development(Turn.CONFIRMED, rule, cause.latest, effect.latest, self._time)
            elif is_onset and key not in cause.rules and len(cause.rules) < MOST_RULES:
                cause.rules[key] = Rule(key)
                cause.conjectures += 1
                self._conjectures += 1
                self.changed.add(cause.latest.key)

    def _begin_trial(self, cause: Sort) -> Iterator[Development]:
        now = cause.latest.time
        cause.onsets = [*cause.onsets[-2:], now]
        trial = _Trial(cause, now, {})
        for key, rule in list(cause.rules.items()):
            effect = self.sorts.get(key)
            if effect is None:
                del cause.rules[key]
            elif abs(now - effect.latest.time) < WINDOW:
                rule.voids += 1
                if not rule.holds and rule.voids > 2 * rule.trials + 2:
                    del cause.rules[key]
            else:
                trial.awaited[key] = rule
                if self._is_worth_a_warning(cause, rule):
                    trial.foretold.add(key)
                    rule.note_warning(now)
                    yield Development(Turn.FORETOLD, rule, cause.latest, effect.latest, self._time)
        if len(self._trials) < _MOST_TRIALS or trial.awaited:
            self._trials.pop(cause.latest.key, None)
            self._trials[cause.latest.key] = trial

    def _is_worth_a_warning(self, cause: Sort, rule: Rule) -> bool:
        if not rule.holds or rule.lead < _LEAST_LEAD or cause.latest.is_past:
            return False
        foretold = (t for t in self._trials.values() if rule.effect in t.foretold)
        return not cause.is_on_schedule() and not any(foretold)

    def _score(self, cause: Sort, rule: Rule, lead: float | None) -> Iterator[Development]:
        effect = self.sorts.get(rule.effect)
        if effect is None:
            return
        rule.score(lead, effect.covered / (self._watched - effect.first_watched + WINDOW))
        self.changed.add(cause.latest.key)
        if rule.is_refuted():
            cause.rules.pop(rule.effect, None)
            if rule.holds:
                yield Development(Turn.DROPPED, rule, cause.latest, effect.latest, self._time)
        elif not rule.holds and rule.is_proven(self._conjectures):
            rule.holds = True
            yield Development(Turn.FOUND, rule, cause.latest, effect.latest, self._time)
