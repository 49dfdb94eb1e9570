"""Facts that are corrected, end or fall due; and counting and joining them."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.memory.restatements import gist_of


def tell(world, *facts, days=0):
    replies = [world.agent.say(fact).text for fact in facts]
    world.clock.advance(timedelta(days=days))
    return replies


def cited(world, question):
    return [source.text for source in world.agent.say(question).sources]


def test_a_correction_replaces_what_it_corrects(world, ask):
    tell(world, "The party is on 4 July", "Sorry, I got that wrong, the party is on 14 July")
    reply = ask("When is the party?")
    assert (reply.splitlines()[0], " 4 July" in reply) == ("on 14 July", False)


@pytest.mark.parametrize(
    ("fact", "ending", "question"),
    [
        ("I take metformin every morning", "I stopped taking metformin", "What do I take?"),
        ("I take metformin", "I don't take metformin any more", "What do I take?"),
        ("My gym is PureFit", "I cancelled my gym membership", "Which gym do I go to?"),
        ("I drive a Skoda", "I sold the Skoda", "What do I drive?"),
        ("I work at Siemens", "I got laid off last week", "Where do I work?"),
        ("I owe Tom 50 euros", "I paid it back", "How much do I owe Tom?"),
    ],
)
def test_what_has_ended_is_said_to_have_ended(world, ask, fact, ending, question):
    tell(world, fact, ending)
    assert ask(question).startswith(f"That has ended.\n“{ending}”")


def test_when_unsure_both_are_shown_with_their_dates_the_latest_first(world, ask):
    tell(world, "I live at 12 Elm Street", days=7)
    tell(world, "We've moved, we're at 3 Oak Road now")
    assert ask("Where do I live?").splitlines() == [
        "at 3 Oak Road",
        "“We've moved, we're at 3 Oak Road now” (you told me, 2027-03-08)",
        "Earlier: “I live at 12 Elm Street” (you told me, 2027-03-01)",
    ]


@pytest.mark.parametrize(
    ("fact", "later", "question"),
    [
        ("I take aspirin", "I stopped taking the bus", "What do I take?"),
        ("I live in Ghent", "My brother has moved to Oslo", "Where do I live?"),
        ("I live in Ghent", "I moved the key to the shed", "Where do I live?"),
        ("I owe Ravi 20 euros", "I paid Nina back", "How much do I owe Ravi?"),
        ("Tom is my dentist", "I paid Tom back", "Who is my dentist?"),
        ("I owe Kim 9 euros", "Kim and I are having lunch", "How much do I owe Kim?"),
        ("I owe Kim 9 euros", "I saw Kim at the shops", "How much do I owe Kim?"),
        ("I swim on Mondays", "I stopped swimming on Fridays", "When do I swim?"),
        ("I drive a Skoda", "I nearly sold the Skoda", "What do I drive?"),
        ("I drive a Skoda", "The Skoda needs new tyres", "What do I drive?"),
        ("The rent is 900 euros", "I paid the rent on 3 March", "How much is the rent?"),
        ("My gym is PureFit", "I didn't go to the gym today", "What is my gym?"),
        ("Tom owes me 40 euros", "Tom's flight is now at 16:05", "How much does Tom owe me?"),
        ("I work at Acme", "I don't like the coffee at work", "Where do I work?"),
        (
            "The freezer has six drawers",
            "I was promoted in April",
            "How many drawers has the freezer?",
        ),
        ("I drive a Skoda", "I washed the Skoda", "What do I drive?"),
        ("The tiler is called Ben", "I've been taken off call", "What is the tiler called?"),
        ("Jorge's wife is called Lucia", "My wife quit her job", "Who is Jorge's wife?"),
        ("I drive a Clio", "My neighbour sold his Clio", "What do I drive?"),
        ("The vet is on Mill Road", "My vet is Dr Shaw", "Where is the vet?"),
        ("My locker number is 12", "Actually my desk number is 9", "What is my locker number?"),
    ],
)
def test_a_change_to_something_else_leaves_a_fact_standing(world, fact, later, question):
    tell(world, fact, later)
    assert cited(world, question) == [fact]


def test_a_fact_holds_again_when_it_is_resumed_or_its_ending_is_forgotten(world):
    tell(
        world, "I drive a Skoda", "I sold the Skoda", "I take zinc", "I stopped taking zinc", days=9
    )
    world.agent.forget("sold the Skoda")
    tell(world, "I take zinc")
    assert cited(world, "What do I drive?") + cited(world, "What do I take?") == [
        "I drive a Skoda",
        "I take zinc",
    ]


def test_a_correction_that_names_nothing_is_about_the_fact_last_quoted(world, ask):
    tell(world, "My locker number is 12", "My desk number is 7", "What is my locker number?")
    assert tell(world, "No, it's 14") == [
        "Noted. I take that to be about “My locker number is 12”."
    ]
    world.restart(days=1)
    assert ask("What is my locker number?").startswith("14\n“No, it's 14”")
    assert cited(world, "What is my desk number?") == ["My desk number is 7"]


def test_a_terse_correction_is_not_taken_for_an_order(world, ask):
    tell(world, "The table is booked for six people", "Make that eight")
    assert ask("How many people is the table booked for?").startswith("eight\n")


def test_a_later_note_leads_and_the_conflict_is_shown(world, ask):
    tell(world, "The hotel is the Avenida", days=1)
    lead, later, earlier = ask("Which hotel?", trip="The hotel is the Miramar.").splitlines()
    assert (lead, "trip.md" in later, "Avenida" in earlier) == ("the Miramar", True, True)


def test_what_is_told_ends_what_a_note_says(world, ask):
    ask("Hello", health="I take metformin every morning.")
    tell(world, "I stopped taking metformin")
    assert ask("What do I take?").startswith("That has ended.")


def test_tomorrow_counts_from_the_day_on_which_it_was_said(world, ask):
    world.agent.remember("The electrician is coming tomorrow")
    tell(world, days=1)
    assert "electrician" in ask("Who is coming today?")
    assert ask("When is the electrician coming?").startswith("Tuesday 2027-03-02\n")
    from_memory = world.features.memory.answerer.about  # the agenda also takes such questions
    assert from_memory("Who is coming today?").best().lead == "The electrician"
    assert from_memory("Who is coming tomorrow?").best() is None
    tell(world, days=8)
    assert "electrician" not in ask("Who is coming tomorrow?")


@pytest.mark.parametrize(("when", "place"), [("yesterday", "Pho Bar"), ("on Saturday", "canteen")])
def test_a_daily_note_is_of_the_day_in_its_name(ask, when, place):
    lunches = {"2027-02-27": "the canteen", "2027-02-28": "Pho Bar", "2027-03-01": "home"}
    notes = {name: f"Had lunch at {where}." for name, where in lunches.items()}
    assert place in ask(f"Where did I have lunch {when}?", **notes).splitlines()[0]


def test_where_a_car_is_parked_is_where_it_is(world, ask):
    tell(world, "I parked on level 3", days=1)
    note = "# Car insurance\n\nThe car is insured in Leeds."
    assert ask("Where is my car?", car=note).startswith("on level 3\n")


def test_amounts_are_added_and_the_items_shown(world, ask):
    tell(world, "I spent 40 euros on petrol", "I spent 55 euros on petrol")
    assert ask("How much in total?").splitlines() == [
        "95 euros in total",
        "“I spent 40 euros on petrol” (you told me, 2027-03-01)",
        "“I spent 55 euros on petrol” (you told me, 2027-03-01)",
    ]


@pytest.mark.parametrize(
    ("facts", "question", "lead"),
    [
        (
            ["I spent €1,200.50 on rent", "I paid 3,5 euros for tea"],
            "How much did I spend?",
            "1,204.00 euros",
        ),
        (
            ["I spent £4 on tea", "I spent $5 on tea"],
            "How much did I spend on tea?",
            "4 pounds and 5 dollars",
        ),
        (
            ["I spent £4 on tea", "I spent £5 on tea", "Sorry, it was 6"],
            "How much did I spend on tea?",
            "10 pounds",
        ),
        (
            ["I spent £4 on tea", "Ana spent £9 on tea", "I spent £7 on jam", "I spent £5 on tea"],
            "How much did I spend on tea?",
            "9 pounds",
        ),
        (["I ran 5 km", "I ran 7.5 km on 27 February"], "How many km have I run?", "12.5 km"),
        (
            ["I spent £7 on jam and £5 on tea", "I spent £4 on tea"],
            "How much did I spend on tea?",
            "9 pounds",
        ),
        (
            ["I spent £7 on jam and £5 on tea", "Tom paid me £9", "I paid £1"],
            "How much did I spend?",
            "13 pounds",
        ),
        (
            ["I spent £4 on tea", "I spent £5 on tea", "Actually I spent £3 on tea, not £4"],
            "How much did I spend on tea?",
            "8 pounds",
        ),
        (
            ["I went to the gym", "I went to the gym twice last week"],
            "How many times did I go to the gym?",
            "3",
        ),
        (["I read Dune", "I read Emma"], "How many books have I read?", "2"),
        (
            ["I have a cat called Miso", "I have two cats in Hull"],
            "How many cats do I have in all?",
            "3",
        ),
    ],
)
def test_what_adds_up(world, ask, facts, question, lead):
    for fact in facts:
        tell(world, fact) if fact.startswith("Sorry") else tell(world, f"Remember that {fact}")
    assert ask(question).splitlines()[0] == f"{lead} in total"


def test_a_deed_told_on_two_days_was_done_twice_and_a_period_picks_among_them(world, ask):
    for days in (7, 1, 0):
        tell(world, "I spent 40 euros on petrol", "I spent 40 euros on petrol", days=days)
    assert ask("How much did I spend on petrol?").startswith("120 euros in total")
    assert ask("How much did I spend on petrol this week?").startswith("80 euros in total")


def test_two_statements_of_how_much_there_is_do_not_add_up(world, ask):
    tell(world, "I have 3 chairs", "I have 4 chairs")
    assert ask("How many chairs do I have?").startswith("4\n")


@pytest.mark.parametrize(
    "links",
    [["My sister's husband is Tom"], ["Ana is married to Tom", "My sister is Ana"]],
)
def test_facts_are_joined_when_one_names_the_other(make_world, links):
    def sources(**settings):
        world = make_world(**settings)
        tell(world, *links, "Tom works at Acme", "Ana works at Initech")
        return cited(world, "Where does my sister's husband work?")

    assert sources() == ["Tom works at Acme", *links]
    assert sources(inner_loop=False) == []


def test_a_link_that_has_ended_joins_nothing(world):
    tell(world, "My landlord is Tom", "Tom lives in Hull", "Tom is no longer my landlord")
    assert cited(world, "Where does my landlord live?") == []


_WORDS = """I my Ana Ana's is was not now stopped sold paid back moved to it no , sorry spent 40 €5
1,2.3 euros km tomorrow last week Friday 31 May 29 February car key in on total times and . 部署"""
_OPENINGS = [
    "How much did",
    "How many",
    "How many times",
    "Where is",
    "When is",
    "Who is",
    "What",
    "",
]
phrases = st.lists(st.sampled_from(_WORDS.split()), min_size=1, max_size=7).map(" ".join)


def test_any_statements_and_questions_bring_only_words_that_were_said(world):
    said = set()

    @given(st.lists(phrases, max_size=3), st.sampled_from(_OPENINGS), phrases)
    def check(statements, opening, rest):
        said.update(statements)
        for each in statements:
            world.agent.remember(each)
        inquiry = world.features.memory.answerer.about(f"{opening} {rest}?")
        inquiry.search_again()
        for answer in inquiry.drafts().values():
            assert str(answer)
            assert all(any(quote.text in each for each in said) for quote in answer.quotes)

    check()


def test_a_fact_told_again_in_other_words_is_not_new(world):
    wordings = ("My dentist is Dr Lind", "Dr. Lind is my dentist", "Our dentist's name is Dr Lind.")
    assert tell(world, *wordings) == ["Noted."] * 3
    assert [(each.text, each.repeats) for each in world.agent.recall("dentist")] == [
        (wordings[0], 3)
    ]


@pytest.mark.parametrize(
    "pair",
    [
        ("Tom owes me 40", "I owe Tom 40"),
        ("I sit in row A", "I sit in row"),
        ("I like C++", "I like C#"),
        ("It is -5", "It is 5"),
        ("The dose is 1.5 mg", "The dose is 15 mg"),
        ("Ana is vegan", "Ana is not vegan"),
        ("Ana is vegan", "Ana was vegan"),
        ("My car is red", "Her car is red"),
    ],
)
def test_wordings_that_differ_in_substance_are_two_facts(pair):
    assert gist_of(pair[0]) != gist_of(pair[1])


@pytest.mark.parametrize("ended", [0, 1])
@pytest.mark.parametrize(
    ("fact", "ending", "details", "question"),
    [
        (
            "I take aspirin {}",
            "I stopped taking aspirin {}",
            ("in the morning", "at night"),
            "When do I take aspirin?",
        ),
        (
            "I play chess on {}",
            "I stopped playing chess on {}",
            ("Mondays", "Fridays"),
            "When do I play chess?",
        ),
        ("I play {} chess", "I stopped playing {} chess", ("blitz", "postal"), "What do I play?"),
        ("I have a {} bike", "I sold the {} bike", ("red", "blue"), "What bike do I have?"),
        ("I have a {} bike", "I sold the {} bike", ("folding", "cargo"), "What bike do I have?"),
    ],
)
def test_an_ending_ends_only_its_own_fact_and_what_holds_leads(
    world, ask, fact, ending, details, question, ended
):
    tell(world, *map(fact.format, details), ending.format(details[ended]))
    assert cited(world, question) == [
        fact.format(details[1 - ended]),
        ending.format(details[ended]),
    ]
    assert not ask(question).startswith(("That has ended", "This may have changed"))


def test_many_endings_do_not_crowd_out_what_holds(world):
    days = ("Mondays", "Tuesdays", "Fridays", "Sundays")
    tell(world, *(f"I play chess on {day}" for day in days))
    tell(world, *(f"I stopped playing chess on {day}" for day in days[1:]))
    assert cited(world, "When do I play chess?")[0] == "I play chess on Mondays"


@pytest.mark.parametrize("when", ["", " this morning", " on Friday"])
def test_when_it_ended_is_not_what_ended(world, ask, when):
    tell(world, "I take zinc on Monday nights", f"I stopped taking zinc{when}")
    assert ask("When do I take zinc?").startswith("That has ended.")


@pytest.mark.parametrize(
    ("fact", "later", "question"),
    [
        ("I owe Priya 50 euros", "Priya and I are square now", "How much do I owe Priya?"),
        ("I owe Priya 50 euros", "Priya says I can keep the money", "How much do I owe Priya?"),
        ("i owe priya 50 euros", "i'm quits with priya", "how much do i owe priya"),
        ("Tom owes me 40 euros", "Tom and I are quits", "Who owes me money?"),
        ("The gym is in Hull", "The gym is derelict now", "Where is the gym?"),
        ("I swim on Mondays and Fridays", "I stopped swimming on Mondays", "When do I swim?"),
    ],
)
def test_a_fact_in_doubt_is_never_given_alone(world, ask, fact, later, question):
    tell(world, fact, later)
    assert ask(question).startswith("This may have changed.")
    assert cited(world, question) == [later, fact]


@pytest.mark.parametrize("embeddings", [True, False])
def test_a_later_word_on_the_subject_is_shown_in_whatever_words(make_world, embeddings):
    world = make_world(embeddings=embeddings)
    cases = [
        ("My car is a Golf", "I blorfed the Golf", "What is my car?"),
        ("I have a loan of 300 euros", "The loan is history", "How much is my loan?"),
        ("Our tenant is Bilal", "Bilal did a runner", "Who is our tenant?"),
        ("I take warfarin", "The doctor says the warfarin has to go", "What do I take?"),
        ("The lunch is at Dishoom", "Dishoom is full, so it's Wahaca", "Where is the lunch?"),
        ("My laptop is a Dell", "I sold the Dell, I might rent one", "What is my laptop?"),
        ("I am the club treasurer", "Raj is treasurer now", "Am I the club treasurer?"),
        ("I have a Prime membership", "I let Prime go", "Do I have a Prime membership?"),
        ("My cleaner is Lucy", "Lucy leaves on Friday", "Who is my cleaner?"),
    ]
    for column in (0, 1):
        tell(world, *(f"Remember that {case[column]}" for case in cases), days=7)
    for fact, later, question in cases:
        assert {fact, later} == set(cited(world, question))


def test_how_unknown_words_sound_decides_which_comes_first(make_world):
    def reply(later, **settings):
        world = make_world(**settings)
        tell(world, "My car is a Golf", days=7)
        tell(world, later)
        return world.agent.say("What is my car?").text.splitlines()

    assert reply("I junked the Golf", embeddings=True)[0] == "This may have changed."
    assert reply("I admired the Golf", embeddings=False)[0] == "This may have changed."
    assert reply("I admired the Golf", embeddings=True) == [
        "a Golf",
        "“My car is a Golf” (you told me, 2027-03-01)",
        "Later: “I admired the Golf” (you told me, 2027-03-08)",
    ]


def test_a_change_that_shares_no_word_goes_with_the_fact_nearest_in_meaning(make_world):
    world = make_world(embeddings=True)
    tell(world, "I'm vegetarian", "I live in York", days=7)
    tell(world, "I eat meat these days")
    assert cited(world, "Am I vegetarian?") == ["I eat meat these days", "I'm vegetarian"]
    assert cited(world, "Where do I live?") == ["I live in York"]


@pytest.mark.parametrize(("days", "is_shown"), [(0, True), (1, False)])
def test_a_pronoun_is_about_the_fact_just_told(world, days, is_shown):
    tell(world, "My bike is a Trek", days=days)
    tell(world, "Remember that Sam nicked it")
    assert ("Sam nicked it" in cited(world, "What is my bike?")) == is_shown


def test_a_later_doubt_does_not_crowd_out_an_earlier_one(world):
    told = ["My car is a Golf", "I junked the Golf", "I photographed the Golf"]
    tell(world, *told)
    assert cited(world, "What is my car?") == told[::-1]


def test_what_was_ended_may_have_been_taken_up_again(world, ask):
    tell(world, "I take zinc", "I stopped taking zinc", "Remember that I'm back on the zinc")
    assert ask("What do I take?").startswith("This may have changed.\n“I'm back on the zinc”")


def test_news_of_a_fact_is_kept_however_it_is_worded_but_an_order_is_not(make_world):
    world = make_world(embeddings=True)
    tell(world, "Choir is on Tuesdays", "The heating comes on at 6")
    said = ["choir has folded", "turn off the heating", "choir times"]
    assert [world.agent.say(each).intent == "remember" for each in said] == [True, False, False]
    assert cited(world, "When is choir?")[0] == said[0]


def test_a_later_daily_note_ends_what_an_earlier_one_says(ask):
    notes = {
        "2027-02-01": "I take metformin every morning.",
        "2027-02-20": "Stopped metformin.",
    }
    assert ask("What do I take every morning?", **notes).startswith("That has ended.")


def test_what_a_person_ends_does_not_end_who_they_are(world, ask):
    tell(world, "My wife is Lucia", "My wife quit her job")
    assert not ask("Who is my wife?").startswith("That has ended.")


def test_a_statement_with_no_words_changes_nothing(world):
    for text in ("My car is a Golf", "👍 !"):
        world.agent.remember(text)
    assert cited(world, "What is my car?") == ["My car is a Golf"]


def test_a_doubt_does_not_hide_an_ending(world, ask):
    tell(world, "I owe Priya 50 euros", "I paid Priya back", "Priya and I are cousins")
    assert ask("How much do I owe Priya?").startswith("That has ended.")


@pytest.mark.parametrize(
    ("facts", "question", "sources"),
    [
        (["I parked on level 3", "The car insurance renews on 14 April"], "wheres my car", [0]),
        (["Tom owes me 40 euros"], "Who owes me money?", [0]),
        (["Tom owes me 40 euros"], "Who do I owe money?", []),
        (["Tom owes me a favour"], "Who owes me money?", []),
        (
            ["my sister Anna lives in Leeds", "she's allergic to nuts"],
            "what is anna allergic to",
            [1],
        ),
        (
            ["my sister Anna lives in Leeds", "remember shes allergic to nuts"],
            "whats anna allergic to",
            [1],
        ),
        (
            ["my sister Anna lives in Leeds", "she's allergic to nuts"],
            "what is tom allergic to",
            [],
        ),
    ],
)
def test_loose_wording_is_answered_as_careful_wording_is(world, facts, question, sources):
    tell(world, *facts)
    assert cited(world, question) == [facts[n].removeprefix("remember ") for n in sources]
