"""Orrin notices a number in a log, writes an extractor, and watches the series."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.skills.numbers.cues import measures_in, readings_in, value_of


def serve(world, minutes, level=120, each=2, seed=0):
    """Returns the notices that it brings."""
    random, before = Random(seed), len(world.told())
    for _ in range(minutes):
        for _ in range(each):
            took = round(random.gauss(level, level / 12))
            world.append(f"INFO checkout request {random.randrange(10**6)} took {took} ms")
        world.append("INFO retry will be in 9000 ms")
        world.run(minutes=1)
    return world.agent.notices()[before:]


def written_by(world):
    decisions = (world.agent.why(each.decision) for each in world.agent.thoughts(limit=1000))
    return [each for each in decisions if each.chosen == "write_skill"]


@pytest.mark.parametrize("seed", range(3))
def test_a_number_becomes_a_series_and_its_jump_is_told(make_world, seed):
    world = make_world(seed=seed)
    assert serve(world, 60, seed=seed) == []
    (skill,) = world.agent.skills.all()
    version = world.agent.skills.get(skill.name).current
    assert (skill.name, version.author) == ("app-checkout-request-took", "self-started")
    assert version.file.startswith("custom_cognition/")
    assert version.check.unseen > 0
    (decision,) = written_by(world)
    assert [credit.amount for credit in decision.credits] == [0.4]
    world.restart(minutes=1)
    (notice,) = serve(world, 5, level=900)
    assert notice.text.startswith("checkout request took (ms) in app.log jumped")
    assert world.agent.status().faults == []
    assert world.agent.status().llm_calls == 0


def test_without_initiative_the_jump_goes_unseen(make_world):
    world = make_world(own_skills=False)
    assert serve(world, 60) + serve(world, 5, level=900) == []
    assert world.agent.skills.all() == []


def test_it_is_the_loop_that_decides(world):
    world.core.registry.unregister("write_skill")
    serve(world, 30)
    assert any("carries a number" in thought for thought in world.thoughts())
    assert world.agent.skills.all() == []


def test_one_slow_request_is_no_event(world):
    serve(world, 60, each=6)
    world.append("INFO checkout request 1 took 30000 ms")
    assert serve(world, 3, each=6) == []


def test_an_extractor_whose_findings_are_unwanted_is_silenced_and_retired(world):
    serve(world, 50)
    world.agent.rate(serve(world, 3, level=900)[0].id, useful=False)
    (skill,) = world.agent.skills.all()
    assert skill.verdicts == {"notice 1": False}
    world.features.skills.library.hear_verdict(skill.name, "notice 2", useful=False)
    assert world.agent.skills.all()[0].state == "demoted"
    held = len(world.held())
    assert serve(world, 3, level=900_000) == []
    assert len(world.held()) == held
    world.restart(days=31)
    world.run(hours=7)
    assert world.agent.skills.all()[0].state == "retired"
    serve(world, 30)
    assert len(world.agent.skills.all()) == 1


def test_a_torrent_is_sampled(world):
    serve(world, 15)
    sandbox, calls = world.features.skills.pipeline.sandbox, []
    run = sandbox.run
    sandbox.run = lambda *given: calls.append(given) or run(*given)
    world.append(*(f"INFO checkout request {n} took {100 + n % 40} ms" for n in range(30_000)))
    world.run(minutes=2)
    assert 0 < len(calls) <= 30
    assert world.core.store.value("SELECT count(*) FROM skill_sightings") < 200


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("INFO queue depth={n} worker=3", "42"),
        ("INFO GET /cart 200 {n}ms", "42 ms"),
        ("INFO imported {n} rows from feed", "42 rows"),
        ("INFO cache at {n}% of capacity", "42 %"),
        ("INFO sensor reading: {n},5", "42,5"),
        ('{{"level": "info", "msg": "query done", "duration_ms": {n}}}', "42"),
    ],
)
def test_numbers_are_found_however_they_are_written(world, line, read):
    random = Random(0)
    for _ in range(25):
        text = line.format(n=random.randrange(10, 99))
        if text.startswith("{"):
            with world.log.open("a") as log:
                print(text, file=log)
        else:
            world.append(text)
        world.run(seconds=20)
    world.run(minutes=5)
    (skill,) = world.agent.skills.all()
    assert world.agent.run_skill(skill.name, line.format(n=42)) == read
    assert world.agent.run_skill(skill.name, "INFO something else took 42 ms, depth=1") == ""


@pytest.mark.parametrize(
    "line",
    [
        "order {random} shipped",
        "connected pid={random} port={random}",
        "user_id={random} logged in from 10.0.0.{small}",
        "up for {rising} s",
        "retrying in 5 s",
        "reply status={small}",
        "running version 1.{small}.2",
    ],
)
def test_ids_counters_and_settings_are_not_measures(line):
    random = Random(0)
    lines = [
        line.format(random=random.randrange(10**5), small=random.randrange(99), rising=n)
        for n in range(30)
    ]
    assert list(measures_in(lines)) == []


@given(st.text("0123456789.,-=: msKB%took", max_size=40))
def test_whatever_is_read_is_a_number_or_nothing(line):
    for cue, reading in readings_in(line).items():
        assert reading.text.partition(" ")[0] in line
        assert isinstance(value_of(reading.text, cue.unit), float | None)
