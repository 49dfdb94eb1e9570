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
Don't unmute cron
Don't send that email
Never order from that shop again
You don't have to remind me
Do not play any music""".splitlines()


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
        ("Don't send me alerts about redis", "Muted"),
        ("I don't eat pork", "Noted."),
        ("Never been to Spain", "Noted."),
        ("Remember: never mix bleach and ammonia", "Noted."),
    ],
)
def test_a_polite_request_or_one_that_is_a_negation_is_carried_out(say, text, reply):
    assert say(text).startswith(reply)


def test_what_was_taken_for_a_prohibition_can_still_be_kept(say):
    say("Never feed the dog grapes")
    assert say("Remember that") == "Noted."
    assert "grapes" in say("What should I never feed the dog?")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How do I cancel a reminder?", "as in “Cancel the reminder"),
        ("how can I start a timer", "as in “Set a timer"),
        ("What do I say to empty a list?", "as in “Clear the shopping list"),
        ("How do I have you watch a directory?", "`orrin watch PATH`"),
        ("how do I get notifications on my phone", "`orrin channels add`"),
        ("How do I change a tyre?", "I don't know"),
    ],
)
def test_a_question_of_how_to_use_it_gets_the_wording_or_the_command(world, question, answer):
    assert answer in world.agent.say(question).text


def test_a_question_of_how_goes_to_memory_first(say):
    say("To cancel the alarm, hold the red key on the panel")
    assert "red key" in say("How do I cancel the alarm?")


def test_a_bare_name_is_looked_up(say):
    say("Ada Byron is my landlady")
    assert "landlady" in say("Ada Byron")


def test_why_names_what_a_reply_rested_on(say):
    say("What is my locker code?")
    assert "from what you told me on 2027-03-01, since it has “locker”, “code”" in say("Why?")
    say("What is my shoe size?")
    assert "Nothing in your files" in say("Why did you say that?")
    say("Add tea to the shopping list")
    assert "as asking me to add to a list" in say("Why?")


def test_each_example_is_an_order_and_only_a_digest_is_ordered_by_a_question(world):
    intents = [e for e in world.features.conversation.every_intent() if e.name != "remember"]
    assert [t for e in intents for t in e.examples if mood_of(t, e) is not Mood.ORDER] == []
    asked = [e.name for e in intents if not e.only_reads and mood_of("Did you?", e) is Mood.ORDER]
    assert asked == ["digest"]


def test_an_emptied_list_and_cancelled_reminders_come_back_by_undo(world, say):
    say("add pay Bo on Friday to my to-do list")
    before = sorted(map(str, world.agent.use(Plans).items()))
    for name in ("shopping", "to-do"):
        say(f"Clear the {name} list")
        say("undo")
    assert sorted(map(str, world.agent.use(Plans).items())) == before
    times = [goal.next for goal in world.agent.goals.all()]
    assert "say “undo”" in say("Cancel all my reminders")
    say("undo")
    assert [goal.next for goal in world.agent.goals.all()] == times
