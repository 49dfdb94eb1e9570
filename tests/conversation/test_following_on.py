"""A message that goes on from the one before, and one that is typed in haste."""

import pytest

from orrin.agenda.operations import Plans
from orrin.conversation import likelihoods

STOCK = "add milk and eggs to my shopping list"
YOGA = "remind me about yoga every Monday and Thursday at 6pm"


def talk(world, conversation):
    return [world.agent.say(each) for each in conversation.split(" | ")][-1]


def goals(world):
    return [f"{goal.next:%a %d %H:%M}" for goal in world.agent.goals.all()]


def items(world):
    return [f"{each.list}: {each}" for each in world.agent.use(Plans).items()]


def agenda(world, days=7):
    return [f"{each.start:%a %d %H:%M}" for each in world.agent.use(Plans).agenda(days=days)]


@pytest.mark.parametrize(
    ("conversation", "left"),
    [
        ("and butter | oh and 2 kg of flour", "milk, eggs, butter, 2 kg of flour"),
        ("and call my brother", "milk, eggs"),
        ("chuck some jam on the list | tea onto the shopping list please", "milk, eggs, jam, tea"),
        ("i want to keep a list of films to watch", "milk, eggs"),
        ("replace the shopping list with the old one", "milk, eggs"),
        ("and thanks", "milk, eggs"),
        ("and tea | scratch that", "milk, eggs"),
        ("I bought the milk this morning", "milk, eggs"),
        ("I bought the milk this morning | yes", "eggs"),
        ("I bought the milk this morning | thanks | yes", "milk, eggs"),
        ("i got the eggs but not the milk | yes", "milk"),
        ("I didn't get the milk | yes", "milk, eggs"),
        ("The milk is in the fridge | yes", "milk, eggs"),
        ("we dont need eggs anymore | yes", "milk"),
        ("we're out of coffee | yes", "milk, eggs, coffee"),
        ("we're out of coffee | yes | undo", "milk, eggs"),
        ("undo", ""),
        ("clear it", ""),
        ("clear it | what's on my shopping list | undo that", "milk, eggs"),
        ("show all my lists", "milk, eggs"),
        ("take the milk off | no put it back", "eggs, milk"),
        ("show my shopping list | tick off the second one", "milk"),
        ("tick off the second one", "milk, eggs"),
        ("change milk to oat milk", "eggs, oat milk"),
        ("add mac and cheese to the shopping list", "milk, eggs, mac and cheese"),
    ],
)
def test_talk_of_a_list_goes_on(world, conversation, left):
    talk(world, f"{STOCK} | {conversation}")
    assert items(world) == [f"shopping: {each}" for each in left.split(", ") if each]


def test_an_item_is_moved_a_list_is_renamed_and_a_task_gets_a_day(world):
    talk(world, f"{STOCK} | move eggs to the market list | rename the market list to farm")
    talk(world, "add pay the rent to my to-do list | move the rent to Friday")
    assert items(world) == [
        "shopping: milk",
        "farm: eggs",
        "to-do: pay the rent (due Fri 2027-03-05)",
    ]


def test_a_series_of_tasks_is_split_and_a_part_of_one_does_not_tick_it_off(world):
    talk(world, "add clean garage, mow lawn and wash car to my todos | mark mow lawn as done")
    talk(world, "add buy nails and glue to my todos | tick off glue")
    assert items(world) == ["to-do: clean garage", "to-do: wash car", "to-do: buy nails and glue"]


def test_what_is_forgotten_cannot_be_brought_back_by_undo(world):
    talk(world, "The zinc bucket leaks | add zinc bucket to my shopping list | clear it")
    talk(world, "forget the zinc bucket | undo")
    assert items(world) == []


@pytest.mark.parametrize(
    ("conversation", "times"),
    [
        ("timer 10 min | add 5 min", ["Mon 01 09:15"]),
        ("set an egg timer for 6", ["Mon 01 09:06"]),
        ("remind me on Saturday to mow | 10am", ["Sat 06 10:00"]),
        ("remind me on Saturday to mow | undo", []),
        ("remind me on Saturday to mow | cancel that | oops I still need that", ["Sat 06 09:00"]),
        ("remind me to email Jo on wensday at 10", ["Wed 03 10:00"]),
        ("Please remember me to take my medicine at 21h", ["Mon 01 21:00"]),
        ("remind me at 5pm to call Bo | move call Bo to tomorrow", ["Tue 02 17:00"]),
        ("remind me at 5pm to call Bo | move the call up by 30 minutes", ["Mon 01 16:30"]),
        ("remind me at 5pm to call Bo | Oh, he is out, make it Friday instead", ["Fri 05 17:00"]),
        ("remind me at 5pm to post the letter | I posted the letter", ["Mon 01 17:00"]),
        ("remind me at 5pm to post the letter | I posted the letter | yes", []),
        (
            "remind me at 5pm to post the letter | I haven't posted the letter | yes",
            ["Mon 01 17:00"],
        ),
        ("set a timer for 10 minutes | make it 20", ["Mon 01 09:20"]),
        ("set a timer for 10 minutes | take off 2 minutes", ["Mon 01 09:08"]),
        ("remind me at 5pm to call Bo | move it to 6pm | undo", ["Mon 01 17:00"]),
        ("remind me at 3:30pm to leave | no wait four", ["Mon 01 16:00"]),
        ("remind me to book the MOT | later | I don't know yet | 4pm", ["Mon 01 16:00"]),
        (
            "set a pasta timer for 9 minutes | set an egg timer for 5 minutes | cancel the timer | "
            "the pasta one",
            ["Mon 01 09:05"],
        ),
        (
            f"{YOGA} | remind me at 4pm to call Al | skip today's yoga | actually cancel it",
            ["Mon 01 16:00"],
        ),
        (
            f"{YOGA} | remind me at 4pm to call Al | cancel the yoga reminder | cancel it",
            ["Mon 01 16:00"],
        ),
        (f"{YOGA} | Skip today's yoga, I already went", ["Thu 04 18:00"]),
        (f"{YOGA} | pause the yoga reminder for two weeks | undo", ["Mon 01 18:00"]),
        (f"{YOGA} | skip yoga this week | resume the yoga reminder", ["Mon 01 18:00"]),
        ("set a timer | 5", ["Mon 01 09:05"]),
        ("remind me to buy stamps | nah | tomorrow", []),
        ("remind me at 3pm to leave | not 3, 3:30", ["Mon 01 15:30"]),
        ("remind me at 3pm to leave | an hour earlier | 30 minutes later", ["Mon 01 14:30"]),
        ("remind me every day at 8am to rest | and at 8pm", ["Tue 02 08:00", "Mon 01 20:00"]),
        ("wake me at 7 on weekdays | and at 9 on weekends", ["Tue 02 07:00", "Sat 06 09:00"]),
        ("remind me at 3pm to leave | and at 5pm | undo", ["Mon 01 15:00"]),
        (f"{YOGA} | skip today's yoga | undo", ["Mon 01 18:00"]),
        ("remind me at 3pm to leave | My bus is on Friday at 6pm | ok | no, 7pm", ["Mon 01 15:00"]),
        ("remind me at 3pm to leave | My bus is on Friday at 6pm | make it 7pm", ["Mon 01 15:00"]),
        ("I have a checkup on Thursday at 2:30pm | remind me 2 hours before", ["Thu 04 12:30"]),
        (f"{YOGA} | cancel the yoga reminder while I am away", ["Mon 01 18:00"]),
        ("wake me up at half past seven", ["Tue 02 07:30"]),
        ("send me a notification at 10pm to lock the door", ["Mon 01 22:00"]),
        ("dentist thursday 3pm | remind me 1h before", ["Thu 04 14:00"]),
        ("The workshop is on Friday from 2 to 4pm | remind me an hour before", ["Fri 05 13:00"]),
        ("My insurance renews on April 2 | remind me two weeks before it renews", ["Fri 19 09:00"]),
        (f"{YOGA} | stop reminding me about yoga this week", ["Mon 08 18:00"]),
        (f"{YOGA} | don't remind me about yoga today", ["Thu 04 18:00"]),
        (f"{YOGA} | yoga today is cancelled | yes", ["Thu 04 18:00"]),
        (
            f"{YOGA} | pause the yoga reminder for two weeks | "
            "remove thursdays from the yoga reminder",
            ["Mon 15 18:00"],
        ),
        (
            "remind me every day at 8pm to rest | set an alarm for quarter to seven tomorrow | "
            "make that 7:30am",
            ["Mon 01 20:00", "Tue 02 07:30"],
        ),
        (
            "remind me every day at 8pm to rest | set an alarm for 6am every day | skip tomorrow",
            ["Mon 01 20:00", "Wed 03 06:00"],
        ),
    ],
)
def test_talk_of_a_reminder_goes_on(world, conversation, times):
    reply = talk(world, conversation)
    assert goals(world) == times, reply.text


@pytest.mark.parametrize(
    ("conversation", "task"),
    [
        ("remind me to call Anna at 4pm | no, Hannah", "to call Hannah"),
        ("remind me to call the plumber | actually its the roofer | at 4pm", "to call the roofer"),
        ("book haircut for saturday 11am | rename the haircut to barber", "“barber”"),
    ],
)
def test_the_words_of_a_reminder_are_put_right(world, conversation, task):
    talk(world, conversation)
    (goal,) = world.agent.goals.all()
    assert task in goal.title


def test_a_reminder_that_went_off_is_put_off_in_loose_words(world):
    world.agent.say("remind me in 5 minutes to check the oven")
    world.run(minutes=6)
    assert "check the oven" in world.agent.say("not now, remind me again at 5pm").text


@pytest.mark.parametrize(
    ("change", "entries"),
    [
        ("move lunch to Friday", ["Fri 05 12:30"]),
        ("move lunch to 1", ["Wed 03 13:00"]),
        ("Lunch got moved to 1:15pm", ["Wed 03 13:15"]),
        ("cancel lunch", []),
        ("move lunch to Friday | move lunch to Thursday", ["Thu 04 12:30"]),
        ("move lunch to Friday | cancel lunch", []),
        ("Note to self: cancel lunch", ["Wed 03 12:30"]),
        ("Did you cancel lunch?", ["Wed 03 12:30"]),
    ],
)
def test_an_event_that_was_told_is_moved_or_cancelled(world, change, entries):
    reply = talk(world, f"Lunch with Sara is on Wednesday at 12:30 | {change}")
    assert agenda(world) == entries, reply.text


@pytest.mark.parametrize(
    ("change", "entries"),
    [
        ("My dentist moved to 11", ["Thu 04 11:00", "Fri 05 14:00"]),
        ("The dentist is cancelled", ["Fri 05 14:00"]),
        ("Move my dentist to Saturday", ["Fri 05 14:00", "Sat 06 09:00"]),
        ("Jo's dentist is cancelled", ["Thu 04 09:00"]),
    ],
)
def test_a_change_to_my_event_leaves_that_of_another_person(world, change, entries):
    talk(world, "My dentist is on Thursday at 9am | Jo's dentist is on Friday at 2pm")
    reply = world.agent.say(change)
    assert agenda(world) == entries, reply.text


def test_an_appointment_is_meant_and_not_the_reminder_that_counts_from_it(world):
    talk(world, "put the dentist on my calendar for Friday at 3pm")
    talk(world, "remind me an hour before the dentist | Move the dentist to 4pm")
    world.agent.settle()
    assert sorted(goals(world)) == ["Fri 05 15:00", "Fri 05 16:00"]


def test_the_day_after_counts_from_the_day_asked_about(world):
    reply = talk(world, "what do I have on wednesday? | and the day after? | and the next day")
    assert reply.text == "Nothing on Friday 5 March."


def test_she_outlasts_a_message_that_names_nobody(world):
    talk(world, "My mum's birthday is on March 20th | Remind me a week before to get a present")
    assert world.agent.say("How many days until her birthday?").text.startswith("19 days")


def test_a_goal_is_found_by_its_words_in_a_loose_message(make_world):
    world = make_world(embeddings=True)
    talk(world, "put the broker call on my calendar for Friday at 3pm | timer 5 min")
    world.run(minutes=6)
    talk(world, "the broker call needs to be rescheduled to the 23rd")
    assert goals(world) == ["Tue 23 15:00"]
    talk(world, "take the broker call off the calendar its been called off")
    assert goals(world) == []


def test_a_deed_that_only_the_user_can_do_is_offered_as_a_task(make_world):
    world = make_world(embeddings=True)
    talk(world, "I need to transfer money to Bo on Friday | yes")
    assert items(world) == ["to-do: transfer money to Bo (due Fri 2027-03-05)"]


def test_there_may_be_nothing_to_undo(world):
    assert "can't undo" in talk(world, f"{STOCK} | The shed is green | undo").text
    assert len(items(world)) == 2


def test_a_short_message_leans_toward_what_was_spoken_of(world):
    def chance(after):
        likely = of("what else", world.features.conversation.every_intent(), after)
        return sum(p for name, p in likely.items() if name.startswith("list."))

    of = likelihoods.Likelihoods(world.features.memory.model, dict).of
    assert chance("list") > chance("") > chance("agenda")


def test_a_slip_in_a_request_is_mended_and_one_in_a_fact_or_a_task_is_not(make_world):
    world = make_world(embeddings=True)
    talk(world, "remnid me at 3pm to call tima | chnage it to 4pm")
    (goal,) = world.agent.goals.all()
    assert ("call tima" in goal.title, goals(world)) == (True, ["Mon 01 16:00"])
    world.agent.say("cancle the reminder to call")
    assert goals(world) == []
    world.agent.say("My neighbour has a timr shed")
    assert world.agent.recall("shed")[0].text == "My neighbour has a timr shed"


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("please phone the bakery", "I don't make calls. The nearest I can do is set a reminder"),
        ("order some more candles", "I don't buy anything. The nearest I can do is add to a list"),
        ("what's the weather in Turin", "I don't know. I don't look things up online."),
    ],
)
def test_a_refusal_says_why(make_world, text, reply):
    assert reply in make_world(embeddings=True).agent.say(text).text
