"""Surprise and completions, and their gates."""

from dataclasses import replace

import psutil
import pytest

from orrin import OrrinError
from support.live import eventually
from support.prose import gibberish, prose

TYPED = "My neighbour borrowed the wheel"


def remeasure(world, **measures):
    journal = world.features.native.journal
    journal.change(card=replace(journal.card(), **measures))


def remarks_on(world, *texts):
    for number, text in enumerate(texts):
        world.write(f"new-{number}.md", text)
    world.run(minutes=1)
    return [thought for thought in world.thoughts() if "unlike anything" in thought]


def test_an_odd_document_wins_attention_without_interrupting(taught):
    (remark,) = remarks_on(taught, prose(10, seed=500), gibberish(100))
    assert remark.startswith("new-1.md is unlike anything you usually get")
    assert taught.told() == []


def test_a_whole_folder_of_them_is_not_news(taught):
    assert remarks_on(taught, *(gibberish(100, seed) for seed in range(9))) == []


def test_each_job_waits_behind_its_gate(taught):
    model = taught.agent.native.status().model
    assert (model.surprise.is_open, model.completions.is_open) == (True, True)
    remeasure(taught, separation=0.8)
    assert remarks_on(taught, gibberish(100)) == []
    assert taught.agent.native.complete(TYPED) == "barrow"
    remeasure(taught, keys_saved=0.05)
    assert taught.agent.native.complete(TYPED) == ""


def test_each_job_can_be_switched_off(make_taught):
    world = make_taught(native_surprise=False, native_completions=False)
    assert remarks_on(world, gibberish(100)) == []
    assert world.agent.native.complete(TYPED) == ""


def test_it_answers_again_after_its_process_has_gone(taught):
    first = taught.agent.native.sample("The ", 40, seed=1)
    children = psutil.Process().children()
    (child,) = (each for each in children if str(taught.home) in " ".join(each.cmdline()))
    child.kill()
    eventually(lambda: not child.is_running())
    assert taught.agent.native.sample("The ", 40, seed=1) == first
    assert taught.agent.native.sample("The ", 40, seed=2) != first


def test_a_damaged_model_gets_a_clear_error(taught):
    taught.features.native.journal.model_file().write_bytes(b"PK")
    with pytest.raises(OrrinError, match="cannot be loaded"):
        taught.agent.native.sample()
