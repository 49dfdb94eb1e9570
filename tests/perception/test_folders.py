import os
import shutil
from pathlib import Path

import pytest

from orrin import InputError, NotFoundError
from orrin.perception.files import survey


def sources(world, word):
    world.agent.settle()
    passages = [m for m in world.agent.recall(word, 50) if m.kind == "passage"]
    return sorted(Path(m.origin.removeprefix("file:")).name for m in passages)


def test_creating_changing_moving_and_deleting(world):
    note = world.write("a.md", "walrus")
    assert sources(world, "walrus") == ["a.md"]
    note.write_text("narwhal")
    assert (sources(world, "walrus"), sources(world, "narwhal")) == ([], ["a.md"])
    note = note.rename(world.notes / "b.md")
    assert sources(world, "narwhal") == ["b.md"]
    note.unlink()
    assert sources(world, "narwhal") == []
    assert [text for text in world.thoughts() if " was " in text] == [
        "notes/a.md was created",
        "notes/a.md was changed",
        "notes/a.md was moved to notes/b.md",
        "notes/b.md was deleted",
    ]
    assert world.told() == []


def test_an_atomic_save_is_a_change(world):
    note = world.write("a.md", "walrus")
    world.agent.settle()
    draft = world.write("a.md.tmp", "narwhal")
    world.agent.settle()
    draft.replace(note)
    assert sources(world, "narwhal") == ["a.md"]
    assert [text for text in world.thoughts() if " was " in text][1:] == ["notes/a.md was changed"]


def test_changes_made_while_closed_are_found(world):
    old = world.write("old.md", "walrus")
    world.agent.settle()
    world.agent.close()
    old.unlink()
    world.write("deep/er/new.md", "walrus")
    world.open()
    assert sources(world, "walrus") == ["new.md"]


@pytest.mark.parametrize(
    "name",
    [
        ".env",
        "prod.env",
        "id_rsa",
        "server.PEM",
        "credentials.json",
        ".ssh/config",
        ".git/config",
        "node_modules/left-pad/readme.md",
        "tools/lib/site.py",
        "build/out.md",
        "sub/private.md",
        "draft.md~",
    ],
)
def test_what_is_never_read(world, name):
    world.write("tools/pyvenv.cfg", "")
    world.write(".gitignore", "build/\n*.txt\n!\n")
    world.write("sub/.gitignore", "/private.md\n!kept.txt")
    world.write("sub/kept.txt", "walrus")
    world.write(name, "walrus")
    assert sources(world, "walrus") == ["kept.txt"]


def test_the_gitignore_of_the_repository_around_a_folder_counts(world):
    (world.notes.parent / ".git").mkdir()
    (world.notes.parent / ".gitignore").write_text("*.log\nprivate.md")
    world.write("private.md", "walrus")
    assert sources(world, "walrus") == []
    assert world.logs("ERROR a log named outright is watched all the same")


def test_links_and_pipes_are_not_followed(world, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "diary.md").write_text("walrus")
    (world.notes / "folder").symlink_to(outside)
    (world.notes / "file.md").symlink_to(outside / "diary.md")
    os.mkfifo(world.notes / "pipe.md")
    assert sources(world, "walrus") == []


def test_the_home_is_not_watched_and_overlapping_watches_read_a_file_once(world):
    (world.home / "stray.md").write_text("walrus")
    world.write("a.md", "walrus")
    world.agent.watch(world.home.parent)
    assert sources(world, "walrus") == ["a.md"]
    world.agent.unwatch(world.notes)
    assert sources(world, "walrus") == ["a.md"]
    world.agent.unwatch(world.home.parent)
    assert sources(world, "walrus") == []


def test_a_folder_that_vanishes_is_reported_once_and_not_forgotten(world):
    world.write("a.md", "walrus")
    world.agent.settle()
    away = world.notes.rename(world.notes.with_name("away"))
    world.run(hours=1)
    world.restart()
    assert sources(world, "walrus") == ["a.md"]
    assert world.told() == [f"Cannot read {world.notes}: No such file or directory"]
    assert world.logs("ERROR the log is still watched")
    away.rename(world.notes)
    world.agent.settle()
    assert not any(watch.trouble for watch in world.agent.status().watches)


def test_an_empty_mount_point_is_not_a_deletion(world):
    world.write("disk/a.md", "walrus")
    world.agent.settle()
    world.core.store.write("UPDATE files SET device = device + 1 WHERE path LIKE '%a.md'")
    (world.notes / "disk/a.md").unlink()
    assert sources(world, "walrus") == ["a.md"]
    assert "not mounted" in world.told()[0]


def test_an_unreadable_folder_harms_nothing_else(world, monkeypatch):
    # Permissions do not bind root, so the refusal is made by hand.
    def scandir(path, real=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    world.write("locked/a.md", "walrus")
    world.agent.settle()
    with monkeypatch.context() as patch:
        patch.setattr(survey.os, "scandir", scandir)
        world.write("b.md", "walrus")
        world.run(hours=1)
        assert sources(world, "walrus") == ["a.md", "b.md"]
    assert world.told() == [f"Cannot read {world.notes / 'locked'}: Permission denied"]


def test_a_name_that_is_not_text_harms_nothing_else(world):
    Path(os.fsdecode(bytes(world.notes) + b"/caf\xe9.md")).write_text("walrus")
    world.write("b.md", "walrus")
    assert sources(world, "walrus") == ["b.md"]
    assert "not plain text" in world.told()[0]


def test_many_changes_at_once_are_one_thought(world):
    for number in range(50):
        world.write(f"batch/{number}.md", "walrus")
    world.agent.settle()
    shutil.rmtree(world.notes / "batch")
    assert sources(world, "walrus") == []
    assert world.thoughts().count("50 files changed in notes") == 2


def test_paths_that_cannot_be_watched_are_refused(world):
    for path, reason in [
        (world.notes / "missing", "no such file"),
        (world.write(".env", "A=1"), "never reads"),
        (world.home, "own home"),
    ]:
        with pytest.raises(InputError, match=reason):
            world.agent.watch(path)
    with pytest.raises(NotFoundError):
        world.agent.unwatch(world.notes / "missing")


def test_listeners_hear_of_documents_and_logs_alike(world):
    heard = []
    world.services.folders.change_listeners.append(heard.append)
    note = world.write("a.md", "walrus")
    world.logs("INFO started")
    assert {(change.verb, change.path) for change in heard} == {
        ("created", str(note)),
        ("changed", str(world.log)),
    }
