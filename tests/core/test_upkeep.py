from datetime import timedelta

import pytest

from orrin import NotFoundError


def test_time_spent_closed_is_accounted_for(world):
    world.logs("ERROR disk on fire")
    cycles = world.agent.status().cycles
    world.restart(hours=8)
    world.agent.settle()
    status = world.agent.status()
    assert status.closed_seconds == 8 * 3600
    assert cycles < status.cycles < cycles + 5
    assert status.signals["surprise"] < 0.2
    assert world.thoughts()[-1].startswith("Back after 8 hours away")


def test_a_clock_set_back_does_not_stop_the_loop(world):
    world.run(minutes=5)
    world.clock.advance(timedelta(days=-2))
    before = world.agent.status().cycles
    world.run(minutes=5)
    assert world.agent.status().cycles >= before + 10
    assert world.logs("ERROR disk on fire")


def test_old_records_expire_but_what_the_user_said_stays(world):
    world.agent.say("My locker is number 12")
    world.write("a.md", "text")
    (notice,) = world.logs("ERROR disk on fire")
    routine = next(t.decision for t in world.agent.thoughts() if "a.md" in t.text)
    world.restart(days=40)
    world.run(hours=7)
    with pytest.raises(NotFoundError):
        world.agent.why(routine)
    assert world.agent.why(notice.decision).chosen == "notify"
    world.restart(days=400)
    world.run(hours=7)
    assert world.told() == []
    assert "12" in world.agent.say("What is my locker number?").text


def test_quiet_cycles_do_not_touch_the_disk(world):
    world.run(minutes=2)
    log = world.home / "orrin.db-wal"
    before = log.read_bytes()
    world.run(minutes=10)
    assert log.read_bytes() == before
    world.run(minutes=10)
    assert log.read_bytes() != before


def test_idle_work_condenses_repeated_observations(world):
    def observations():
        return [m for m in world.agent.recall("draft changed", 100) if "was changed" in m.text]

    for number in range(12):
        world.write("draft.md", "x" * number)
        world.run(minutes=40)
    assert sum("was changed" in thought for thought in world.thoughts()) > 8
    assert 0 < len(observations()) < 5
    seen = sum("was changed" in thought for thought in world.thoughts())
    assert 5 < sum(memory.repeats for memory in observations()) <= seen
