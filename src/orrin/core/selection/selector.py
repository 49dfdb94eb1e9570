"""The contextual bandit: scores the eligible functions, and learns from their rewards."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from random import Random

from orrin.base.settings import Settings
from orrin.core.effects import standard
from orrin.core.faults import Faults
from orrin.core.selection import priors
from orrin.core.selection.experience import LearnedValues
from orrin.core.selection.features import context_of, source_of
from orrin.core.selection.learner import Context, Estimate
from orrin.core.selection.penalties import Costs, Habits
from orrin.core.selection.precedents import Precedents
from orrin.core.selection.ratings import Event
from orrin.core.selection.registry import Registry
from orrin.values import origins
from orrin.values.decisions import Score
from orrin.values.functions import HOLD, NOTIFY, Confident, Function, Moment, Spec
from orrin.values.insight import Appraisal
from orrin.values.percepts import IMPORTANT, REPORTABLE, Urge
from orrin.values.regulation import Levels, Signal
from orrin.values.workspace import Broadcast, Candidate, Welcome

_CLEAR_FROM = 0.25
_MOST_WEIGHED = 20


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a decision was made, as far as learning from it later needs to know."""

    context: Context
    source: str


@dataclass(frozen=True, slots=True)
class Choice:
    function: Function
    scores: tuple[Score, ...]
    masked: tuple[str, ...]
    setting: Setting


@dataclass(slots=True)
class SelectorState:
    costs: Costs = field(default_factory=Costs)
    habits: Habits = field(default_factory=Habits)


class Selector:
    def __init__(
        self,
        state: SelectorState,
        *,
        registry: Registry,
        values: LearnedValues,
        settings: Settings,
        faults: Faults,
        random: Random,
        precedents: Precedents,
    ) -> None:
        self._costs = state.costs
        self._habits = state.habits
        self._registry = registry
        self._values = values
        self._settings = settings
        self._faults = faults
        self._random = random
        self._precedents = precedents

    def select(self, moment: Moment, broadcast: Broadcast, levels: Levels) -> Choice:
        setting = Setting(context_of(moment.focus), source_of(moment.focus))
        eligible = self._eligible(moment)
        self._random.shuffle(eligible)  # ties go to chance, not to the order of registration
        ranked = sorted(
            ((f, self._score(f, setting, moment, broadcast, levels)) for f in eligible),
            key=lambda pair: -pair[1].total,
        )
        arms = {each.spec.name for each in eligible}
        masked = tuple(name for each in self._registry if (name := each.spec.name) not in arms)
        return Choice(ranked[0][0], tuple(score for _, score in ranked), masked, setting)

    def is_torn(self, moment: Moment, broadcast: Broadcast, levels: Levels) -> bool:
        """Whether telling and not telling are so close that one finding could settle it."""
        if self._settings.selection != "bandit" or moment.importance < REPORTABLE:
            return False
        setting = Setting(context_of(moment.focus), source_of(moment.focus))
        totals: dict[bool, list[float]] = {True: [], False: []}
        for each in self._eligible(moment):
            score = self._score(each, setting, moment, broadcast, levels)
            totals[each.spec.serves is Urge.INTERRUPT].append(score.total)
        reach = priors.FOR + priors.AGAINST
        return all(totals.values()) and abs(max(totals[True]) - max(totals[False])) < reach

    def welcome_of(self, candidate: Candidate) -> Welcome:
        if self._settings.selection in ("fixed", "random"):
            return Welcome.UNKNOWN
        context = context_of(candidate)
        values = [
            self._estimate(each.spec, context, candidate).value
            for each in self._registry
            if each.spec.serves is Urge.INTERRUPT
        ]
        if any(value < -_CLEAR_FROM for value in values):
            return Welcome.MUTED
        return Welcome.WANTED if any(value > _CLEAR_FROM for value in values) else Welcome.UNKNOWN

    def appraise(self, spec: Spec) -> Appraisal:
        """Any thread may ask."""
        value = self._values.typical(spec.name, partial(self.value_of, spec.name))
        return Appraisal(value, self._costs.predict(spec))

    def learn(self, choice: Choice, moment: Moment, reward: float) -> float:
        """Learn from an immediate reward, and return how far it was from the learned value."""
        spec, setting = choice.function.spec, choice.setting
        self._habits.note_run(spec, setting.source, reward, moment.time)
        return self._values.learn(spec.name, moment.decision, setting.context, reward)

    def learn_cost(self, spec: Spec, seconds: float, tokens: int) -> None:
        self._costs.learn(spec, seconds, tokens)

    def revise(
        self, name: str, decision: int, setting: Setting, reward: float, *, verdict: bool
    ) -> float:
        """Learn again from an earlier decision, whose whole reward now stands at `reward`."""
        if not self._settings.delayed_credit:
            return 0.0
        if reward > 0 and (function := self._registry.get(name)):
            self._habits.note_approval(function.spec, setting.source)
        return self._values.learn(name, decision, setting.context, reward, verdict=verdict)

    def replay(self) -> None:
        self._values.replay()

    def value_of(self, name: str, decision: int, context: Context) -> float:
        """A function's learned value now, in the context of an earlier decision."""
        event = self._precedents.lead_of(decision) if name == NOTIFY else None
        value = self._interest_in(event) if event else None
        return self._values.estimate(name, context).value if value is None else value

    def _estimate(self, spec: Spec, context: Context, focus: Candidate | None) -> Estimate:
        """The value of telling is the user's interest in the topic, once there are ratings.

        For other functions shared words carry a rating, but never to mute what it was not about.
        """
        is_bandit = self._settings.selection == "bandit"
        estimate = self._values.estimate(spec.name, context) if is_bandit else Estimate(0.0, 0.0)
        if focus is None or spec.serves not in (Urge.INTERRUPT, Urge.KEEP):
            return estimate
        if spec.name == NOTIFY and (value := self._interest(focus)) is not None:
            is_own = focus.is_sequel and value >= 0  # to want a topic is not to want it twice
            return estimate if is_own else replace(estimate, value=value)
        is_least = spec.name == HOLD and focus.importance >= IMPORTANT  # it cannot be let go
        is_beyond_mutes = self._precedents.ratings.is_beyond_mutes
        if estimate.value < 0 and (is_least or any(map(is_beyond_mutes, _events(focus)))):
            return replace(estimate, value=0.0)
        return estimate

    def _interest(self, focus: Candidate) -> float | None:
        """In the most wanted of its parts. What is muted is bound apart, with any sequels."""
        values = list(map(self._interest_in, islice(_events(focus), _MOST_WEIGHED)))
        if all(value is None for value in values):
            return None
        lead, *rest = (value or 0.0 for value in values)
        return lead if lead < -_CLEAR_FROM else max([lead, *rest])

    def _interest_in(self, event: Event) -> float | None:
        if not self._settings.delayed_credit:
            return None
        if self._settings.selection != "dictionary":
            return self._precedents.ratings.interest_in(event)
        useful = self._precedents.ratings.dictionary.get(event.topic)
        return None if useful is None else standard.verdict(useful=useful)

    def _eligible(self, moment: Moment) -> list[Function]:
        duty = moment.focus.duty if moment.focus else None
        able = [each for each in self._registry if not duty or each.spec.discharges is duty]
        moment = moment.as_sent()
        eligible = [each for each in able if self._applies(each, moment)]
        if duty:
            highest = max((each.spec.precedence for each in eligible), default=0)
            eligible = [each for each in eligible if each.spec.precedence == highest]
        if moment.message and origins.is_channel(moment.subject.origin):
            eligible = self._registry.admit(eligible, moment)
        if not eligible or self._registry.last_resort.applies(moment):
            return [self._registry.last_resort]
        return eligible

    def _applies(self, function: Function, moment: Moment) -> bool:
        with self._faults.boundary(f"precondition of {function.spec.name}"):
            return function.applies(moment)
        return False

    def _score(
        self,
        function: Function,
        setting: Setting,
        moment: Moment,
        broadcast: Broadcast,
        levels: Levels,
    ) -> Score:
        spec, fit = function.spec, self._fit(function, moment)
        if self._settings.selection == "random":
            return Score(spec.name, {"chance": round(self._random.random(), 4)})
        estimate = self._estimate(spec, setting.context, moment.focus)
        if self._settings.selection != "bandit":
            rated = {"learned value": estimate.value} if self._settings.selection != "fixed" else {}
            called_for = round(priors.workspace(spec, broadcast), 4)
            return Score(spec.name, {**rated, "workspace": called_for, **fit})
        leanings = {
            "workspace": 0.0,
            "deliberation": priors.deliberation(spec, moment.conclusion),
            "signals": priors.signals(spec, levels),
            "demands": priors.demands(spec, levels),
        }
        if self._settings.workspace_prior:
            with self._faults.boundary("coupling workspace_prior"):
                leanings["workspace"] = priors.workspace(spec, broadcast)
        restlessness = 0.9 + levels.signals[Signal.STAGNATION]
        terms = {
            "learned value": estimate.value,
            "exploration": estimate.exploration * restlessness,
            **priors.bounded(leanings),
            "cost": -self._costs.predict(spec) if self._settings.cost_prediction else 0.0,
            "damping": priors.damping(spec, moment.conclusion),
            "rut": self._habits.rut(spec, setting.source, moment.time),
            "devaluation": self._habits.devaluation(spec, setting.source, moment.time),
        }
        if not self._settings.rut_breaker:
            terms["rut"] = 0.0
        if moment.message:  # to be asked the same thing again is the user's doing, and no rut
            terms |= {"rut": 0.0, "devaluation": 0.0, **fit}
        return Score(spec.name, {name: round(value, 4) for name, value in terms.items()})

    def _fit(self, function: Function, moment: Moment) -> dict[str, float]:
        """The term for a function's own confidence, which only a message has."""
        if not moment.message:
            return {}
        confidence = function.confidence(moment) if isinstance(function, Confident) else 0.0
        return {"confidence": round(priors.CONFIDENCE * confidence, 4)}


def _events(focus: Candidate) -> Iterator[Event]:
    """The parts that could be told, the strongest first."""
    return (Event.of(each) for each in focus.percepts if each.intensity >= REPORTABLE)
