from datetime import datetime, timedelta, timezone
from random import Random
from zoneinfo import ZoneInfo

import pytest

from orrin import Orrin, Settings, VirtualClock
from orrin.goals.reporting import DeliverReport


@pytest.fixture
def world(make_world):
    return make_world(idle_sleep=3600)


def times(agent):
    return [f"{notice.time:%a %H:%M}" for notice in agent.notices()]


def test_a_reminder_arrives_on_time_and_closes_on_the_ledgers_evidence(world):
    reply = world.agent.say("Remind me in 20 minutes to stretch")
    assert "Monday 1 March 2027 at 09:20" in reply.text
    world.run(hours=1)
    (notice,) = world.agent.notices()
    assert (notice.text, f"{notice.time:%X}") == ("Reminder: stretch", "09:20:00")
    goal = world.agent.goals.get(1)
    assert (goal.state, goal.evidence) == ("done", notice.decision)
    assert world.agent.why(reply.decision).credits[0].reason == "goal 1 was met"


@pytest.mark.parametrize(
    ("zone", "hour", "phrase", "expected"),
    [
        (timezone(timedelta(hours=8)), 10, "in 2 minutes", ["Mon 10:20"]),
        (ZoneInfo("America/Vancouver"), 10, "daily at 08:30", ["Tue 08:30", "Wed 08:30"]),
        (ZoneInfo("Europe/Berlin"), 15, "at 9am", ["Tue 09:00"]),
    ],
)
def test_times_are_the_users_own(tmp_path, zone, hour, phrase, expected):
    with Orrin(tmp_path, clock=VirtualClock(datetime(2027, 3, 1, hour, 18, tzinfo=zone))) as agent:
        agent.say(f"Remind me {phrase} to stretch")
        agent.run_for(timedelta(days=2))
        assert times(agent) == expected


@pytest.mark.parametrize("restarts", [True, False])
def test_one_missed_several_times_over_comes_once_and_marked_late(world, restarts):
    world.agent.say("Remind me every day at 10:00 to stretch")
    world.restart(days=3) if restarts else world.clock.advance(timedelta(days=3))
    world.run(hours=2)
    assert times(world.agent) == ["Thu 09:00", "Thu 10:00"]
    assert ["late" in text for text in world.told()] == [True, False]


def test_a_clock_set_back_does_not_repeat_one(world):
    world.agent.say("Remind me every day at 10:00 to stretch")
    world.run(hours=2)
    world.clock.advance(timedelta(hours=-2))
    world.run(hours=3)
    assert len(world.told()) == 1


def test_a_crash_during_delivery_leaves_one_notice(world, monkeypatch):
    def die(*arguments, real=DeliverReport.run):
        real(*arguments)
        raise KeyboardInterrupt

    world.agent.say("Remind me in 1 minute to stretch")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(DeliverReport, "run", die)
        world.run(minutes=2)
    world.restart(hours=1)
    world.run(hours=1)
    assert len(world.told()) == 1


def test_none_is_lost_or_doubled_over_a_clock_change_with_random_restarts(world):
    random = Random(0)
    world.agent.say("Remind me every day at 02:30 to take the pill")
    while world.clock.now() < datetime(2027, 4, 5, 12, tzinfo=world.clock.zone):
        world.run(hours=random.uniform(1, 40))
        world.restart(hours=random.uniform(0, 9))
    world.agent.settle()
    days = [notice.time.date() for notice in world.agent.notices()]
    assert days == [days[0] + timedelta(days=n) for n in range(len(days))]
    assert len(days) >= 35


def test_learning_never_mutes_a_reminder(world):
    world.agent.say("Remind me every hour to stretch")
    for number in range(1, 15):
        world.run(hours=1)
        assert len(world.told()) == number
        world.agent.rate(world.agent.notices()[-1].id, useful=False)


@pytest.mark.parametrize(
    ("request_", "answer", "expected"),
    [
        ("Remind me to stretch", "in 5 minutes", "Mon 09:05"),
        ("Remind me tomorrow at 6 to stretch", "pm", "Tue 18:00"),
        ("Remind me tomorrow at 6 to stretch", "06:00", "Tue 06:00"),
        ("Remind me on 3/4 at 11am to stretch", "4 March", "Thu 11:00"),
    ],
)
def test_a_question_can_be_answered_by_the_next_message(world, request_, answer, expected):
    assert "?" in world.agent.say(request_).text
    assert world.agent.goals.all() == []
    world.restart()
    world.agent.say(answer)
    world.run(days=4)
    assert times(world.agent) == [expected]
    assert world.agent.status().memories == 0


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("Cancel the reminder to stretch", ["Mon 12:00"]),
        ("cancel goal 2", ["Tue 10:00"]),
        ("Stop reminding me to eat", ["Tue 10:00"]),
        ("cancel that", ["Tue 10:00"]),
        ("Cancel all reminders", []),
        ("Cancel the reminder", ["Mon 12:00", "Tue 10:00"]),
        ("Cancel the reminder to fly", ["Mon 12:00", "Tue 10:00"]),
        ("Move the stretch reminder to 5pm", ["Mon 12:00", "Tue 17:00"]),
        ("change goal 2 to Wednesday", ["Tue 10:00", "Wed 12:00"]),
        ("Snooze goal 2 until 3pm", ["Mon 15:00", "Tue 10:00"]),
    ],
)
def test_goals_are_managed_in_conversation(world, command, expected):
    world.agent.say("Remind me tomorrow at 10 to stretch")
    world.agent.say("Remind me at noon to eat")
    listing = world.agent.say("What are my reminders?").text
    assert "1. remind you to stretch" in listing
    assert "2. remind you to eat" in listing
    world.agent.say(command)
    world.run(days=3)
    assert times(world.agent) == expected
    assert not any("late" in text for text in world.told())


def test_snoozing_what_just_went_off_leaves_its_schedule_alone(world):
    world.agent.say("Remind me every day at 10:00 to stretch")
    world.run(minutes=61)
    world.agent.say("snooze for 15 minutes")
    world.run(days=1)
    assert times(world.agent) == ["Mon 10:00", "Mon 10:16", "Tue 10:00"]


def test_changing_the_time_of_a_recurring_one_keeps_its_days(tmp_path):
    clock = VirtualClock(datetime(2027, 3, 5, 7, tzinfo=ZoneInfo("UTC")))
    with Orrin(tmp_path, clock=clock, settings=Settings(idle_sleep=3600)) as agent:
        agent.say("Remind me every weekday at 8:30 to stretch")
        agent.say("Move it to 9:15")
        agent.run_for(timedelta(days=4))
        assert times(agent) == ["Fri 09:15", "Mon 09:15"]


def test_a_series_with_an_end_stops_there_even_once_changed(world):
    world.agent.say("Remind me every day at 8pm to take the pills for 3 days")
    assert "at 21:00 until Wednesday 3 March 2027" in world.agent.say("Move it to 9pm").text
    world.restart()
    world.run(days=5)
    assert [f"{each.time:%d %H}" for each in world.agent.notices()] == ["01 21", "02 21", "03 21"]
    assert world.agent.goals.all() == []


def test_to_skip_the_last_of_a_series_ends_it(world):
    world.agent.say("Remind me every day at 8pm until tomorrow to run")
    for _ in range(2):
        world.agent.say("Skip the next one")
    assert world.agent.goals.all() == []


@pytest.mark.parametrize(
    ("length", "until"), [("30 min", "09:35"), ("1h", "10:05"), ("10", "09:15")]
)
def test_a_bare_length_is_a_snooze(world, length, until):
    world.agent.say("Remind me in 5 minutes to stretch")
    world.run(minutes=5, seconds=1)
    assert f"{world.agent.goals.snooze(1, length).next:%H:%M}" == until
    assert until in world.agent.say(f"snooze {length}").text


@pytest.mark.parametrize(
    ("message", "titles"),
    [
        (
            "could you get a 12 minute egg timer going",
            ["of your egg timer, Monday 1 March 2027 at 09:12"],
        ),
        ("I'd like my alarm at 6am and 6:20am", ["at 06:00", "at 06:20"]),
        (
            "put the vet on my calendar for Friday at 3pm",
            ["“the vet”, Friday 5 March 2027 at 15:00"],
        ),
        (
            "I need to be reminded to phone Ada at noon",
            ["to phone Ada, Monday 1 March 2027 at 12:00"],
        ),
    ],
)
def test_a_request_need_not_follow_a_form(world, message, titles):
    assert world.agent.say(message).intent == "schedule"
    goals = world.agent.goals.all()
    assert [goal.title[-len(end) :] for goal, end in zip(goals, titles, strict=True)] == titles


def test_stopping_a_timer_cancels_no_reminder(world):
    world.agent.say("Remind me at noon to eat")
    world.agent.say("stop the timer")
    assert len(world.agent.goals.all()) == 1
