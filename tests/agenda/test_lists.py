import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError
from orrin.agenda.list_wording import list_in, new_items_in
from orrin.agenda.operations import Plans

NOTE = """# House

- [ ] Fix the gate 📅 2027-03-09
- [x] Paint the shed
- [-] Sell the van
- [ ] ~~Call the roofer~~
  * [ ] Buy hinges (due: 2027-02-20)
1. [ ] Book the sweep by 5 April

```
- [ ] only an example
```
"""


def items(world):
    return [f"{each.list}: {each}" for each in world.agent.use(Plans).items()]


@pytest.mark.parametrize(
    ("message", "added"),
    [
        (
            "Add leeks, oats and salt to my grocery list",
            ["shopping: leeks", "shopping: oats", "shopping: salt"],
        ),
        ("we're out of foil, put it on the list", ["shopping: foil"]),
        ("I need cumin added to the shopping list", ["shopping: cumin"]),
        ("if yeast isn't on the shopping list, add it", ["shopping: yeast"]),
        ("add rice to shopping", ["shopping: rice"]),
        ("We need to buy lightbulbs", ["shopping: lightbulbs"]),
        (
            "add email Bo about the rent on friday to my todos",
            ["to-do: email Bo about the rent (due Fri 2027-03-05)"],
        ),
        ("put a torch on the camping list", ["camping: a torch"]),
        ("todo: wash and wax the car", ["to-do: wash and wax the car"]),
        ("add go to the tip to my to do list", ["to-do: go to the tip"]),
        ("add pay Bo on Friday to my to-do list", ["to-do: pay Bo (due Fri 2027-03-05)"]),
    ],
)
def test_items_are_added_in_many_wordings(world, message, added):
    assert world.agent.say(message).intent == "list"
    world.restart()
    assert items(world) == added
    assert world.agent.status().memories == 0


def test_a_list_is_shown_ticked_off_and_emptied(world):
    say = world.agent.say
    say("Add milk, oat milk and tea to the shopping list")
    say("Add fix the tap to my to-do list")
    assert say("Add Tea to the shopping list").text == "Already on your shopping list: tea."
    assert say("is rice on my shopping list").text.startswith("No.\nYour shopping list:\n- milk")
    assert say("Tick off oat milk").text == "Ticked off: oat milk."
    assert "no such item" in say("Remove rice from the shopping list").text
    assert (
        say("Clear the shopping list").text
        == "Emptied your shopping list: milk, tea. “Undo” puts it back."
    )
    assert items(world) == ["to-do: fix the tap"]


def test_it_asks_what_to_add_and_which_to_remove(world):
    assert world.agent.say("Add something to my shopping list").text == "What shall I add?"
    world.agent.say("red onions and red wine")
    assert world.agent.say("take red off the shopping list").text.startswith("Do you mean")
    assert items(world) == ["shopping: red onions", "shopping: red wine"]


def test_open_tasks_in_notes_are_shown_but_never_changed(world):
    note = world.write("house.md", NOTE)
    world.agent.settle()
    world.agent.say("Add oil the bike to my to-do list")
    assert world.agent.say("What's on my to-do list?").text.splitlines()[1:] == [
        "- Buy hinges (due Sat 2027-02-20; house.md, line 7)",
        "- Fix the gate (due Tue 2027-03-09; house.md, line 3)",
        "- Book the sweep by 5 April (due Mon 2027-04-05; house.md, line 8)",
        "- oil the bike",
    ]
    assert "Buy hinges, overdue" in world.agent.say("What's on today?").text
    assert "I do not change your notes" in world.agent.say("Tick off fix the gate").text
    assert note.read_text() == NOTE
    note.write_text(NOTE.replace("[ ]", "[x]"))
    world.agent.settle()
    assert items(world) == ["to-do: oil the bike"]


def test_an_item_holds_no_secret_and_is_forgotten_with_its_fact(world):
    world.agent.use(Plans).add("change the password: hunter2-Xy9")
    world.agent.say("My locksmith is Quillfeather Ombrosa")
    world.agent.say("Add ring Quillfeather Ombrosa to my to-do list")
    world.agent.forget("Quillfeather Ombrosa")
    stored = world.stored_bytes()
    assert b"hunter2" not in stored
    assert b"Quillfeather" not in stored


@pytest.mark.parametrize("text", [" ", "x" * 501], ids=len)
def test_an_empty_or_oversized_item_is_refused(world, text):
    with pytest.raises(InputError):
        world.agent.use(Plans).add(text)


_WORDS = "add put it to on my the list shopping todo : , out of milk if is"


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=9).map(" ".join))
def test_an_item_is_always_words_of_the_message(text):
    assert (new_items_in(text) or "") in text
    assert list_in(text) is not None or "shopping list" not in text


def test_more_is_added_to_the_list_last_spoken_of(world):
    for text in ("add tea to the shopping list", "add butter too", "put jam on there too"):
        world.agent.say(text)
    assert items(world) == ["shopping: tea", "shopping: butter", "shopping: jam"]
