"""What people say after setting a goal."""

from datetime import timedelta

import pytest

STRETCH = "Remind me tomorrow at 8pm to stretch"
DAILY = "Remind me every day at 8pm to stretch"


def upcoming(world):
    return [f"{goal.next:%a %H:%M}" for goal in world.agent.goals.all()]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ((STRETCH, "move it to 9"), ["Tue 21:00"]),
        ((STRETCH, "move it to tomorrow morning"), ["Tue 09:00"]),
        ((STRETCH, "move it by 2 hours"), ["Tue 22:00"]),
        ((STRETCH, "move it an hour earlier"), ["Tue 19:00"]),
        ((STRETCH, "push it back a day"), ["Wed 20:00"]),
        ((STRETCH, "no, 6pm"), ["Tue 18:00"]),
        ((STRETCH, "actually make it 6pm"), ["Tue 18:00"]),
        ((STRETCH, "move it to 3/4 at 11am", "4 March"), ["Thu 11:00"]),
        ((STRETCH, "snooze the stretch reminder for an hour"), ["Tue 21:00"]),
        ((DAILY, "postpone it for an hour"), ["Mon 21:00"]),
        ((DAILY, "postpone it by 12 hours"), ["Tue 08:00"]),
        (("set a timer for 10 minutes", "Add 5 minutes to the timer"), ["Mon 09:15"]),
        (("set a timer for 10 minutes", "take two minutes off it"), ["Mon 09:08"]),
        ((DAILY, "skip tonights stretch reminder"), ["Tue 20:00"]),
        ((DAILY, "pause the stretch reminder until thursday"), ["Thu 20:00"]),
        (("remind me tomorrow", "at 10am", "to eat"), ["Tue 10:00"]),
        (("remind me to eat", "20 minutes"), ["Mon 09:20"]),
        ((STRETCH, "cancel my 8pm reminder"), []),
        ((STRETCH, "don't remind me to stretch"), []),
        ((DAILY, "cancel today's reminder"), ["Tue 20:00"]),
        ((STRETCH, "remind me to eat", "cancel that"), ["Tue 20:00"]),
        (("remind me at 5pm", "to eat"), ["Mon 17:00"]),
    ],
)
def test_a_follow_up_changes_what_was_meant(world, messages, expected):
    for message in messages:
        world.agent.say(message)
    assert upcoming(world) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("snooze 10", ["Mon 09:12"]),
        ("remind me again in 10 minutes", ["Mon 09:12"]),
        ("postpone it by 10 minutes", ["Mon 09:12"]),
        ("move it to 5pm", ["Mon 17:00"]),
        ("cancel that", []),
    ],
)
def test_it_is_the_reminder_that_has_just_gone_off(world, message, expected):
    world.agent.say("Remind me in 1 minute to eat")
    world.agent.say(STRETCH)
    world.run(minutes=2)
    world.agent.say(message)
    assert upcoming(world) == ["Tue 20:00", *expected]
    assert all("to eat" in goal.title for goal in world.agent.goals.all()[1:])


def test_a_correction_long_afterwards_changes_nothing(world):
    world.agent.say(STRETCH)
    world.run(minutes=5)
    world.agent.say("no, 6pm")
    assert upcoming(world) == ["Tue 20:00"]


def test_a_days_reminders_can_be_listed(world):
    world.agent.say(STRETCH)
    world.agent.say("Remind me at noon to eat")
    assert world.agent.say("Do I have any reminders today?").text.startswith("2. remind you to eat")
    assert "eat" not in world.agent.say("What are my reminders for tomorrow?").text


@pytest.mark.parametrize(
    ("when", "change", "expected"),
    [
        ("on the 1st of every month at 8am", "to the 2nd", ["Tue 2 08:00", "Fri 2 08:00"]),
        ("on the 1st of every month at 8am", "to 3 April", ["Sat 3 08:00", "Sat 1 08:00"]),
        ("every day at 8pm", "to 10pm tonight", ["Mon 1 22:00", "Tue 2 20:00"]),
        ("every day at 8pm", "to 6pm today", ["Mon 1 18:00", "Tue 2 20:00"]),
        ("every day at 8am", "to 10pm tonight", ["Mon 1 22:00", "Tue 2 08:00"]),
        ("every day at 8pm", "to 9", ["Mon 1 21:00", "Tue 2 21:00"]),
        ("every day at 8am and 8pm", "from 8pm to 9pm", ["Mon 1 21:00", "Tue 2 08:00"]),
        ("every other Friday", "to Thursday", ["Thu 4 09:00", "Thu 18 09:00"]),
        ("every other Friday", "to 5pm", ["Fri 5 17:00", "Fri 19 17:00"]),
        ("every Friday", "to Thursday", ["Thu 4 09:00", "Thu 11 09:00"]),
        ("every Friday", "to this Thursday", ["Thu 4 09:00", "Fri 12 09:00"]),
        ("Tuesdays and Fridays", "from Friday to Thursday", ["Tue 2 09:00", "Thu 4 09:00"]),
        ("on the first Friday of every month", "to Tuesday", ["Tue 2 09:00", "Tue 6 09:00"]),
        ("every 2 hours", "to 10:15am", ["Mon 1 10:15", "Mon 1 13:00"]),
    ],
)
def test_a_change_to_a_series_changes_only_what_it_names(make_world, when, change, expected):
    world = make_world(idle_sleep=3600)
    world.agent.say(f"Remind me {when} to pay the rent")
    world.agent.say(f"Change the rent reminder {change}")
    while len(world.told()) < 2:
        soonest = min(goal.next for goal in world.agent.goals.all())
        world.clock.advance(timedelta(seconds=soonest.timestamp() - world.clock.time()))
        world.run(minutes=1)
    assert [f"{n.time:%a} {n.time.day} {n.time:%H:%M}" for n in world.agent.notices()] == expected


@pytest.mark.parametrize(
    ("when", "change", "answer", "title"),
    [
        ("every day at 8am and 8pm", "9pm", "from 8pm to 9pm", "every day at 08:00 and 21:00"),
        ("every day at 8pm", "Friday", "every Friday", "every Friday at 20:00"),
    ],
)
def test_a_change_that_could_mean_more_gets_a_question(world, when, change, answer, title):
    world.agent.say(f"Remind me {when} to stretch")
    before = world.agent.goals.all()
    assert "nswer as in" in world.agent.say(f"move it to {change}").text
    assert world.agent.goals.all() == before
    world.agent.say(answer)
    assert [goal.title for goal in world.agent.goals.all()] == [f"remind you to stretch, {title}"]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["Set an alarm for four thirty tomorrow", "am"], ["Tue 04:30"]),
        (["Set an alarm for six forty-five am tomorrow"], ["Tue 06:45"]),
        (["Remind me to call Ada at four oh five tomorrow"], ["Tue 16:05"]),
        (["Set an alarm for tomorrow four thirty"], []),
        (["Remind me to call Ada four thirty tomorrow"], []),
    ],
)
def test_a_time_in_words_is_read_or_asked_about(world, messages, expected):
    replies = [world.agent.say(message).text for message in messages]
    assert upcoming(world) == expected
    assert expected or "?" in replies[0]


def test_a_snoozed_reminder_is_listed_and_moved_by_its_new_day(world):
    world.agent.say(STRETCH)
    world.agent.say("snooze it until Friday 8pm")
    assert "Friday" in world.agent.say("What are my reminders?").text
    assert "stretch" not in world.agent.say("What are my reminders for tomorrow?").text
    world.agent.say("move it to 9pm")
    assert upcoming(world) == ["Fri 21:00"]


def test_a_second_snooze_replaces_the_first(world):
    world.agent.say("Remind me in 1 minute to eat")
    world.run(minutes=2)
    world.logs("ERROR disk on fire")
    for when in ("in 1 hour", "in 2 hours"):
        world.agent.say(f"snooze goal 1 until {when}")
        for notice in world.agent.notices():
            world.agent.feed.snooze(notice.id, when)
    assert upcoming(world) == ["Mon 11:02", "Mon 11:02"]


@pytest.mark.parametrize(("length", "expected"), [("30 min", "Mon 09:32"), ("1h", "Mon 10:02")])
def test_a_bare_length_snoozes_what_has_just_gone_off(world, length, expected):
    world.agent.say("remind me in 1 minute to stretch")
    world.run(minutes=2)
    assert "to stretch" in world.agent.say(length).text
    assert upcoming(world) == [expected]


def test_a_paused_reminder_comes_back_once_at_its_usual_time(world):
    world.agent.say(DAILY)
    world.agent.say("pause the stretch reminder until tomorrow")
    world.restart(days=1, hours=10, minutes=59)
    assert world.told() == []
    world.run(minutes=3)
    assert (len(world.told()), upcoming(world)) == (1, ["Wed 20:00"])


def test_next_friday_in_this_week_is_pointed_out(world):
    assert "“move it to 12 March”" in world.agent.say("remind me next Friday to swim").text
