"""What is asked about, supposed or forbidden is not done."""

import pytest

from orrin.agenda.operations import Plans
from orrin.conversation.mood import Mood, mood_of

NO_ORDERS = """Did you clear the shopping list?
did you tick off milk
Have you removed eggs from the shopping list?
You cleared the shopping list?
Did you cancel the rent reminder?
Why did you cancel the rent reminder?
Can you tell me if you cancelled the rent reminder?
How do I cancel a reminder?
Can you show me how to clear the shopping list?
Is it possible to cancel the rent reminder?
Should I cancel the mow reminder?
Did you move the rent reminder to 5pm?
Did you set a timer for 10 minutes?
What if I cancel the rent reminder?
If I clear the shopping list, can I get it back?
Did you forget my locker code?
Did you mute nginx?
Should I unmute cron?
Please don't clear the shopping list
Don't take eggs off the list
I still need eggs, so don't take them off the shopping list
I don't want to cancel the rent reminder
I don't want the shopping list cleared
Could you not delete the rent reminder
I told you not to clear the shopping list
dont add tea to the shopping list
Don't mute the backup log
Never mute nginx
stop, don't clear the list
wait, don't cross off milk
Don't unmute cron""".splitlines()


def kept(world):
    agent = world.agent
    goals = [(goal.id, goal.next) for goal in agent.goals.all()]
    return goals, agent.use(Plans).items(), agent.incidents.mutes(), len(agent.recall("locker"))


@pytest.fixture
def say(world):
    for text in (
        "Add milk and eggs to the shopping list",
        "Remind me on Friday at 9am to pay the rent",
        "Remind me on Saturday at 9am to mow",
        "Mute cron",
        "My locker code is 4417",
    ):
        world.agent.say(text)
    return lambda text: world.agent.say(text).text


def test_a_question_a_supposition_or_a_negation_changes_nothing(world, say):
    before = kept(world)
    say("I might cancel the mow reminder")
    for text in NO_ORDERS:
        reply = say(text)
        assert (kept(world), reply == "Noted.") == (before, False), text


def test_the_reply_shows_how_things_stand_or_how_to_ask(say):
    assert say("Did you tick off milk?").startswith("Still there: milk.")
    assert "pay the rent" in say("Did you cancel the rent reminder?")
    assert "as in “Cancel the reminder" in say("Should I cancel the mow reminder?")
    assert say("Never mute nginx") == "All right, I have changed nothing."


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Can you cancel the rent reminder?", "Cancelled"),
        ("It would be great if you could cancel the rent reminder", "Cancelled"),
        ("Don't remind me about the rent any more", "Cancelled"),
        ("Don't let me forget to call Bo at 5pm", "I'll remind you"),
        ("Remind me at 5pm not to set the oven", "I'll remind you"),
        ("Don't tell me about deadlocks", "Muted"),
        ("Don't notify me about deadlocks", "Muted"),
        ("Is tea on the shopping list? If not, add it", "Added"),
        ("is tea on the shopping list if not add it", "Added"),
        ("I don't need eggs on the shopping list any more", "Removed"),
        ("Tell me if port 9 is not open", "I'll check"),
        ("I don't eat pork", "Noted."),
    ],
)
def test_a_polite_request_or_one_that_is_a_negation_is_carried_out(say, text, reply):
    assert say(text).startswith(reply)


def test_each_example_is_an_order_and_only_a_digest_is_ordered_by_a_question(world):
    intents = [e for e in world.features.conversation.every_intent() if e.name != "remember"]
    assert [t for e in intents for t in e.examples if mood_of(t, e) is not Mood.ORDER] == []
    asked = [e.name for e in intents if not e.only_reads and mood_of("Did you?", e) is Mood.ORDER]
    assert asked == ["digest"]


def test_an_emptied_list_comes_back_by_the_words_in_the_reply(world, say):
    say("add pay Bo on Friday to my to-do list")
    before = sorted(map(str, world.agent.use(Plans).items()))
    for name in ("shopping", "to-do"):
        say(say(f"Clear the {name} list").partition("“")[2].rstrip("”."))
    assert sorted(map(str, world.agent.use(Plans).items())) == before
    assert "To get one back" in say("Cancel all my reminders")
