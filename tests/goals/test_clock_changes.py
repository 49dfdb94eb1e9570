from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from orrin.base import clock


@pytest.fixture
def world(make_world):
    return make_world(idle_sleep=3600)


def times(world, after=0):
    return [f"{notice.time:%d %H:%M}" for notice in world.agent.notices()[after:]]


@pytest.mark.parametrize("restarts", [True, False])
@pytest.mark.parametrize(
    ("when", "zone", "expected"),
    [
        ("every day at 8am", "America/New_York", ["02 08:00", "03 08:00", "04 08:00"]),
        ("every other day at 8am", "America/New_York", ["02 08:00", "04 08:00"]),
        ("every day at 8am", "Asia/Tokyo", ["02 08:00", "03 08:00", "04 08:00"]),
        ("tomorrow at 8am", "America/New_York", ["02 02:00"]),
    ],
)
def test_a_recurring_time_follows_the_new_zone(world, when, zone, expected, restarts):
    world.agent.say(f"Remind me {when} to stretch")
    world.run(minutes=1)
    world.clock.zone = ZoneInfo(zone)
    if restarts:
        world.restart()
    world.run(days=3, hours=8)
    assert times(world) == expected
    assert all("08:00" in goal.title for goal in world.agent.goals.all())


@pytest.mark.parametrize("restarts", [True, False])
def test_reminders_go_on_after_a_jump_ahead_is_corrected(world, restarts):
    world.agent.say("Remind me every day at 8am to stretch")
    world.agent.say("Remind me on Wednesday at noon to eat")
    for days in (30, -30):
        if restarts:
            world.restart(days=days)
        else:
            world.clock.advance(timedelta(days=days))
        world.run(minutes=2)
    world.run(days=3)
    assert times(world, after=2) == ["02 08:00", "03 08:00", "03 12:00", "04 08:00"]


def test_the_system_clock_follows_the_systems_zone(monkeypatch):
    monkeypatch.setattr(clock, "MINUTE", 0)
    with monkeypatch.context() as travel:
        travel.setenv("TZ", "Europe/London")
        following, fixed = clock.SystemClock(), clock.SystemClock(ZoneInfo("Europe/London"))
        travel.setenv("TZ", "America/New_York")
        following.time(), fixed.time()
        assert (str(following.zone), str(fixed.zone)) == ("America/New_York", "Europe/London")
    following.time()
