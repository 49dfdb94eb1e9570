import gzip
import json
import os
import sqlite3
import stat
import threading
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest

from orrin import InputError, Orrin, StoreError, VirtualClock
from orrin.base.home import Home
from orrin.base.store import Migration, snapshot
from orrin.runtime.wiring import SCHEMA
from orrin.upkeep import archive
from orrin.upkeep.backup_folder import BackupFolder
from orrin.upkeep.opening import open_store
from support.world import START


def days(world):
    return [(backup.time - START).days for backup in world.agent.upkeep.backups()]


def unpacked(world):
    contents = b""
    for path in world.home.rglob("*.zip"):
        with ZipFile(path) as packed:
            contents += b"".join(map(packed.read, packed.namelist()))
    return contents


def next_day(world, days=1):
    world.restart(days=days)
    world.run(minutes=11)


def test_a_backup_is_private_and_holds_the_files_but_no_credential(world, home, tmp_path):
    (home.path / "briefs").mkdir()
    (home.path / "briefs" / "a.md").write_text("brief")
    (home.path / "briefs" / "link.md").symlink_to(world.log)
    home.config.write_text("port = 1")
    home.token()
    world.agent.channels.add("json://user:hunter2@127.0.0.1:1/")
    path = Path(world.agent.upkeep.backup(tmp_path).path)
    assert (path.name, stat.S_IMODE(path.stat().st_mode)) == ("orrin-2027-03-01-090000.zip", 0o600)
    with ZipFile(path) as packed:
        assert packed.namelist() == ["orrin.db", "briefs/a.md", "config.toml", "manifest.json"]
        assert b"hunter2" not in packed.read("orrin.db")


def test_it_is_written_over_nothing_and_never_into_the_home(world, home):
    with pytest.raises(InputError, match="already exists"):
        world.agent.upkeep.backup(world.log)
    with pytest.raises(InputError, match="inside Orrin's home"):
        world.agent.upkeep.backup(home.path)


def test_a_folder_that_is_not_there_does_not_become_a_file(shell):
    Orrin(shell.home).close()
    assert "no folder usb/" in shell.error("backup", "usb/")
    assert not (shell.folder / "usb").exists()


def test_a_backup_of_a_busy_daemon_holds_all_that_was_acknowledged(shell):
    daemon, told, enough = shell.start(), [], threading.Event()

    def talk():
        while not enough.is_set():
            told.append(daemon.say(f"Box {len(told)} holds winter clothes"))

    daemon.say("My locker is number 12")
    (talker := threading.Thread(target=talk)).start()
    try:
        before = len(told)
        path = shell.json("backup")["path"]
    finally:
        enough.set()
        talker.join()
    assert "orrin stop" in shell.error("restore", path)
    shell.environment["ORRIN_DATA_HOME"] = str(shell.folder / "elsewhere")
    assert shell.json("restore", path)["set_aside"] is None
    with Orrin(shell.folder / "elsewhere") as agent:
        assert "12" in agent.say("What is my locker number?").text
        assert before < agent.status().memories <= len(told) + 1


def test_it_answers_while_an_automatic_backup_is_being_written(world, home, monkeypatch):
    begun, release, real = threading.Event(), threading.Event(), archive.verify
    monkeypatch.setattr(archive, "verify", lambda p: (begun.set(), release.wait(), real(p)))
    world.agent.settle()
    world.clock.sleep(3600)
    world.agent.start(restart=pytest.fail)
    assert begun.wait(30)
    assert "12" in world.agent.say("What is my locker number?").text
    release.set()
    world.agent.forget("locker")
    world.agent.settle()
    assert b"locker is number" not in unpacked(world)


def test_automatic_backups_follow_changes_and_only_a_few_are_kept(world, home):
    world.run(minutes=9)
    assert days(world) == []
    world.run(minutes=2)
    next_day(world, 30)
    assert days(world) == [0]  # nothing has changed
    for message in ("My bike is red", "Remind me on 1 June to stretch", "My boat is blue"):
        world.agent.say(message)
        next_day(world)
    assert days(world) == [33, 32, 31]


def test_a_memory_dated_in_the_past_is_a_change(world, home):
    world.run(minutes=11)
    world.agent.remember("We moved house", time=START - timedelta(days=400))
    next_day(world)
    assert days(world) == [1, 0]


def test_with_no_daemon_a_command_takes_the_one_that_is_due(shell):
    shell.json("say", "My locker is number 12")
    assert shell.json("backup", "--list") == []
    os.utime(shell.home / ".has-database", (time.time() - 700,) * 2)
    for text in ("My bike is red", "My boat is blue"):
        shell.json("say", text)
    assert len(shell.json("backup", "--list")) == 1
    (shell.home / "orrin.db").write_bytes(b"no database" * 1000)
    assert "restore --latest" in shell.error("status")
    shell.json("restore", "--latest")
    assert "red" in shell.json("say", "What colour is my bike?")["text"]


def test_what_it_only_observed_is_backed_up_weekly(world, home):
    world.run(minutes=11)
    assert world.logs("ERROR the gateway refused the connection")
    next_day(world, 6)
    assert days(world) == [0]
    next_day(world)
    assert days(world) == [7, 0]


def test_they_can_be_switched_off(make_world):
    world = make_world(backups=0)
    world.run(minutes=11)
    assert days(world) == []


@pytest.mark.parametrize("how", ["command", "conversation"])
def test_forgetting_replaces_the_automatic_backups(world, home, how):
    world.agent.say("My bike code is zq81")
    world.run(minutes=11)
    assert b"zq81" in unpacked(world)
    world.agent.forget("zq81") if how == "command" else world.agent.say("Forget my bike code")
    assert b"zq81" not in unpacked(world)
    assert b"zq81" not in world.stored_bytes() + unpacked(world)
    assert b"locker" in unpacked(world)


def test_so_does_taking_back_a_file_that_was_given_to_train_on(world, home):
    world.agent.native.teach("diary.txt", "My bike code is zq81")
    world.run(minutes=11)
    assert b"zq81" in unpacked(world)
    world.agent.native.forget("diary.txt")
    assert b"zq81" not in world.stored_bytes() + unpacked(world)
    assert b"locker" in unpacked(world)


def test_forgetting_waits_for_a_reader_of_the_old_pages(world, home):
    reading = threading.Event()

    def read():
        with snapshot.snapshot(home.database) as database:
            database.tables()
            reading.set()
            threading.Event().wait(2.5)  # longer than the store's own patience

    (reader := threading.Thread(target=read)).start()
    reading.wait(30)
    world.agent.forget("locker")
    reader.join()
    assert all(b"locker is" not in path.read_bytes() for path in home.path.glob("orrin.db*"))


def test_a_backup_that_fails_is_told_once(world, home):
    (home.path / "backups").write_text("in the way")
    world.run(hours=3)
    (told,) = world.told()
    assert "could not take its automatic backup" in told


def test_one_is_taken_before_a_migration_and_without_one_there_is_none(tmp_path):
    home, clock = Home(tmp_path), VirtualClock(START)
    old = Path(__file__).parents[1] / "formats" / "1.db.gz"
    home.database.write_bytes(before := gzip.decompress(old.read_bytes()))
    schema = [*SCHEMA, Migration("next", "DELETE FROM notices")]
    (tmp_path / "backups").touch()
    with pytest.raises(StoreError, match="not upgraded"), open_store(home, schema, clock):
        pass
    assert home.database.read_bytes() == before

    (tmp_path / "backups").unlink()
    for _ in range(2):
        with open_store(home, schema, clock) as store:
            assert store.value("SELECT count(*) FROM notices") == 0
    (backup,) = BackupFolder(home).paths()
    with ZipFile(backup) as packed:
        assert json.loads(packed.read("manifest.json"))["format"] == 1
        with closing(sqlite3.connect(packed.extract("orrin.db", tmp_path / "out"))) as database:
            assert database.execute("SELECT count(*) FROM notices").fetchone() == (2,)
