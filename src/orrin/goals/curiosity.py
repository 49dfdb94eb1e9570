"""Goals of Orrin's own, raised by its demand to understand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from orrin.base.clock import DAY, HOUR, Clock
from orrin.base.text.display import shorten
from orrin.base.text.words import ALARM_TERMS, steady_terms, terms
from orrin.goals.manager import GoalManager
from orrin.goals.model import OWN_KINDS, Aim, Goal, Report
from orrin.goals.planner import REPORT, DeadEnd, Step, StepResult, Waiting, reporting
from orrin.goals.repository import GoalRepository
from orrin.goals.types import GoalKind
from orrin.memory.memories import Memories
from orrin.senses.rules.model import CausalModel
from orrin.values import origins
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Done, Outcome
from orrin.values.payloads import Topic
from orrin.values.peers import View
from orrin.values.percepts import IMPORTANT, Urge
from orrin.values.regulation import Demand
from orrin.values.workspace import Candidate

WRITING = "writing"
"""The event that something was written down or told."""

MOST_OWN = 5
PRESSING = 0.3
"""The demand to understand that it takes: more than one stray error leaves behind."""

GIVEN_UP_AFTER = 7 * DAY
HELD = 0.4
MORE_TRIALS = 3
_TO_EXPLAIN = "demand.explain"
_TO_TEST = "demand.test"


@dataclass(frozen=True)
class Curiosity:
    """Proposes the latest trouble as something to explain, or a new rule as something to test."""

    repository: GoalRepository
    name = "curiosity"

    def observe(self, view: View) -> Iterator[Candidate]:
        demand = view.levels.demands[Demand.UNDERSTAND]
        for focus in (act.focus for act in reversed(view.acts)):
            is_trouble = focus.kind.startswith("log.") and focus.importance >= IMPORTANT
            rule = focus.percepts[0].payload if focus.kind == "rule.found" else None
            if isinstance(rule, Topic) and demand >= PRESSING / 3:
                yield from self._propose(_TO_TEST, "Still to be tested", rule, focus)
                return
            if is_trouble and demand >= PRESSING:
                trouble = Topic(focus.percepts[0].content)
                yield from self._propose(_TO_EXPLAIN, "Still unexplained", trouble, focus)
                return

    def _propose(
        self, kind: str, label: str, topic: Topic, focus: Candidate
    ) -> Iterator[Candidate]:
        known = {tuple(steady_terms(goal.aim.text)) for goal in self.repository.own()}
        is_new = tuple(steady_terms(topic.text)) not in known
        if is_new and self.repository.count_open(OWN_KINDS) < MOST_OWN:
            yield Candidate(
                kind=kind,
                text=f"{label}: {topic.text}",
                theme=f"{kind}:{focus.theme}",
                intensity=0.3,
                urge=Urge.EXAMINE,
                payload=topic,
            )


@dataclass(frozen=True)
class AdoptGoal:
    manager: GoalManager
    spec = Spec(
        name="adopt_goal", effort=Effort.LIGHT, serves=Urge.EXAMINE, relieves=Demand.UNDERSTAND
    )

    def applies(self, moment: Moment) -> bool:
        is_proposed = moment.focus is not None and moment.focus.kind in (_TO_EXPLAIN, _TO_TEST)
        return is_proposed and self.manager.repository.count_open(OWN_KINDS) < MOST_OWN

    def run(self, moment: Moment) -> Outcome:
        topic = moment.subject.payload
        assert isinstance(topic, Topic)
        kind = GoalKind.RULE_TEST if topic.rule else GoalKind.EXPLANATION
        aim = Aim(kind=kind, text=topic.text, rule=topic.rule)
        return Done(f"took it up as goal {self.manager.adopt(aim, moment.decision).id}")


@dataclass(frozen=True)
class OwnSteps:
    memories: Memories
    causes: CausalModel
    clock: Clock

    def __iter__(self) -> Iterator[Step]:
        needs = frozenset({GoalKind.EXPLANATION})
        yield Step(name="look through your notes", needs=needs, gives=REPORT, run=self._explain)
        needs = frozenset({GoalKind.RULE_TEST})
        yield Step(name="wait for more trials", needs=needs, gives=REPORT, run=self._test)

    def _test(self, goal: Goal) -> StepResult:
        if not (standing := self.causes.standing(goal.aim.rule)):
            return reporting(
                goal, Report(f"This did not last: {goal.aim.text}", origins.ORRIN, HELD)
            )
        trials, wording, origin = standing
        goal = replace(goal, mark=goal.mark or (trials,))
        if trials >= goal.mark[0] + MORE_TRIALS:
            return reporting(goal, Report(f"This still holds: {wording}", origin, HELD))
        if self.clock.time() >= goal.created + GIVEN_UP_AFTER:
            return DeadEnd("its cause came too seldom in a week")
        return Waiting(goal, self.clock.time() + HOUR)

    def _explain(self, goal: Goal) -> StepResult:
        """What it finds is for the digest: nobody asked."""
        subject = set(steady_terms(goal.aim.text)) - ALARM_TERMS
        for memory in self.memories.about_event(goal.aim.text, 20):
            shared = len(subject.intersection(terms(memory.text)))
            if shared >= max(2, len(subject) / 2):
                found = f"{origins.label(memory.origin)} says “{shorten(memory.text, 300)}”"
                text = f"About “{shorten(goal.aim.text, 120)}”: {found}"
                return reporting(goal, Report(text, memory.origin, HELD))
        if self.clock.time() >= (deadline := goal.created + GIVEN_UP_AFTER):
            return DeadEnd("nothing you wrote in a week spoke of it")
        return Waiting(goal, deadline, WRITING)
