from dataclasses import replace
from datetime import timedelta

import apsw
import pytest

from orrin.goals.executive import TICK, TURNS, Executive
from orrin.goals.model import Aim, Goal, Report
from orrin.goals.planner import MOST_TRIES, REPORT, Planner, Step, Waiting, reporting
from orrin.goals.reporting import DeliverReport
from orrin.goals.types import GoalKind
from orrin.values import origins
from orrin.values.outcomes import Done


def step(name, run=None, **fields):
    return Step(name=name, needs=frozenset(), gives=REPORT, run=run, **fields)


def pursue(world, *steps, kinds=(GoalKind.BRIEF,)):
    goals = world.features.goals
    goals.planner = Planner(steps)
    return [goals.manager.adopt(Aim(kind=kind, text="a topic")).id for kind in kinds]


def test_runnable_goals_share_the_time_and_the_users_get_most(world):
    turns = []

    def endless(goal):
        turns.append(goal.id)
        return Waiting(goal, world.clock.time() + 0.001)

    ids = pursue(
        world, step("toil", endless), kinds=[GoalKind.BRIEF] * 30 + [GoalKind.EXPLANATION] * 2
    )
    world.run(seconds=TICK * 30 - 1)
    users, own = ([turns.count(id_) for id_ in part] for part in (ids[:30], ids[30:]))
    assert len(turns) == 30 * sum(TURNS.values())
    assert max(users) - min(users) <= 1
    assert 0 < sum(own) < sum(users) / 5


def test_retries_are_capped_and_then_the_goal_fails_openly(world):
    tries = []
    pursue(world, step("break", lambda goal: tries.append(goal) or 1 / 0))
    world.run(hours=1)
    assert len(tries) == MOST_TRIES
    assert "ZeroDivisionError" in world.told()[0]
    assert world.agent.goals.get(1).state == "failed"


def test_a_goal_does_not_close_without_evidence_on_the_ledger(world, monkeypatch):
    pursue(world, step("claim", lambda goal: reporting(goal, Report("done", origins.USER))))
    with monkeypatch.context() as patch:
        patch.setattr(DeliverReport, "run", lambda *_: Done("said so, and did nothing"))
        world.run(hours=1)
        assert world.agent.goals.get(1).state == "open"
    world.run(hours=1)
    assert (world.agent.goals.get(1).state, world.told()) == ("done", ["done"])


def test_an_aim_cannot_be_changed(world):
    world.agent.say("Remind me in an hour to stretch")
    repository = world.features.goals.repository
    goal = repository.get(1)
    with pytest.raises(apsw.ConstraintError, match="fixed"):
        repository.save(replace(goal, aim=replace(goal.aim, text="to do less")))


def test_a_goal_cancelled_during_its_turn_says_nothing(world):
    def overtaken(goal):
        world.agent.goals.cancel(goal.id)
        return reporting(goal, Report("too late", origins.USER))

    pursue(world, step("slow", overtaken))
    world.run(hours=1)
    assert (world.agent.goals.get(1).state, world.told()) == ("cancelled", [])


@pytest.mark.parametrize(
    ("available", "allowed", "expected"),
    [(True, {"briefs"}, "ask"), (False, {"briefs"}, "quote"), (True, set(), "quote")],
)
def test_an_llm_step_is_planned_only_when_available_and_allowed(available, allowed, expected):
    planner = Planner(
        [step("quote", cost=2), step("ask", llm_caller="briefs")], lambda _: available
    )
    goal = Goal(aim=Aim(kind=GoalKind.BRIEF, llm_callable_by=frozenset(allowed)), created=0, due=0)
    assert [each.name for each in planner.plan(goal)] == [expected]


def test_on_a_virtual_clock_a_waiting_goal_costs_no_steps(world, monkeypatch):
    world.agent.say("Remind me in 3 days to water the ferns")
    steps, step = [], Executive.step
    monkeypatch.setattr(Executive, "step", lambda self: steps.append(1) or step(self))
    world.agent.run_for(timedelta(hours=2))
    assert len(steps) < 10
