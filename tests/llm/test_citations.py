import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.llm.citations import Cited, Unsupported, check

NOTES = [
    "lease.md\nThe lease ends on 30 September. The rent is 1,200 a month, paid to Anna Berg.",
    "user\nMy dentist is Dr Lind. She has two surgeries, which open at 09:00.",
    "app.log\nERROR connection to db refused",
]


@pytest.mark.parametrize(
    "text",
    [
        "Your lease ends on 30 September [1].",
        "Yes, it ends on September 30th. [1]",
        "You pay 1200 a month to Anna Berg [1], and your dentist is Dr Lind [2].",
        "According to your notes, Dr. Lind has 2 surgeries. They open at 9 [2].",
        "1. The rent is 1,200 [1]\n2. The dentist is Lind [2]",
        "The rent goes to Anna Berg and the dentist is Lind [1, 2].",
        "The app could not connect to db [3].",
    ],
)
def test_a_faithful_text_passes(text):
    assert isinstance(check(text, NOTES, "What do I pay?"), Cited)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Your lease ends on 30 September.", "cites nothing"),
        ("The lease ends on 30 September [1]. Renew it soon.", "cites nothing"),
        ("The lease ends on 30 September [4].", "not given"),
        ("The lease ends on 30 September [0].", "not given"),
        ("The lease ends on 30 September [2].", "nothing to do"),
        ("The lease ends on 30 September [1][2].", "nothing to do"),
        ("The lease ends on 30 October [1].", "name or number"),
        ("The rent is 1,300 a month [1].", "name or number"),
        ("Dr Lind has three surgeries [2].", "name or number"),
        ("Yes, your dentist is Bob [2].", "name or number"),
        ("Bob is your dentist [2].", "name or number"),
        ("Carl is your dentist [2].", "says more"),
        ("The lease ends because the landlord is selling the building [1].", "says more"),
        ("The lease does not end on 30 September [1].", "denies"),
        ("The rent is paid to Anna Berg at http://rent.berg [1].", "address"),
        ("[1]", "nothing to do"),
        ("The lease ends [1]. " * 200, "too long"),
    ],
)
def test_an_invention_is_caught(text, reason):
    assert reason in check(text, NOTES, "Is Bob my dentist?").reason


@given(st.lists(st.sampled_from([*" ".join(NOTES).split(), "[1]", "[2][1]", "[9]", "[", "\n"])))
def test_what_passes_cites_exactly_the_passages_that_it_lists(parts):
    result = check(" ".join(parts), NOTES)
    if not isinstance(result, Unsupported):
        assert check(result.text, [NOTES[i] for i in result.used]).text == result.text


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        ("Pets are not allowed.", "Pets aren't allowed", "Pets are allowed"),
        ("The bill is not yet paid.", "The bill is not paid", "The bill is paid"),
        ("Pets are allowed, but smoking is not.", "Pets are allowed", "Pets are not allowed"),
        ("Pets are allowed, but smoking is not.", "Smoking is not allowed", "Smoking is allowed"),
        ("The flat without a lift costs 900.", "The flat costs 900", "The flat has a lift"),
        ("The rent is 900 and the deposit is 1800.", "The rent is 900", "The rent is 1800"),
        ("Anna pays 100. Bob pays 200.", "Bob pays 200", "Anna pays 200"),
        ("Anna is the vet. Bob is the cook.", "The vet is Anna", "Bob is the vet"),
        ("It ends on 3 May. We meet on 5 June.", "It ends on May 3", "It ends on 5 June"),
        ("2027-03-01\n\nThe lease ends on 9 May.", "It ends on 9 May", "The lease ends on 1 May"),
        ("Anna owes Bob money.", "Anna owes Bob", "Bob owes Anna money"),
        ("It is open from 9 to 17.", "It opens from 9 to 17", "It is open from 17 to 9"),
        ("The rent is 900, due on the 3rd.", "The rent is due on the 3rd", "The rent is 3"),
    ],
)
def test_true_words_that_make_a_false_claim_are_caught(source, true, false):
    assert isinstance(check(f"{true} [1].", [source]), Cited)
    assert isinstance(check(f"{false} [1].", [source]), Unsupported)


@pytest.mark.parametrize("question", ["Is the boiler broken?", "What is broken, the boiler?"])
def test_the_question_is_no_source(question):
    result = check("The boiler is broken [1].", ["The boiler was serviced in May."], question)
    assert "says more" in result.reason
