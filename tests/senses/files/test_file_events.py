"""What only the operating system's own events can show."""

import shutil

import pytest

from orrin import Orrin, Settings
from support.fakes import Machine
from support.live import eventually


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes" / "sub").mkdir(parents=True)
    return tmp_path / "notes"


@pytest.fixture
def agent(tmp_path, notes):
    with Orrin(tmp_path / "home", settings=Settings(embeddings=False), probe=Machine()) as agent:
        agent.watch(notes)
        agent.start(restart=pytest.fail)
        yield agent


def save(agent, folder, word):
    (folder / f"{word}.md").write_text(word)
    return eventually(lambda: [m for m in agent.recall(word) if m.kind == "passage"])


@pytest.mark.parametrize("name", ["sub", "."])
def test_a_folder_that_is_deleted_and_made_again_is_still_heard(agent, notes, name):
    folder = (notes / name).resolve()
    for word in ("walrus", "narwhal"):
        save(agent, folder, word)
    shutil.rmtree(folder)
    folder.mkdir()
    for word in ("otter", "beaver", "marten"):
        assert save(agent, folder, word)
    assert not [memory for memory in agent.recall("walrus") if memory.kind == "passage"]


def test_a_renamed_folder_takes_its_files_along(agent, notes):
    save(agent, notes / "sub", "walrus")
    (notes / "sub").rename(notes / "moved")
    for word in ("otter", "beaver"):
        save(agent, notes / "moved", word)
    (passage,) = [memory for memory in agent.recall("walrus") if memory.kind == "passage"]
    assert "moved" in passage.origin
