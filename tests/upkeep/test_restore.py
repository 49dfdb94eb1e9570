import json
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest

from orrin import Orrin, OrrinError
from orrin.base.home import Home
from orrin.runtime.wiring import SCHEMA
from orrin.upkeep import archive, files, restoring
from support.world import START

THEN = (["My locker is number 12"], {"a.md": "then"})
NOW = (["My bike is red", "My locker is number 12"], {"a.md": "now", "b.md": "now"})


@pytest.fixture
def backup(world, home, tmp_path):
    """It holds THEN, and the home, which is closed, holds NOW."""
    (briefs := home.path / "briefs").mkdir()
    (briefs / "a.md").write_text("then")
    path = Path(world.agent.upkeep.backup(tmp_path / "then.zip").path)
    world.agent.say("My bike is red")
    for name in ("a.md", "b.md"):
        (briefs / name).write_text("now")
    world.agent.close()
    return path


def held(folder):
    with Orrin(folder) as agent:
        texts = sorted(memory.text for memory in agent.recall("locker bike"))
    return texts, {path.name: path.read_text() for path in Path(folder).glob("briefs/*")}


def altered(path, changes):
    with ZipFile(path) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    manifest = json.loads(members["manifest.json"])
    manifest["files"] = sorted({*manifest["files"], *changes} - {"manifest.json"})
    with ZipFile(path, "w") as packed:
        for name, data in (members | {"manifest.json": json.dumps(manifest)} | changes).items():
            if data is not None:
                packed.writestr(name, data)


def test_a_restore_keeps_what_it_replaces_and_can_be_undone(home, backup):
    token = home.token()
    restored = restoring.restore(home, backup, SCHEMA, START)
    assert (held(home.path), home.token()) == (THEN, token)
    restoring.restore(home, Path(restored.set_aside), SCHEMA, START)
    assert held(home.path) == NOW


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"../outside": "x"}, "no place in a backup"),
        ({"briefs/../../outside": "x"}, "no place in a backup"),
        ({"briefs/..\\..\\outside": "x"}, "no place in a backup"),
        ({"token": "known"}, "no place in a backup"),
        ({"manifest.json": '{"format": 2}'}, "newer Orrin"),
        ({"manifest.json": None}, "not an Orrin backup"),
        ({"briefs/a.md": None}, "damaged"),
        ({"orrin.db": "no database" * 100}, "damaged"),
        ({"orrin.db": ""}, "damaged"),
    ],
)
def test_a_bad_archive_is_refused_and_changes_nothing(home, backup, changes, complaint):
    altered(backup, changes)
    before = sorted(home.path.parent.rglob("*"))
    with pytest.raises(OrrinError, match=complaint):
        restoring.restore(home, backup, SCHEMA, START)
    assert sorted(home.path.parent.rglob("*")) == before
    assert held(home.path) == NOW


def test_a_newer_database_is_refused(home, backup, tmp_path):
    newer = Path(shutil.copy(home.database, tmp_path))
    with closing(sqlite3.connect(newer, isolation_level=None)) as database:
        database.execute("INSERT INTO migrations VALUES ('from the future')")
    altered(backup, {"orrin.db": newer.read_bytes()})
    with pytest.raises(OrrinError, match=r"then\.zip was written by a newer Orrin"):
        restoring.restore(home, backup, SCHEMA, START)


def test_a_changed_byte_is_refused_or_harmless(backup, tmp_path):
    def unpack(name):
        (folder := tmp_path / name).mkdir()
        archive.unpack(backup, folder)
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    sound, whole, random, refused = backup.read_bytes(), unpack("sound"), Random(0), 0
    # The directory at the end is where most kinds of error come from.
    for place in [*random.sample(range(len(sound)), 30), *range(len(sound) - 200, len(sound), 2)]:
        backup.write_bytes(sound[:place] + bytes([sound[place] ^ 0x0C]) + sound[place + 1 :])
        try:
            assert unpack(f"at-{place}-{refused}") == whole
        except OrrinError:
            refused += 1
    assert refused > 30


def test_killed_at_any_move_it_leaves_the_old_or_the_new_whole(home, backup, tmp_path, monkeypatch):
    class Killed(BaseException):
        pass

    def dying(after):
        moves = count()

        def move(source, target):
            if next(moves) == after:
                raise Killed
            source.rename(target)

        return move

    outcomes = []
    for after in count():
        copy = Home(shutil.copytree(home.path, tmp_path / f"home-{after}"))
        with monkeypatch.context() as patch:
            patch.setattr(files, "move", dying(after))
            try:
                restoring.restore(copy, backup, SCHEMA, START)
                break
            except Killed:
                pass
        outcomes.append(held(copy.path))
        assert [held(each) for each in copy.set_aside.glob("*")] == [NOW] * bool(after)
    assert outcomes == [NOW, *[THEN] * 6]


def test_skills_and_settings_come_whole_to_another_home(world, home, tmp_path):
    for case in ("lower", "upper"):
        source = f"def run(text):\n    return text.{case}()\n"
        examples = [([text], getattr(text, case)()) for text in ("Ab", "cD", "Efg")]
        world.agent.add_skill("größe", source, examples)
    home.config.write_text("backups = 7")
    backup, other = Path(world.agent.upkeep.backup(tmp_path).path), Home(tmp_path / "other")
    restoring.restore(other, backup, SCHEMA, START)
    with Orrin(other.path) as agent:
        assert (agent.settings.backups, agent.run_skill("größe", "Hi")) == (7, "HI")
        agent.skills.roll_back("größe")
        assert agent.run_skill("größe", "Hi") == "hi"
