import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError, NotFoundError
from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten
from orrin.core.feature import Feature
from orrin.values.memories import MemoryKind


def on_disk(world):
    """While it is still open, so that closing has not tidied the log away."""
    return b"".join(path.read_bytes() for path in world.home.glob("orrin.db*")).lower()


@pytest.mark.parametrize("embeddings", [True, False])
def test_forgotten_text_is_in_no_file_or_record(make_world, embeddings):
    world = make_world(embeddings=embeddings)
    agent = world.agent
    agent.say("The payment gateway vendor is Quokkaberg")
    for number in range(40):
        agent.remember(f"Box {number} holds winter clothes")
    asked = agent.say("Who is the payment gateway vendor?")
    agent.say("Is it Quokkaberg?")
    (notice,) = world.logs("ERROR payment gateway refused the connection")
    assert "Quokkaberg" in notice.text
    assert b"quokkaberg" in on_disk(world)

    assert len(agent.forget("quokkaberg")) == 1
    assert b"quokka" not in on_disk(world)
    assert agent.say("Who is the payment gateway vendor?").sources == []
    assert agent.why(asked.decision).chosen == "answer"
    assert "payment gateway refused the connection" in world.told()[0]
    world.run(hours=1)
    assert world.core.store.value("SELECT count(*) FROM vectors") in (0, agent.status().memories)
    assert b"quokka" not in world.stored_bytes().lower()


def test_a_fault_that_quotes_it_is_blanked(world):
    world.agent.say("The vendor is Quokkaberg")
    with world.core.faults.boundary("function trial"):
        raise ValueError("cannot parse: The vendor is Quokkaberg")
    world.agent.forget("quokkaberg")
    assert b"quokka" not in on_disk(world)
    assert world.agent.status().faults[0].error == "ValueError: cannot parse: [forgotten]"


def test_words_that_several_memories_hold_forget_nothing(world):
    for fact in ("My dentist is Dr Okafor", "My dentist is Dr Lind", "Linda likes dentistry"):
        world.agent.say(fact)
    with pytest.raises(InputError, match="2 memories"):
        world.agent.forget("dentist")
    with pytest.raises(NotFoundError):
        world.agent.forget([1, 99])
    assert [memory.text for memory in world.agent.forget("lind")] == ["My dentist is Dr Lind"]
    assert "Okafor" in world.agent.say("Who is my dentist?").text
    assert "You said: My dentist is Dr Okafor" in world.thoughts()


def test_it_forgets_one_fact_when_asked_but_never_everything(world):
    for fact in ("My locker code is zq81", "Everything is in the attic"):
        world.agent.say(fact)
    for request in ("Forget everything", "forget it", "Forget about the passport"):
        assert world.agent.say(request).text.startswith("I forgot nothing")
    assert world.agent.say("Please forget that my locker code is zq81").text.startswith("Forgotten")
    assert b"zq81" not in on_disk(world)
    assert world.agent.status().memories == 1


def test_a_forgotten_passage_stays_forgotten_though_its_file_is_read_again(world):
    note = world.write("a.md", "# One\n\nThe quokka hides here.\n\n# Two\n\nA walrus.\n")
    world.agent.settle()
    world.agent.forget("quokka")
    note.write_text(note.read_text() + "\n# Three\n\nA narwhal.\n")
    world.restart()
    world.agent.settle()
    note.rename(note.with_name("b.md"))
    world.agent.settle()
    assert world.agent.recall("narwhal")
    assert b"quokka" not in on_disk(world)


def test_a_forgotten_passage_stays_forgotten_though_it_is_edited(world):
    note = world.write("a.md", "The quokka hides here.\n")
    world.write("other.md", "A walrus.\n")
    world.agent.settle()
    world.agent.forget("quokka")
    note = note.rename(note.with_name("b.md"))
    world.agent.settle()
    note.write_text(note.read_text() + "The gate code is 4410.\n")
    world.agent.settle()
    assert "(b.md, line 2," in world.agent.say("What is the gate code?").text
    assert b"quokka" not in on_disk(world)


def test_asking_to_forget_one_fact_does_not_take_another_in_its_sentence(world):
    world.agent.say("My locker is 12 and my bike code is 4410")
    assert world.agent.say("Forget my locker").text.startswith("Forgotten")
    assert "4410" in world.agent.say("What is my bike code?").text
    assert b"locker is 12" not in on_disk(world)


FACTS = ("The gate code is zq81", "Bins go out on Tuesday", "Rent is £1,150", "ada has the key")


@pytest.mark.parametrize("form", ["{}\n", "{}.\n", "- {}\n", "1. {}\n", "{}\n\n", "| {} |\n"])
def test_only_the_sentence_goes_and_it_stays_gone(world, form):
    note = world.write("house.md", "# House\n" + "".join(map(form.format, FACTS)))
    world.agent.settle()
    (shown,) = world.agent.matching("gate code")
    assert shown.text == form.format(FACTS[0]).strip().removeprefix("1. ")
    assert world.agent.forget("gate code") == [shown]
    note.write_text(note.read_text() + "The boiler is in the attic\n")
    world.write("old/copy.txt", note.read_text().replace(FACTS[1], "Bins go out on Friday"))
    note.rename(note.with_name("home.md"))
    world.agent.settle()
    assert all(world.agent.matching(fact) for fact in (*FACTS[1:], "boiler", "Friday"))
    assert b"zq81" not in on_disk(world)


def test_a_wrapped_sentence_goes_whole(world):
    world.write(
        "a.md", "The alarm is loud. Its code, which Ada chose, is\nzq81 for now. Mind the cat."
    )
    world.agent.settle()
    (gone,) = world.agent.forget("zq81")
    assert gone.text == "Its code, which Ada chose, is\nzq81 for now."


def test_a_sentence_that_another_note_shares_stays_in_that_one(world):
    notes = [world.write(name, "Water the plants daily.\n") for name in ("a.md", "b.md")]
    world.agent.settle()
    world.agent.forget(world.agent.matching("plants")[0].id)
    for note in notes:
        note.write_text(note.read_text() + "Feed the cat.\n")
    world.agent.settle()
    assert [each.origin for each in world.agent.matching("plants")] == [f"file:{notes[1]}"]


@pytest.mark.parametrize("is_asked_about", [True, False])
def test_words_of_a_deleted_note_are_erased_from_records_and_backups(world, is_asked_about):
    note = world.write("house.md", "The gate code is zq81.")
    world.agent.settle()
    if is_asked_about:
        world.agent.say("What is the gate code?")
    world.run(minutes=11)
    note.unlink()
    world.agent.settle()
    assert world.agent.forget("zq81") == []
    world.agent.settle()
    backups = [zipfile.ZipFile(path).read("orrin.db") for path in world.home.glob("backups/*.zip")]
    assert backups
    assert b"zq81" not in b"".join([on_disk(world), *backups])


def test_a_word_from_a_logs_history_is_erased(world):
    log = world.log.with_name("old.log")
    log.write_text("INFO started\nERROR no mail for Quokkaberg\n")
    world.agent.watch(log)
    world.agent.settle()
    assert b"quokkaberg" in on_disk(world)
    assert world.agent.forget("quokkaberg") == []
    assert b"quokkaberg" not in world.stored_bytes().lower()


def test_words_that_are_nowhere_cost_no_backup(world):
    world.agent.say("My locker is 12")
    world.run(minutes=11)
    before = {path: path.read_bytes() for path in world.home.glob("backups/*.zip")}
    with pytest.raises(NotFoundError):
        world.agent.forget("quokkaberg")
    assert before
    assert {path: path.read_bytes() for path in world.home.glob("backups/*.zip")} == before


@pytest.mark.parametrize("by", ["id", "words"])
def test_unrelated_records_are_untouched(world, by):
    world.write(
        "flat.md", "Rent is £1,150, paid on the 1st.\n- Milk\nI told the new agent in March."
    )
    world.agent.say("Remind me on the 1st at 9am to buy milk")
    (notice,) = world.logs("ERROR job 1 of 150 failed")
    world.agent.rate(notice.id, useful=True)
    before = str(world.agent.why(notice.decision)), world.thoughts(), world.agent.goals.all()
    world.agent.forget(world.agent.matching("rent")[0].id if by == "id" else "rent")
    assert (
        str(world.agent.why(notice.decision)),
        world.thoughts(),
        world.agent.goals.all(),
    ) == before


def test_a_crash_after_the_request_still_ends_in_forgetting(world):
    world.agent.say("My locker code is zq81")
    world.features.memory.erasures.request(world.agent.matching("zq81"))
    world.restart()
    world.agent.settle()
    assert b"zq81" not in on_disk(world)


def test_each_part_is_asked_to_forget(world):
    class Diary(Feature):
        entry = "Call about this: my locker code is zq81. Find a locker."

        def forget(self, forgotten):
            self.entry = forgotten.unquote(self.entry)

    diary = world.core.features["diary"] = Diary(world.core)
    world.agent.forget(world.agent.remember("My locker code is zq81"))
    assert diary.entry == "Call about this: [forgotten]. Find a locker."


@given(
    st.lists(st.text("xyzé部", min_size=1, max_size=6), min_size=3, max_size=30),
    st.integers(25, 99),
)
def test_a_quotation_is_blanked_however_it_was_shortened(words, width):
    text = " ".join(words)
    blanked = Forgotten([text], frozenset()).unquote(f"Said: {shorten(text, width)}")
    assert blanked.rstrip(" …") == "Said: [forgotten]"


TWO_FACTS = (
    "My locker code is 73914 but Ana prefers Okafor",
    "My locker code is 73914 - my dentist is Okafor",
    "locker code 73914, dentist Okafor",
    "locker code 73914 dentist okafor",
    "Dentist Okafor / locker code 73914",
    "My locker code is 73914 (Okafor has moved)",
    "My locker code is 73914 Okafor likes tea",
)


@pytest.mark.parametrize("message", TWO_FACTS)
def test_a_message_never_takes_a_second_fact(world, message):
    world.agent.remember(message)
    reply = world.agent.say("Forget my locker code").text
    assert reply.startswith("I forgot nothing")
    assert "73914" not in reply
    assert world.agent.matching("Okafor")
    assert world.agent.say(f"Forget {message}").text.startswith("Forgotten")
    assert b"73914" not in on_disk(world)


@pytest.mark.parametrize(
    ("fact", "words"),
    [
        ("My dentist is Dr Okafor.", "my dentist"),
        ("The spare key is under the blue flower pot", "the spare key"),
        ("Ana's birthday is on 4 May", "Ana's birthday"),
        ("Rent: £1,150", "the rent"),
        ("I live in Leeds", "Leeds"),
    ],
)
def test_a_plain_fact_goes_with_no_question(world, fact, words):
    world.agent.remember(fact)
    assert world.agent.say(f"Forget {words}").text.startswith("Forgotten")


def test_the_command_asks_before_it_takes_a_second_fact(shell):
    shell.run("say", TWO_FACTS[0])
    assert "nothing was forgotten" in shell.error("forget", "locker", "code")
    assert TWO_FACTS[0] in shell.run("forget", "locker", "code", "--all").stdout


@pytest.mark.parametrize("words", ["73914", "locker 73914", "73914 locker"])
def test_only_the_heading_goes(world, words):
    body = "Dentist is Okafor.\n\nBins Tuesday.\n\n## Garden\n\nThe hose leaks.\n"
    note = world.write("a.md", f"# Locker 73914\n\n{body}")
    world.agent.settle()
    assert [each.text for each in world.agent.forget(words)] == ["Locker 73914"]
    for _ in range(2):
        kept = [world.agent.matching(word)[0] for word in ("Okafor", "bins", "hose")]
        assert [each.title for each in kept] == [None, None, "Garden"]
        assert b"73914" not in on_disk(world)
        note.write_text(note.read_text() + "\nFeed the cat.\n")
        world.agent.settle()


def test_a_heading_that_only_says_where_to_look_stays(world):
    world.write("a.md", "# Locker\n\nIts code is 73914.\n\nThe door sticks.\n")
    world.agent.settle()
    assert [each.text for each in world.agent.forget("locker code")] == ["Its code is 73914."]
    assert world.agent.matching("door")[0].title == "Locker"


@pytest.mark.parametrize(
    ("edited", "read"),
    [
        ("Gym: The locker code is 73914.", "Gym: The [forgotten]."),
        ("The locker code is 73914 (gym).", "The [forgotten] (gym)."),
        ("The locker code is 73914, and bins go Tuesday.", "The [forgotten], and bins go Tuesday."),
        ("My gym locker\ncode is now 73914", "My gym [forgotten]"),
        ("**Locker code:** 73914", ""),
        ("# Gym: locker code 73914\nTowels.", "Towels."),
        ("The locker code is 55120.", None),
        ("The locker code is 739145.", None),
        ("The locker code is 73914-2.", None),
    ],
)
def test_it_stays_forgotten_inside_a_longer_sentence_but_a_change_is_read(world, edited, read):
    note = world.write("a.md", "The locker code is 73914.\n")
    world.agent.settle()
    world.agent.forget("73914")
    note.write_text(edited)
    world.agent.settle()
    passages = world.features.memory.memories.before(1000, MemoryKind.PASSAGE, 9)
    assert "".join(each.text for each in passages).strip() == (edited if read is None else read)
    assert read is None or b"73914" not in on_disk(world)


def test_a_forgotten_word_of_a_list_is_read_in_other_sentences(world):
    note = world.write("a.md", "- Milk\n- Eggs\n")
    world.agent.settle()
    world.agent.forget("milk")
    note.write_text(note.read_text() + "\nThe cat cannot have milk.\n")
    world.agent.settle()
    assert [each.text for each in world.agent.matching("milk")] == ["The cat cannot have milk."]


@pytest.mark.parametrize("name", ["Zelenka divorce.md", "zelenka.md", "Zelenka/a b c.md"])
def test_the_name_of_a_deleted_file_is_erased_from_paths_and_origins(world, name):
    note = world.write(name, "The hearing is on 4 May.")
    world.agent.settle()
    for message in ("When is the hearing?", "Find out when the hearing is", f"What is in {name}?"):
        world.agent.say(message)
    world.run(minutes=15)
    note.unlink()
    world.agent.settle()
    world.agent.forget([each.id for each in world.agent.matching("Zelenka")], words="Zelenka")
    assert b"zelenka" not in on_disk(world)
    world.restart()
    world.run(minutes=1)
    assert not world.agent.status().faults
    assert b"zelenka" not in world.stored_bytes().lower()


def test_identifiers_and_watched_paths_are_left_alone():
    record = '{"log:/home/ana/app.log": "Europe/Ana", "ana": "ana"}'
    assert Forgotten([], frozenset(), "ana", ["/home/ana"]).scrub_json(record) == record
    assert Forgotten([], frozenset(), "ana").scrub_json(record) == record.replace(
        "/ana/", "/[forgotten]/"
    )


@pytest.mark.parametrize(
    ("fact", "words", "task", "left"),
    [
        (None, "73914", "change locker 73914", "change locker [forgotten]"),
        ("My locker code is 73914", "73914", "change 73914", "change [forgotten]"),
        ("My locker code is 73914", "code", "change locker 73914", "change locker [forgotten]"),
        ("Okafor is my dentist", "okafor", "call Okafor", "call [forgotten]"),
        ("The safe word is quokka", "quokka", "change quokka", "change [forgotten]"),
        ("Rent is £1,150", "rent", "pay the rent", "pay the rent"),
    ],
)
def test_a_reminder_loses_the_words_and_still_comes(world, fact, words, task, left):
    if fact:
        world.agent.say(fact)
    world.agent.say(f"Remind me in 5 minutes to {task}")
    world.agent.forget(words)
    assert task == left or task.split()[-1].lower().encode() not in on_disk(world)
    world.run(minutes=6)
    assert world.agent.notices()[-1].text == f"Reminder: {left}"


def test_the_name_of_a_deleted_log_means_what_was_observed_in_it(world):
    log = world.write("Zelenka.log", "INFO started\n")
    world.agent.settle()
    log.write_text("INFO started\nERROR the gateway refused\n")
    world.run(minutes=5)
    assert not any("gateway" in each.text for each in world.agent.matching("Zelenka"))
    log.unlink()
    world.run(minutes=5)
    world.agent.forget([each.id for each in world.agent.matching("Zelenka")], words="Zelenka")
    assert not world.agent.recall("Zelenka")
    assert "Zelenka" not in str(world.told())
