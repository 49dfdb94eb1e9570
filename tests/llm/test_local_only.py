"""Nothing from a local-only path leaves, by any route."""

import pytest

from orrin.base.errors import InputError, NotFoundError
from orrin.llm.results import Problem
from support.prompts import ask


@pytest.fixture
def world(world, provider):
    world.write("private/diary.md", "The kitchen loan came from Ombrosa.")
    for name, text in (("a", "tiles are green"), ("b", "budget is 9000"), ("c", "sink is steel")):
        world.write(f"{name}.md", f"The kitchen {text}.")
    world.agent.settle()
    world.agent.llm.mark_local_only(str(world.notes / "private"))
    return world


def test_it_is_left_out_of_what_is_recalled_beside_an_answer(world, provider):
    world.agent.say("What is the kitchen budget?")
    assert "9000" in provider.heard()
    assert "Ombrosa" not in provider.heard()
    assert "diary" not in provider.heard()
    world.agent.llm.unmark_local_only(str(world.notes / "private"))
    world.agent.llm.use("compatible", "another", provider.url)
    world.agent.say("What is the kitchen budget?")
    assert "Ombrosa" in provider.heard()


def test_a_question_that_it_answers_is_answered_here_and_is_no_trace(world, provider):
    assert "Ombrosa" in world.agent.say("Where did the kitchen loan come from?").text
    assert provider.requests == []
    assert world.agent.llm.traces().count == 0


def test_it_is_in_a_brief_but_not_in_its_summary(world, provider):
    world.agent.say("Write a brief on the kitchen")
    world.run(minutes=1)
    assert "Ombrosa" in next((world.home / "briefs").iterdir()).read_text()
    assert "9000" in provider.heard()
    assert "Ombrosa" not in provider.heard()


def test_a_local_only_log_has_no_incident_summarised(world, provider):
    world.agent.llm.mark_local_only(str(world.log))
    assert world.logs("ERROR quota exceeded", "ERROR cannot reach ledger", "FATAL worker gave up")
    assert provider.requests == []


def test_the_mark_follows_a_renamed_folder(world, provider):
    (world.notes / "private").rename(world.notes / "personal")
    world.restart()
    world.run(minutes=1)
    assert "personal" in world.agent.recall("Ombrosa")[0].origin
    world.agent.say("What is the kitchen budget?")
    assert "9000" in provider.heard()
    assert "Ombrosa" not in provider.heard()


@pytest.mark.parametrize("is_running", [True, False])
def test_the_mark_follows_a_file_that_is_moved_out(world, provider, is_running):
    (world.notes / "private" / "diary.md").rename(moved := world.notes / "moved.md")
    if not is_running:
        world.restart()
    world.run(minutes=1)
    assert "moved.md" in world.agent.recall("Ombrosa")[0].origin
    world.agent.say("What is the kitchen budget?")
    assert "9000" in provider.heard()
    assert "Ombrosa" not in provider.heard()
    assert str(moved) in world.agent.llm.report().local_only


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_a_link_to_it_is_local_only_too(world, provider, link):
    getattr(world.notes / "link.md", link)(world.notes / "private" / "diary.md")
    world.run(minutes=1)
    assert ask(world, origins=(f"file:{world.notes}/link.md",)).problem is Problem.LOCAL_ONLY
    world.agent.say("What is the kitchen budget?")
    assert "9000" in provider.heard()
    assert "Ombrosa" not in provider.heard()


def test_the_gate_itself_refuses_it_under_any_name(world, provider, tmp_path):
    (tmp_path / "link.md").symlink_to(world.notes / "private" / "diary.md")
    world.agent.llm.mark_local_only(str(world.log))
    for origin in (
        f"file:{world.notes}/private/gone.md",
        f"file:{tmp_path}/link.md",
        f"log:{world.log}.1",
        f"log:{world.log}-20270301.gz",
    ):
        assert ask(world, origins=("user", origin)).problem is Problem.LOCAL_ONLY
    assert ask(world, origins=("user", "host", f"file:{world.notes}/private-not.md"))
    assert world.agent.llm.local_only_among(["user", origin]) == [origin]


def test_a_mistyped_path_is_refused_so_that_nobody_feels_safe(world):
    with pytest.raises(InputError, match="there is no file or folder"):
        world.agent.llm.mark_local_only(str(world.notes / "privat"))
    with pytest.raises(InputError, match="full path"):
        world.agent.llm.mark_local_only("private")
    with pytest.raises(NotFoundError):
        world.agent.llm.unmark_local_only(str(world.notes))
