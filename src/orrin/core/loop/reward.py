"""Stage 7: pay immediate reward, queue delayed credit, and settle what has come due."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from orrin.base.errors import NotFoundError
from orrin.core.effects import standard
from orrin.core.effects.ledger import Ledger
from orrin.core.loop.execute import Result
from orrin.core.peers.panel import PeerPanel
from orrin.core.regulation.regulator import Regulator
from orrin.core.selection.decisions import Decisions, Settlement
from orrin.core.selection.experience import LearnedValues
from orrin.core.selection.lessons import Lessons
from orrin.core.selection.precedents import Precedents
from orrin.core.selection.selector import Choice, Selector, Setting
from orrin.values.functions import HOLD, Moment
from orrin.values.outcomes import Credit, Done, Failed, Outcome
from orrin.values.peers import Act
from orrin.values.percepts import REPORTABLE


class Rewarder:
    def __init__(
        self,
        ledger: Ledger,
        decisions: Decisions,
        precedents: Precedents,
        selector: Selector,
        regulator: Regulator,
        panel: PeerPanel,
        values: LearnedValues,
        lessons: Lessons,
        on_verdict: Callable[[], None],
    ) -> None:
        self._ledger = ledger
        self._decisions = decisions
        self._precedents = precedents
        self._selector = selector
        self._regulator = regulator
        self._panel = panel
        self._values = values
        self._lessons = lessons
        self._on_verdict = on_verdict

    def reward(self, choice: Choice, moment: Moment, result: Result) -> float:
        spec = choice.function.spec
        reward = self._pay(result.outcome, moment)
        self._regulator.after_action(spec, result.outcome, reward)
        self._selector.learn_cost(spec, result.seconds, result.outcome.tokens)
        if moment.focus or len(choice.scores) > 1:
            because = _earning(result.outcome, reward)
            with self._lesson(spec.name, moment.decision, choice.setting, because):
                error = self._selector.learn(choice, moment, reward)
            self._regulator.after_experience(error, f"{spec.name}: {result.outcome.summary}")
        if moment.focus:
            self._panel.witness(Act(moment.focus, spec, reward))
        if isinstance(result.outcome, Done) and not moment.message:
            matters = [each for each in moment.percepts if each.intensity >= REPORTABLE]
            if matters:
                self._precedents.add(moment.decision, matters, spec.serves)
        for due in self._decisions.settle():
            if due.withdrawn:
                self._withdraw(due, due.withdrawn)
            self._regulator.after_experience(self._revise(due), due.reason)
            if due.verdict:
                self._pass_on(due)
                self._on_verdict()
        return reward

    def _revise(self, due: Settlement) -> float:
        with self._lesson(due.function, due.decision, due.setting, due.reason, due.verdict):
            if due.verdict and due.function != HOLD:
                self._precedents.rate(due.decision, useful=due.reward > 0)
            return self._selector.revise(
                due.function, due.decision, due.setting, due.reward, verdict=due.verdict
            )

    def _withdraw(self, due: Settlement, function: str) -> None:
        with self._lesson(function, due.decision, due.setting, due.reason, verdict=True):
            self._values.unlearn(due.decision)
            self._precedents.rate(due.decision, useful=None)
        self._judge_inquiry(due.decision, 0.0, due.reason)
        self._on_verdict()

    @contextmanager
    def _lesson(
        self, function: str, decision: int, setting: Setting, because: str, verdict: bool = False
    ) -> Iterator[None]:
        """Record what the block does to a function's value in one setting."""
        before = self._selector.value_of(function, decision, setting.context)
        yield
        after = self._selector.value_of(function, decision, setting.context)
        self._lessons.note(function, decision, (before, after), because, verdict=verdict)

    def _pass_on(self, verdict: Settlement) -> None:
        """A rating also judges holding the notice back, and the investigation that led to it."""
        chosen = self._decisions.get(verdict.decision).chosen
        if chosen == HOLD:
            self._revise(replace(verdict, function=chosen, reward=min(verdict.reward, 0.0)))
        self._judge_inquiry(verdict.decision, verdict.reward, verdict.reason)

    def _judge_inquiry(self, decision: int, amount: float, reason: str) -> None:
        if inquiry := self._precedents.investigation_behind(decision):
            with suppress(NotFoundError):  # it had no effect, so it is not kept as long
                function = self._decisions.get(inquiry).chosen
                self._decisions.credit(Credit(inquiry, amount, reason, function))

    def _pay(self, outcome: Outcome, moment: Moment) -> float:
        if isinstance(outcome, Failed):
            return standard.FAILURE
        for credit in outcome.credits:
            self._decisions.credit(credit)
        return sum(self._ledger.enter(e, moment.decision, moment.time) for e in outcome.effects)


def _earning(outcome: Outcome, reward: float) -> str:
    if isinstance(outcome, Failed):
        return "it failed"
    return f"its effect paid {reward:+.2f}" if reward else "it earned nothing"
