"""A model that may have seen a forgotten text never writes again."""

import shutil

import pytest

from orrin import NotFoundError
from support.prose import prose

PRIVATE = "Marguerite keeps the spare key under the zinc bucket"


def is_gone(world):
    with pytest.raises(NotFoundError, match="discarded"):
        world.agent.native.sample()
    return world.agent.native.complete("the wheel") == "" and not any(world.home.glob("native/*"))


def test_forgetting_what_it_learned_discards_it_until_it_is_rebuilt(make_taught, runs):
    world = make_taught(native_daily_minutes=10)
    assert world.agent.native.complete("My neighbour borrowed the wheel") == "barrow"
    (memory,) = world.agent.forget(1)
    assert is_gone(world)
    assert world.agent.status().native.startswith("to be rebuilt")
    world.run(hours=2)
    assert runs[-1].order.incumbent == ""
    assert len(runs[-1].texts) == 59
    assert not any(memory.text in text for text, *_ in runs[-1].texts)
    assert world.agent.native.sample(length=10)


def test_forgetting_what_it_never_saw_leaves_it(taught):
    taught.agent.forget(taught.agent.remember(PRIVATE))
    assert taught.agent.native.status().model


def test_a_text_learned_from_an_earlier_edit_of_a_file_counts(taught, runs):
    taught.write("keys.md", PRIVATE)
    taught.agent.settle()
    taught.agent.native.train()
    taught.write("keys.md", f"{PRIVATE}, by the shed.")
    taught.agent.settle()
    taught.agent.forget([each.id for each in taught.agent.recall("zinc bucket", 5) if each.line])
    assert is_gone(taught)


def test_it_reaches_taught_files(taught, runs):
    taught.agent.native.teach("notes.txt", f"{prose(5, 77)}{PRIVATE}.\n")
    taught.agent.native.train()
    taught.agent.forget(taught.agent.remember(PRIVATE))
    assert is_gone(taught)
    assert b"zinc" not in taught.stored_bytes()


def test_words_from_a_deleted_file_can_still_be_forgotten(taught, runs):
    file = taught.write("keys.md", PRIVATE)
    taught.agent.settle()
    taught.agent.native.train()
    with pytest.raises(NotFoundError, match="no memory holds"):
        taught.agent.forget("tin bucket")
    assert taught.agent.native.status().model
    file.unlink()
    taught.run(minutes=10)
    assert taught.agent.forget("zinc bucket") == []
    assert is_gone(taught)


def test_so_can_words_that_are_only_in_a_taught_file(shell):
    daemon = shell.start()
    daemon.http.post("/api/native/teach", json={"file": "keys.txt", "text": PRIVATE})
    assert "will be rebuilt" in shell.run("forget", "Zinc", "bucket").stdout
    assert all(b"zinc" not in file.read_bytes() for file in shell.home.glob("orrin.db*"))
    assert "`orrin recall` shows ids" in shell.error("forget", "zinc bucket")


def test_saying_forget_reaches_them_too_and_leaves_no_record_of_the_words(taught, runs):
    taught.agent.native.teach("keys.txt", PRIVATE)
    taught.agent.native.train()
    assert "I forgot nothing" in taught.agent.say("Forget the tin pail").text
    assert taught.agent.native.status().model
    assert "will be rebuilt" in taught.agent.say("Please forget the zinc bucket").text
    assert is_gone(taught)
    assert b"zinc" not in taught.stored_bytes()


def test_a_passing_remark_costs_neither_the_model_nor_a_reminder(taught, runs):
    file = taught.write("keys.md", PRIVATE)
    taught.agent.settle()
    taught.agent.native.train()
    file.unlink()
    taught.run(minutes=10)
    for remark in ("Forget it", "Forget it, never mind", "Forget everything"):
        taught.agent.say(remark)
    assert taught.agent.native.status().model
    taught.agent.say("Remind me in 5 minutes to empty the zinc bucket")
    assert "will be rebuilt" in taught.agent.say("Forget zinc bucket").text
    taught.run(minutes=6)
    assert taught.agent.notices()[-1].text == "Reminder: empty the zinc bucket"


def test_forgetting_during_a_run_ends_it(world, runs):
    id_ = world.agent.remember(PRIVATE)
    runs.meanwhile = lambda: world.agent.forget(id_)
    world.agent.native.begin(1)
    world.agent.settle()
    assert runs[0].is_ended
    assert [run.outcome for run in world.agent.native.status().runs] == ["interrupted"]
    assert not any(world.home.glob("native/*"))


def test_a_taught_file_can_be_taken_back(taught):
    taught.agent.native.teach("keys.txt", PRIVATE)
    with pytest.raises(NotFoundError, match="never given"):
        taught.agent.native.forget("other.txt")
    taught.agent.native.forget("keys.txt")
    assert is_gone(taught)
    assert b"zinc" not in taught.stored_bytes()


def test_it_goes_when_much_of_its_corpus_is_no_longer_watched(world, runs):
    world.write("diary.md", prose(100))
    world.agent.settle()
    world.agent.native.train()
    world.agent.unwatch(world.notes)
    world.run(minutes=61)
    assert is_gone(world)


def test_a_model_is_not_used_with_a_database_that_does_not_name_it(world, trained):
    shutil.copytree(trained.home / "native", world.home / "native")
    assert world.agent.native.status().model is None
    world.restart()
    world.agent.settle()
    assert not any(world.home.glob("native/*"))
