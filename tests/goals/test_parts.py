"""Only the part that is named changes. It is Monday 1 March 2027, at 09:00."""

from datetime import timedelta

import pytest

TWICE = "every day at 8am and 8pm"
TWO_DAYS = "Mondays and Thursdays at 6pm"
DAILY = "every day at 8pm"
FAR = "on 15 June at 2pm"


def coming(world, number):
    world.restart()
    while len(world.told()) < number:
        soonest = min(goal.next for goal in world.agent.goals.all())
        world.clock.advance(timedelta(seconds=soonest.timestamp() - world.clock.time()))
        world.run(minutes=1)
    return ", ".join(f"{n.time:%a} {n.time.day} {n.time:%H}" for n in world.agent.notices())


@pytest.mark.parametrize(
    ("when", "messages", "expected"),
    [
        (TWICE, "Cancel the 8pm run reminder", "Tue 2 08, Wed 3 08"),
        (TWICE, "Cancel the morning run reminder", "Mon 1 20, Tue 2 20"),
        (TWICE, "Cancel tomorrow's run reminder", "Mon 1 20, Wed 3 08"),
        (TWICE, "Cancel tomorrow's 8am run reminder", "Mon 1 20, Tue 2 20, Wed 3 08"),
        (TWICE, "Skip the 8am run reminder", "Mon 1 20, Tue 2 20, Wed 3 08"),
        (TWICE, "Move the 8pm run reminder to 9", "Mon 1 21, Tue 2 08, Tue 2 21"),
        (TWICE, "Move tomorrow's run reminder to 9pm", "Mon 1 20, Tue 2 08, Tue 2 20"),
        (TWICE, "Cancel the 8 o'clock run reminder", "Mon 1 20, Tue 2 08"),
        (TWO_DAYS, "Cancel Thursday's run reminder", "Mon 1 18, Mon 8 18, Thu 11 18"),
        (TWO_DAYS, "Cancel Monday's run reminder", "Thu 4 18, Mon 8 18"),
        (TWO_DAYS, "Cancel goal 1 on Thursday", "Mon 1 18, Mon 8 18, Thu 11 18"),
        (TWO_DAYS, "Cancel the Thursday run reminder", "Mon 1 18, Mon 8 18, Mon 15 18"),
        (TWO_DAYS, "Stop reminding me to run on Thursdays", "Mon 1 18, Mon 8 18, Mon 15 18"),
        (TWO_DAYS, "Cancel Friday's run reminder", "Mon 1 18, Thu 4 18"),
        (TWO_DAYS, "Cancel the run reminder after Thursday", "Mon 1 18, Thu 4 18"),
        (
            TWO_DAYS,
            "Move Thursday's run reminder to 7pm",
            "Mon 1 18, Thu 4 19, Mon 8 18, Thu 11 18",
        ),
        (TWO_DAYS, "Move the Thursday reminder to 7pm", "Mon 1 18, Thu 4 19, Mon 8 18, Thu 11 19"),
        (TWO_DAYS, "Move it from 6pm Thursday to 7pm", "Mon 1 18, Thu 4 19, Mon 8 18"),
        (TWO_DAYS, "Move Thursday's reminder to Friday", "Mon 1 18, Fri 5 18, Mon 8 18, Thu 11 18"),
        (TWO_DAYS, "Postpone Thursday's run reminder by an hour", "Mon 1 18, Thu 4 19, Mon 8 18"),
        (TWO_DAYS, "Snooze Thursday's run reminder for an hour", "Mon 1 18, Thu 4 19, Mon 8 18"),
        (TWO_DAYS, "Change it to 7pm on Thursdays", "Mon 1 18, Thu 4 18"),
        (TWO_DAYS, "Change it to 7pm on Thursdays; every Thursday", "Thu 4 19, Thu 11 19"),
        (DAILY, "Cancel tomorrow's run reminder", "Mon 1 20, Wed 3 20"),
        (DAILY, "Don't remind me to run tomorrow", "Mon 1 20, Wed 3 20"),
        (DAILY, "Skip tonight's run reminder", "Tue 2 20, Wed 3 20"),
        (DAILY, "Cancel the next run reminder", "Tue 2 20, Wed 3 20"),
        (DAILY, "Skip it; skip it", "Wed 3 20, Thu 4 20"),
        (DAILY, "Skip tomorrow's run; move it to 9pm", "Mon 1 21, Wed 3 21"),
        (DAILY, "Cancel the run reminder on Tuesdays", "Mon 1 20, Wed 3 20"),
        (DAILY, "Move tomorrow's reminder to Friday", "Mon 1 20, Tue 2 20, Wed 3 20"),
        ("every 6 hours", "Skip tomorrow's run reminder", "Mon 1 15, Mon 1 21, Wed 3 03"),
        ("every other Friday", "Cancel Friday's run reminder", "Fri 19 09, Fri 2 09"),
    ],
)
def test_the_rest_of_a_series_goes_on(make_world, when, messages, expected):
    world = make_world(idle_sleep=3600)
    for message in (f"Remind me {when} to run", *messages.split("; ")):
        world.agent.say(message)
    assert coming(world, expected.count(",") + 1) == expected


@pytest.mark.parametrize(
    ("request_", "target"),
    [
        (f"{DAILY} to run", "the 8pm run reminder"),
        (f"{DAILY} to run", "the daily run reminder"),
        ("every Friday to run", "the Friday reminder"),
        ("tomorrow at 5pm to run", "tomorrow's run reminder"),
        (f"{TWO_DAYS} to send the Thursday report", "the Thursday report reminder"),
    ],
)
def test_a_part_that_is_all_of_it_cancels_the_goal(world, request_, target):
    world.agent.say(f"Remind me {request_}")
    assert world.agent.say(f"Cancel {target}").text.startswith("Cancelled")
    assert world.agent.goals.all() == []


def test_a_skipped_occasion_is_shown_and_not_listed_for_its_day(world):
    world.agent.say(f"Remind me {DAILY} to run")
    assert "not on Tuesday 2 March" in world.agent.say("Skip tomorrow's run reminder").text
    assert "run" not in world.agent.say("What are my reminders for tomorrow?").text


@pytest.mark.parametrize(
    ("when", "changes", "expected"),
    [
        (FAR, ["move it to the 16th"], "2027-06-16 14"),
        (FAR, ["move it to the 16th at 5pm"], "2027-06-16 17"),
        (FAR, ["move it to July"], "2027-07-15 14"),
        (FAR, ["move it to January"], "2028-01-15 14"),
        (FAR, ["move it to 2028"], "2028-06-15 14"),
        (FAR, ["move it to this Friday"], "2027-03-05 14"),
        (FAR, ["move it to tomorrow"], "2027-03-02 14"),
        (FAR, ["move it to Friday"], "2027-06-15 14"),
        (FAR, ["move it to Friday", "18 June"], "2027-06-18 14"),
        (FAR, ["move it to the 31st"], "2027-06-15 14"),
        ("on 30 June at 2pm", ["move it to the 1st"], "2027-06-30 14"),
        ("on 30 June at 2pm", ["move it to the 1st", "1 July"], "2027-07-01 14"),
        ("on 15 June 2029 at 2pm", ["move it to 20 June"], "2029-06-20 14"),
        ("every year on 15 June at 2pm", ["move it to July"], "2027-07-15 14"),
    ],
)
def test_what_a_change_leaves_out_of_a_date_stays_or_is_asked(world, when, changes, expected):
    world.agent.say(f"Remind me {when} to run")
    replies = [world.agent.say(change).text for change in changes]
    (goal,) = world.agent.goals.all()
    assert f"{goal.next:%F %H}" == expected
    assert goal.id > 1 or "?" in replies[0]


def test_a_start_is_said_once(world):
    reply = world.agent.say("Remind me every day at 9am starting next Monday to run")
    assert reply.text.count("8 March") == 1
