import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.language.citations import Cited, Unsupported, check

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
