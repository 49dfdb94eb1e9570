"""Stage 7: pay immediate reward, queue delayed credit, and settle what has come due."""

from contextlib import suppress

from orrin.effects import standard
from orrin.effects.ledger import Ledger
from orrin.errors import NotFoundError
from orrin.functions.reporting import Hold
from orrin.loop.council import Council
from orrin.loop.execute import Result
from orrin.regulation.regulator import Regulator
from orrin.selection.decisions import Decisions, Settlement
from orrin.selection.selector import Choice, Selector
from orrin.values.functions import Moment
from orrin.values.outcomes import Credit, Done, Failed, Outcome
from orrin.values.peers import Act
from orrin.values.percepts import REPORTABLE
from orrin.world.precedents import Precedents


class Rewarder:
    def __init__(
        self,
        ledger: Ledger,
        decisions: Decisions,
        precedents: Precedents,
        selector: Selector,
        regulator: Regulator,
        council: Council,
    ) -> None:
        self._ledger = ledger
        self._decisions = decisions
        self._precedents = precedents
        self._selector = selector
        self._regulator = regulator
        self._council = council

    def reward(self, choice: Choice, moment: Moment, result: Result) -> float:
        spec = choice.function.spec
        reward = self._pay(result.outcome, moment)
        self._regulator.after_action(spec, result.outcome, reward)
        self._selector.learn_cost(spec, result.seconds, result.outcome.tokens)
        if moment.focus or len(choice.scores) > 1:
            error = self._selector.learn(choice, moment, reward)
            self._regulator.after_experience(error, f"{spec.name}: {result.outcome.summary}")
        if moment.focus:
            self._council.witness(Act(moment.focus, spec, reward))
        if isinstance(result.outcome, Done) and not moment.message:
            matters = [each for each in moment.percepts if each.intensity >= REPORTABLE]
            if matters:
                self._precedents.add(moment.decision, matters, spec.serves)
        for due in self._decisions.settle():
            error = self._selector.revise(
                due.function, due.decision, due.setting, due.reward, verdict=due.verdict
            )
            self._regulator.after_experience(error, due.reason)
            if due.verdict:
                self._pass_on(due)
        return reward

    def _pass_on(self, verdict: Settlement) -> None:
        """A rating also judges holding the notice back, and the investigation that led to it."""
        self._precedents.rate(verdict.decision, useful=verdict.reward > 0)
        chosen = self._decisions.get(verdict.decision).chosen
        if chosen == Hold.spec.name:
            reward = min(verdict.reward, 0.0)
            self._selector.revise(chosen, verdict.decision, verdict.setting, reward, verdict=True)
        if inquiry := self._precedents.investigation_behind(verdict.decision):
            with suppress(NotFoundError):  # it had no effect, so it is not kept as long
                function = self._decisions.get(inquiry).chosen
                self._decisions.credit(Credit(inquiry, verdict.reward, verdict.reason, function))

    def _pay(self, outcome: Outcome, moment: Moment) -> float:
        if isinstance(outcome, Failed):
            return standard.FAILURE
        for credit in outcome.credits:
            self._decisions.credit(credit)
        return sum(self._ledger.enter(e, moment.decision, moment.time) for e in outcome.effects)
