"""Stage 7: pay immediate reward, queue delayed credit, and settle what has come due."""

from orrin.effects import standard
from orrin.effects.ledger import Ledger
from orrin.loop.council import Council
from orrin.loop.execute import Result
from orrin.regulation.regulator import Regulator
from orrin.selection.decisions import Decisions
from orrin.selection.selector import Choice, Selector
from orrin.values.functions import Moment
from orrin.values.outcomes import Failed, Outcome
from orrin.values.peers import Act


class Rewarder:
    def __init__(
        self,
        ledger: Ledger,
        decisions: Decisions,
        selector: Selector,
        regulator: Regulator,
        council: Council,
    ) -> None:
        self._ledger = ledger
        self._decisions = decisions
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
        for due in self._decisions.settle():
            error = self._selector.revise(
                due.function, due.decision, due.setting, due.reward, verdict=due.verdict
            )
            self._regulator.after_experience(error, due.reason)
        return reward

    def _pay(self, outcome: Outcome, moment: Moment) -> float:
        if isinstance(outcome, Failed):
            return standard.FAILURE
        for credit in outcome.credits:
            self._decisions.credit(credit)
        return sum(self._ledger.enter(e, moment.decision, moment.time) for e in outcome.effects)
