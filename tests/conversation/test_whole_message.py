"""Nothing is done in part, or to the wrong thing, for want of reading some of a message."""

import pytest

from orrin.agenda.operations import Plans

STOCK = "add milk, eggs and rice to my shopping list"
RENT = "remind me on Friday at 9am to pay the rent"
ALARM = "set an alarm for 7am"
WEEKDAYS = "set an alarm for 6:30am every weekday"
CALL = "remind me at 5pm to call mom"


def held(world):
    goals = [f"{goal.next:%a %d %H:%M}" for goal in world.agent.goals.all()]
    return [*goals, *(f"{e.list}: {e.text}" for e in world.agent.use(Plans).items())]


def test_an_exception_a_second_request_or_another_thing_changes_nothing(world):
    for each in (RENT, ALARM, STOCK):
        world.agent.say(each)
    before = held(world)
    for message in (
        "delete it",
        "cancel that",
        "clear everything except milk from my shopping list",
        "remove everything but eggs from my shopping list",
        "empty the shopping list apart from the rice",
        "clear the shopping list and keep the milk",
        "take eggs off the list, not rice",
        "remove oat milk from the shopping list",
        "cancel all reminders except the rent one",
        "cancel all reminders but the rent one",
        "stop the timer",
        "cancel all timers",
        "add 5 minutes to the timer",
        "add tea to my shopping list and remind me at 5 to go shopping",
        "remind me at 5pm to go out and add tea to my shopping list",
        "add tea to my shopping list and phone Bo",
        "remove milk from the shopping list and add tea",
        "set an alarm for 6am, then cancel the rent reminder",
        "what's on my shopping list and remind me at 5pm to go",
        "remind me to stretch tomorrow from 2 to 4",
        "remind me tomorrow 10 to 11 to stretch",
        "make a new list called camping",
        "clear the completed items from my shopping list",
        "remove the done items from my shopping list",
        "clear the checked items off my shopping list",
    ):
        reply = world.agent.say(message)
        assert (held(world), reply.intent == "remember") == (before, False), (message, reply.text)
    assert "exception" in world.agent.say("cancel all reminders except the rent one").text


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([ALARM, "set a timer for 5 minutes", "stop the timer"], ["Tue 02 07:00"]),
        ([ALARM, "set a timer for 5 minutes", "cancel my alarm"], ["Mon 01 09:05"]),
        ([WEEKDAYS, "no alarm tomorrow"], ["Wed 03 06:30"]),
        (["no alarm tomorrow", "no alarm at 7"], []),
        (["set a timer for 90 minutes", "make it 20 minutes longer"], ["Mon 01 10:50"]),
        (["set a timer for 90 minutes", "make the timer 20 minutes shorter"], ["Mon 01 10:10"]),
        ([CALL, "remind me at 6pm to call mom instead of 5"], ["Mon 01 18:00"]),
        ([CALL, "remind me to call mom at 6pm instead of 5pm"], ["Mon 01 18:00"]),
        ([CALL, "remind me at 6pm to buy 6 eggs instead of 5"], ["Mon 01 17:00", "Mon 01 18:00"]),
        (
            ["add peanut butter to my shopping list", "take butter off the shopping list"],
            ["shopping: peanut butter"],
        ),
        (["add call the plumber to my to-do list", "take the plumber off my to-do list"], []),
        ([STOCK, "remove all the items from my shopping list"], []),
        (
            [STOCK, "i dont need eggs on the list anymore"],
            ["shopping: milk", "shopping: rice"],
        ),
        ([RENT, "thanks", "delete it"], []),
        (["remind me at 5pm to leave work", "cancel the leave work reminder"], []),
        (["add bar soap to my shopping list", "take bar soap off the list"], []),
        (["remind me at 5pm to lock up and set the alarm"], ["Mon 01 17:00"]),
        (["put meeting on my calendar tomorrow 10 to 11"], ["Tue 02 10:00"]),
        (["block off friday 2 to 4 for studying"], ["Fri 05 14:00"]),
        (["put drinks on my calendar on Friday 9-11pm"], ["Fri 05 21:00"]),
        (["add yoga to my calendar tomorrow between 11 and 1pm"], ["Tue 02 11:00"]),
        (["remind me to stretch tomorrow from 2 to 4", "2pm"], ["Tue 02 14:00"]),
        (["remind me tomorrow at 10 to 11 to stretch"], ["Tue 02 10:50"]),
        (["remind me tomorrow to read pages 5 to 10"], ["Tue 02 09:00"]),
        (["remind me at 5pm to move the call from 2 to 4"], ["Mon 01 17:00"]),
        (["schedule lunch with karen tomorrow at noon"], ["Tue 02 12:00"]),
        (["set an alarm for 6:30am", ALARM, "cancel my 6 30 alarm"], ["Tue 02 07:00"]),
        (["um remind me uh to call bob tomorrow afternoon"], ["Tue 02 15:00"]),
        (["wake me up at quarter to seven tomorrow"], ["Tue 02 06:45"]),
        (["i need bananas put them on the shopping list"], ["shopping: bananas"]),
        (["add toliet paper to shoping list"], ["shopping: toliet paper"]),
        (["make a new list called camping", "add pegs to it"], ["camping: pegs"]),
        (
            ["add pegs to a new list called camping", "add rope to my campng list"],
            ["camping: pegs", "camping: rope"],
        ),
    ],
)
def test_what_is_held_after(world, messages, expected):
    replies = [world.agent.say(each).text for each in messages]
    assert held(world) == expected, replies


def test_no_alarm_on_a_day_skips_that_day_alone(world):
    world.agent.say(WEEKDAYS)
    world.agent.say("no alarm this friday")
    days = [each.start.day for each in world.agent.use(Plans).agenda(days=9)]
    assert days[:4] == [2, 3, 4, 8]


def test_reminders_are_not_muted_as_a_word(world):
    assert "snooze" in world.agent.say("mute my reminders for an hour").text
    assert world.agent.say("what is muted?").text == "Nothing is muted."


def test_a_misspelt_order_is_no_fact(world):
    reply = world.agent.say("set alram for 9am")
    assert (world.agent.status().memories, held(world)) == (0, ["Tue 02 09:00"]), reply.text


def test_an_event_called_off_is_kept_and_its_reminder_is_pointed_out(world):
    world.agent.say("put the dentist on my calendar for Friday at 3pm")
    reply = world.agent.say("the dentist is cancelled")
    assert (reply.intent, held(world)) == ("remember", ["Fri 05 15:00"])
    assert reply.text.endswith("Shall I cancel goal 1?")
    world.agent.say("yes")
    assert held(world) == []
    assert "goal" not in world.agent.say("the picnic is cancelled").text


def test_a_weekend_is_both_of_its_days(world):
    world.agent.say("remind me every day at 8pm to take my pills")
    world.agent.say("turn off the pills reminder this weekend")
    days = [each.start.day for each in world.agent.use(Plans).agenda(days=8)]
    assert days[:6] == [1, 2, 3, 4, 5, 8]


def test_an_event_that_moves_to_another_day_keeps_its_time(world):
    world.agent.say("The vet is on Friday at 3pm")
    world.agent.say("remind me a day before the vet")
    for day in (12, 19):
        world.agent.say(f"the vet moved to the {day}th")
        world.agent.settle()
        assert held(world) == [f"Thu {day - 1} 15:00"]


def test_a_date_in_a_note_is_counted_to_and_from(world):
    world.write("car.md", "# Car\n\nIt is blue. The insurance renews on 20 March 2027.\n")
    world.agent.settle()
    world.agent.say("remind me a week before the insurance renews")
    world.run(seconds=700)
    assert held(world) == ["Sat 13 09:00"]
    assert "19 days" in world.agent.say("how many days until the insurance renews").text


def test_an_appointment_is_found_by_what_people_ask(world):
    world.agent.say("put a dentist appointment on my calendar for thursday at 2")
    for question in (
        "what time is my dentist appointment",
        "how many meetings do i have this week",
        "whats next",
    ):
        assert "Thu 4 Mar 14:00" in world.agent.say(question).text, question


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("anna likes tulips", "remember"),
        ("i need a plumber", "unsupported"),
    ],
)
def test_a_short_fact_is_kept_and_a_want_is_declined(world, message, intent):
    assert world.agent.say(message).intent == intent
