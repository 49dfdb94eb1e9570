import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from orrin import InputError, NotFoundError
from orrin.senses.files import survey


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
        "prod.env.bak",
        "secrets/db_password",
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


def test_links_to_unwatched_logs_are_told_once_with_where_to_watch(world, tmp_path):
    links, pods = tmp_path / "containers", tmp_path / "pods"
    links.mkdir()
    for name in ("api", "web"):
        (pods / name).mkdir(parents=True)
        (pods / name / "0.log").touch()
        (links / f"{name}.log").symlink_to(pods / name / "0.log")
    world.agent.watch(links)
    (trouble,) = [t for watch in world.agent.status().watches for t in watch.trouble]
    assert trouble.endswith(f"watch where they lead, in {pods}")
    world.run(minutes=20)
    assert world.told() == [f"Cannot read {trouble}"]
    world.agent.watch(pods)
    assert world.logs("ERROR disk on fire", to=links / "api.log")
    assert not any(watch.trouble for watch in world.agent.status().watches)


def test_a_link_to_a_log_that_is_read_anyway_is_no_trouble(world):
    (world.notes / "current.log").symlink_to(world.write("a.log", ""))
    (world.notes / "gone.log").symlink_to("/no/such.log")
    (notice,) = world.logs("ERROR disk on fire", to=world.notes / "a.log")
    assert "a.log" in notice.text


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
        (world.write(".env", "A=1"), "never reads"),
        (world.home, "own home"),
    ]:
        with pytest.raises(InputError, match=reason):
            world.agent.watch(path)
    with pytest.raises(NotFoundError):
        world.agent.unwatch(world.notes / "missing")


@pytest.mark.parametrize("name", ["server.txt", "stderr", "app.log.txt", "service.trace"])
@pytest.mark.parametrize("history", [[], ["INFO started"]])
def test_a_log_is_known_by_its_lines_whatever_it_is_called(world, tmp_path, name, history):
    world.append(*history, to=tmp_path / name)
    world.agent.watch(tmp_path / name)
    assert world.logs("ERROR disk on fire", to=tmp_path / name)


def test_a_diary_and_a_data_set_are_not_logs(world):
    world.write("log/monday.txt", "The walrus failed to appear.")
    world.write("data.jsonl", '{"text": "the job failed"}\n')
    assert (sources(world, "walrus"), world.told()) == (["monday.txt"], [])


def test_a_log_can_be_watched_before_it_exists(world, tmp_path):
    world.agent.watch(tmp_path / "later.log")
    assert world.logs("ERROR disk on fire", to=tmp_path / "later.log")


def test_a_watched_link_to_a_log_is_followed_when_it_is_repointed(world, tmp_path):
    link, first, second = (tmp_path / name for name in ("current.log", "a.log", "b.log"))
    first.touch()
    link.symlink_to(first)
    world.agent.watch(link)
    world.append("ERROR disk on fire", to=second)
    link.unlink()
    link.symlink_to(second)
    assert world.logs()


def test_a_file_that_becomes_ignored_was_not_deleted(world):
    world.write("a.md", "walrus")
    world.agent.settle()
    world.write(".gitignore", "a.md")
    assert sources(world, "walrus") == []
    assert not any("deleted" in thought for thought in world.thoughts())


@pytest.mark.parametrize(
    ("file", "rules"), [("../.gitignore", "*.log"), (".gitignore", "*\n!.gitignore\n!*/")]
)
def test_logs_in_a_named_folder_are_watched_though_git_ignores_them(world, file, rules):
    (world.notes.parent / ".git").mkdir()
    world.write(file, rules)
    for name in ("shop.log", "nginx/error.log"):
        log = world.write(name, "")
        world.agent.settle()
        assert world.logs(f"ERROR {name.partition('.')[0]} is out of sockets", to=log)
        world.run(minutes=11)


NAMES = st.sampled_from(["a", "b", "a.md", "b.txt"])
MEMBERS = st.sampled_from(
    [*"ab1C]-[!^\\", "a-c", "c-a", "\\]", "[:upper:]", "[:digit:]", "[:punct:]", "[:no:]", "[:a"]
)
SETS = st.lists(MEMBERS, min_size=1, max_size=3).map(lambda members: f"[{''.join(members)}]*")
WILD = st.sampled_from(["*", "**", "*.md", "?", "[ab]*", "\\a*", "[a*"])
GLOBS = st.lists(NAMES | WILD | SETS, min_size=1, max_size=3)
RULES = st.lists(
    st.tuples(
        st.sampled_from(["", "!", "/", "!/"]), GLOBS.map("/".join), st.sampled_from(["", "/"])
    ),
    max_size=4,
).map(lambda rules: "\n".join(map("".join, rules)))
TREE = [
    f"{folder}{name}"
    for folder in ("", "a/", "b/", "a/b/", "a/a/")
    for name in ("a.md", "b.txt", "C.md", "1.md", "].md")
]
SETTINGS = st.sets(st.sampled_from(["home/.gitconfig", "top/.git/config"]))


@pytest.fixture(autouse=True)
def _no_personal_git_settings(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)


@pytest.mark.filterwarnings("error::FutureWarning")
@settings(max_examples=150)
@given(RULES, RULES, st.tuples(RULES, RULES, RULES, RULES), SETTINGS)
@example("*\n!*/\n!*.md", "", ("", "", "", ""), set())
@example("[[:upper:]]*", "[![:alpha:]]*", ("", "", "", ""), set())
@example("!a/a.md", "", ("*.md", "!C.md", "1.md", "b.txt"), set())
@example("", "", ("*.md", "", "1.md", "b.txt"), {"home/.gitconfig"})
@example("", "", ("*.md", "", "1.md", "b.txt"), {"home/.gitconfig", "top/.git/config"})
def test_what_is_ignored_is_what_git_ignores(tmp_path_factory, outer, inner, personal, configured):
    base = tmp_path_factory.mktemp("git")
    top = base / "top"
    files = ("home/.config/git/ignore", "top/.git/info/exclude", "home/global", "home/local")
    for name, text in {
        **{f"top/{name}": "" for name in TREE},
        "top/.gitignore": outer,
        "top/a/.gitignore": inner,
        **dict(zip(files, personal, strict=True)),
        **{
            name: f"[core]\nexcludesFile = {'~/global' if 'home' in name else '../home/local'}\n"
            for name in configured
        },
    }.items():
        (base / name).parent.mkdir(parents=True, exist_ok=True)
        (base / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(base / "home"))
        patch.delenv("XDG_CONFIG_HOME")
        patch.delenv("GIT_CONFIG_GLOBAL")
        subprocess.run(["git", "init", "--quiet", "--template=", top], check=True)
        command = ["git", "check-ignore", "a", *TREE]
        ignored = subprocess.run(command, cwd=top, capture_output=True, text=True).stdout.split()
        for root in ("", "a/") if "a" not in ignored else ("",):
            kept = {str(top / n) for n in TREE if n.startswith(root) and n not in ignored}
            assert survey.survey(str(top / root), ()).files.keys() == kept


def test_the_personal_rules_count_in_a_repository_within_a_folder(world):
    personal = Path(os.environ["XDG_CONFIG_HOME"], "git/ignore")
    personal.parent.mkdir()
    personal.write_text("private.md")
    for name in ("shop/.git/HEAD", "shop/.gitignore", "shop/private.md", "shop/public.md"):
        world.write(name, "walrus")
    assert sources(world, "walrus") == ["public.md"]
