"""What people say after setting a goal."""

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
        (("remind me to eat", "20 minutes"), ["Mon 09:20"]),
        ((STRETCH, "cancel my 8pm reminder"), []),
        ((STRETCH, "don't remind me to stretch"), []),
        ((DAILY, "cancel today's reminder"), ["Mon 20:00"]),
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
