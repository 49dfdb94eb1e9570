from random import Random

import pytest

from orrin.base.clock import DAY, HOUR
from orrin.senses.rules.mining import RuleMiner, Turn
from orrin.senses.rules.rule import Rule
from orrin.values.percepts import Happening

CAUSE, EFFECT = "INFO reindex started", "ERROR search timed out"


def arrivals(random, mean_gap, days=20):
    time = 0.0
    while (time := time + random.expovariate(1 / mean_gap)) < days * DAY:
        yield time


def found_in(streams):
    miner = RuleMiner()
    merged = sorted((time, key) for key, times in streams.items() for time in times)
    turns = [d for time, key in merged for d in miner.witness(Happening(key, key, "host", time, 1))]
    return {(d.cause.key, d.effect.key) for d in turns if d.turn is Turn.FOUND}


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_rule_is_found_among_independent_streams(seed):
    random = Random(seed)
    streams = {name: list(arrivals(random, random.uniform(1, 6) * HOUR)) for name in "abcdefgh"}
    streams["b"] += [t + random.uniform(20, 280) for t in streams["a"] if random.random() < 0.85]
    assert found_in(streams) == {("a", "b")}


def test_streams_that_only_share_their_busy_hours_yield_no_rule():
    random = Random(0)
    streams = {n: [t for t in arrivals(random, 400) if t % DAY < 4 * HOUR] for n in "abcdef"}
    assert found_in(streams) == set()


def episode(world, *, follows=True, pause=70):
    """The notices that the cause brings."""
    notices = world.logs(CAUSE)
    world.run(minutes=2)
    world.logs(*[EFFECT] * follows)
    world.run(minutes=pause)
    return notices


def learn(world):
    return [len(episode(world)) for _ in range(8)]


def test_a_rule_warns_early_and_is_paid_once_for_coming_true(world):
    assert learn(world)[:5] == [0] * 5
    world.restart()
    (notice,) = episode(world)
    assert notice.text.startswith("Early warning: “INFO reindex started” in app.log")
    assert "has followed it within 5 minutes 6 times out of 6, after about 2 minutes" in notice.text
    warnings = [world.agent.why(n.decision) for n in world.agent.notices() if "Early" in n.text]
    assert [[credit.reason for credit in each.credits] for each in warnings] == [
        ["the prediction came true"],
        [],
        [],
    ]


def test_a_rule_that_stops_holding_is_dropped(world):
    learn(world)
    assert world.features.logs.causes.regularities()
    warnings = [len(episode(world, follows=False)) for _ in range(8)]
    assert (warnings[0], warnings[-2:]) == (1, [0, 0])
    assert world.features.logs.causes.regularities() == []
    assert any(thought.startswith("No longer holds") for thought in world.thoughts())


def test_a_prediction_is_not_scored_while_orrin_is_closed(world):
    learn(world)
    before = world.features.logs.causes.regularities()
    world.logs(CAUSE)
    world.clock.sleep(HOUR)
    world.agent.settle()
    world.logs("WARN something else")
    assert world.features.logs.causes.regularities() == before


def test_a_few_long_waits_do_not_promise_time_to_act():
    rule = Rule("effect")
    for lead in (1, 2, 280, 0, 1, 240, 1, 3):
        rule.score(lead, chance=0.01)
    assert not rule.is_worth_interrupting()


def test_a_rule_that_often_fails_gives_no_warning_even_to_one_who_likes_them(world):
    learn(world)
    world.agent.rate(world.agent.notices()[-2].id, useful=True)
    for follows in (False, True, False, True, False, True):
        episode(world, follows=follows)
    assert world.features.logs.causes.regularities()
    assert episode(world) == []


def test_a_warning_can_be_rated_away(world):
    learn(world)
    warning, error = world.agent.notices()[-2:]
    assert error.text.startswith("As warned: ")
    world.agent.rate(warning.id, useful=False)
    assert episode(world) == []
    assert world.agent.notices()[-1] == error


def test_a_nightly_job_brings_no_warnings(make_world):
    world = make_world(idle_sleep=3600)
    assert not any(episode(world, pause=24 * 60 - 2) for _ in range(9))
    assert world.features.logs.causes.regularities()


def test_a_rule_explains_a_percept_that_is_no_log_line(world):
    for number in range(8):
        world.write("deploy.toml", f"version = {'1' * (number + 1)}")
        world.run(seconds=90)
        world.perceive("latency is high", kind="series.high", intensity=0.8, surprise=0.8)
        world.run(hours=1)
    assert "90 seconds earlier came “notes/deploy.toml was changed”" in world.told()[-1]


def test_a_new_rule_becomes_a_goal_of_orrins_own_to_test_it(world):
    learn(world)
    for _ in range(3):
        episode(world)
    (goal,) = [each for each in world.agent.goals.all(closed_too=True) if each.kind == "rule test"]
    assert goal.state == "done"
    assert sum(text.startswith("This still holds") for text in world.held()) == 1
