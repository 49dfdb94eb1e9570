"""Which fact, item or thing a later statement or a note is about."""

from datetime import timedelta

import pytest

PETROL = ["I spent 40 euros on petrol", "I spent 55 euros on petrol"]
ON_PETROL = "How much did I spend on petrol in total?"
DIESEL = ["I spent £30 on diesel", "I spent £12 on lunch"]
HOUSE = """# House
## Bills
| Service | Provider | Monthly | Renews |
|---|---|---|---|
| Broadband | Zen | £38 | 12 April |

## Car insurance
My car is insured with Aviva. The excess is £250.
"""


def tell(world, *messages):
    return [world.agent.say(each).text for each in messages][-1]


def lead(world, *messages):
    return tell(world, *messages).splitlines()[0]


def test_a_correction_that_names_its_subject_is_not_of_the_last_fact(world):
    facts = "Omar lives in Dubai", "The launch is on 14 November"
    assert tell(world, *facts, "I was wrong about Omar, he's in Doha") == "Noted."
    assert lead(world, "Where does Omar live?") == "in Doha"
    assert "Omar" not in tell(world, "When is the launch?")


def test_a_pronoun_is_of_what_its_own_sentence_named(world):
    facts = "I have a gym membership", "My passport is in the drawer"
    assert tell(world, *facts, "Nearly cancelled the gym but decided to keep it") == "Noted."
    assert tell(world, "Do I have a gym membership?").startswith("“I have a gym membership”")


@pytest.mark.parametrize(
    ("messages", "total"),
    [
        ([*PETROL, "Sorry, the second petrol was 50 euros, not 55", ON_PETROL], "90 euros"),
        ([*PETROL, "Actually the first petrol came to 45 euros", ON_PETROL], "100 euros"),
        ([*PETROL, ON_PETROL, "Sorry, it was 50, not 55", ON_PETROL], "90 euros"),
        ([*PETROL, "My locker is 55", "No, it's 50, not 55", ON_PETROL], "95 euros"),
        ([*PETROL, "Another 20 euros today", ON_PETROL], "115 euros"),
        ([*DIESEL, "How much have I spent on diesel in total?"], "30 pounds"),
        (
            [*DIESEL, "Another £45.50 on diesel today", "How much have I spent altogether?"],
            "87.50 pounds",
        ),
        ([*DIESEL, "Actually lunch was £14", "How much have I spent altogether?"], "44 pounds"),
        (
            [*DIESEL, "I spent £4 on tea, not lunch", "How much have I spent altogether?"],
            "34 pounds",
        ),
        (["I ran 5 km", "Another 3 km today", "How far have I run in total?"], "8 km"),
    ],
)
def test_a_sum_follows_corrections_and_fragments(world, messages, total):
    assert lead(world, *messages) == f"{total} in total"


def test_no_sum_is_given_until_it_is_known_which_item_was_corrected(world):
    assert lead(world, *PETROL, "Sorry, the petrol was 50 euros", ON_PETROL).startswith(
        "I can't tell"
    )
    assert lead(world, "Sorry, the petrol was 50 euros, not 40", ON_PETROL) == "105 euros in total"


def test_a_bare_correction_after_a_sum_picks_no_item(world):
    assert "I can't tell what that corrects" in tell(world, *PETROL, ON_PETROL, "Sorry, it was 50")


def test_a_sum_shows_what_it_could_not_count(world):
    reply = tell(world, *PETROL, "I got a 10 euro refund on the petrol", ON_PETROL).splitlines()
    assert reply[0] == "95 euros in total, not counting the last one below"
    assert "refund" in reply[-1]


@pytest.mark.parametrize(
    ("fact", "later", "question", "value"),
    [
        (
            "The wedding is on 9 May",
            "The wedding photographer cancelled",
            "When is the wedding?",
            "on 9 May",
        ),
        (
            "Anna works at Pfizer",
            "Anna left her umbrella here",
            "Where does Anna work?",
            "at Pfizer",
        ),
        ("Rent is $1400 a month", "Paid the rent", "How much is the rent?", "$1400 a month"),
        (
            "My passport is in the safe",
            "My passport expires in 2029",
            "Where's my passport?",
            "in the safe",
        ),
        (
            "The vet is on Chapel Street",
            "The bakery on King Street closed down",
            "Where is the vet?",
            "on Chapel Street",
        ),
        (
            "Our plumber is Ian Webb",
            "Ian replaced the kitchen tap",
            "Who is our plumber?",
            "Ian Webb",
        ),
    ],
)
def test_news_of_something_else_leaves_the_value_first(world, fact, later, question, value):
    assert lead(world, fact, later, question) == value


@pytest.mark.parametrize(
    ("fact", "later", "question"),
    [
        (
            "The venue is Ashton Hall",
            "Ashton Hall fell through. We've booked The Old Barn",
            "What's the venue?",
        ),
        ("I live at 14 Elm Road", "We moved! We're at 3 Harbour View now", "Where do I live?"),
        (
            "The guest room is painted yellow",
            "We repainted the guest room sage green",
            "What colour is the guest room?",
        ),
        ("My bike is in the shed", "Someone nicked my bike", "Where's my bike?"),
        ("I go to the gym on Mondays", "I cancelled my gym pass", "When do I go to the gym?"),
        ("Anna works at Pfizer", "Anna left her job at Pfizer", "Where does Anna work?"),
        ("The party starts at 7", "make that 8 for the party", "When does the party start?"),
    ],
)
def test_a_change_is_quoted_whole_and_first(world, fact, later, question):
    _, first, *rest = tell(world, fact, later, question).splitlines()
    assert first.startswith(f"“{later}”")
    assert all(each.startswith(f"Earlier: “{fact}”") for each in rest)


def test_an_ending_with_a_successor_is_not_called_an_ending(world):
    tell(world, "The venue is Ashton Hall", "Ashton Hall fell through. We've booked The Old Barn")
    assert lead(world, "What's the venue?") == "This may have changed."


@pytest.mark.parametrize("news", ["Gary quit the choir", "Chris and Dana split up"])
def test_news_of_someone_is_kept(world, news):
    assert tell(world, news) == "Noted."


def test_a_note_that_contradicts_what_was_told_shows_both(world, ask):
    tell(world, "Our hotel in Lisbon is the Mundial")
    world.clock.advance(timedelta(days=1))
    reply = ask(
        "Which hotel are we staying at?", trip="# Lisbon\nWe are staying at the Hotel Tivoli."
    )
    assert 0 <= reply.find("Tivoli") < reply.find("Mundial")


@pytest.mark.parametrize("verdict", ["That's wrong", "no, that isn't right", "Wrong answer."])
def test_calling_an_answer_wrong_rates_it_and_is_no_fact(world, verdict):
    tell(world, "My locker is 12")
    answer = world.agent.say("What is my locker?")
    assert "marked that answer as wrong" in tell(world, verdict)
    world.agent.settle()
    assert "you rated the reply not useful" in str(world.agent.why(answer.decision))
    assert tell(world, "What is my locker?") == answer.text


def test_what_is_under_another_heading_is_of_another_thing(ask):
    assert "£250" in ask("What's the excess on my car insurance?", house=HOUSE)
    for question in ("What's the excess on my home insurance?", "Who is my home insurance with?"):
        assert ask(question).startswith("I don't know.")


def test_the_one_sum_in_a_row_is_its_price(ask):
    assert ask("How much is broadband?", house=HOUSE).startswith("£38 (Broadband, Monthly)")


@pytest.mark.parametrize(
    ("fact", "question", "short"),
    [
        (
            "The staging server is at 10.0.0.12",
            "What's the staging server address?",
            "at 10.0.0.12",
        ),
        ("As of this month I charge $100 an hour", "What's my hourly rate?", "$100"),
        ("I weigh 79 kg this morning", "How much do I weigh?", "79 kg"),
    ],
)
def test_a_short_answer_is_the_value_alone(world, fact, question, short):
    assert lead(world, fact, question) == short


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("who has my drill", "i lent my drill to pete"),
        ("what school does jake go to", "jake goes to hillside primary"),
        ("where are we going in july", "we are going to crete in july"),
        ("how much did i pay for the sofa", "i paid 450 for the sofa"),
        ("where is noor from", None),
    ],
)
def test_names_typed_without_capitals_and_a_price_without_a_currency(world, question, fact):
    for each in (
        "i lent my drill to pete",
        "jake goes to hillside primary",
        "we are going to crete in july",
        "noor is allergic to shellfish",
        "i paid 450 for the sofa",
    ):
        world.agent.say(each)
    assert [source.text for source in world.agent.say(question).sources] == [fact] * bool(fact)
