import sqlite3
from contextlib import closing, suppress

import httpx
import pytest

from orrin import DamagedError, Orrin
from orrin.runtime.wiring import SCHEMA
from orrin.upkeep import restoring
from support.world import START


def page_of(database, table):
    with closing(sqlite3.connect(database)) as connection:
        select = "SELECT rootpage FROM sqlite_schema WHERE name = ?"
        return connection.execute(select, (table,)).fetchone()[0]


def spoil(database, page):
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)


HARMS = {
    "overwritten": lambda path: spoil(path, 1),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
    "emptied": lambda path: path.write_bytes(b""),
    "one table": lambda path: spoil(path, page_of(path, "checkpoints")),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_file_is_set_aside_untouched_until_it_is_restored(world, home, harm):
    world.run(minutes=11)
    world.agent.close()
    HARMS[harm](home.database)
    damaged = home.database.read_bytes()
    for _ in range(2):
        with pytest.raises(DamagedError, match=r"set aside in .* `orrin restore --latest`"):
            Orrin(home.path)
    (kept,) = home.set_aside.glob("*/orrin.db")
    assert (kept.read_bytes(), home.database.exists()) == (damaged, False)
    (home.path / "backups" / "0002-2027-03-02-routine.zip").write_text("spoilt too")
    restoring.restore_latest(home, SCHEMA, START)
    world.open()
    assert "12" in world.agent.say("What is my locker number?").text


def test_it_starts_empty_only_when_asked(world, home):
    world.agent.close()
    home.database.unlink()
    home.config.write_text("port = 1")
    with pytest.raises(DamagedError, match="--empty"):
        Orrin(home.path)
    restoring.start_empty(home, START)
    with Orrin(home.path) as agent:
        assert (agent.status().memories, agent.settings.port) == (0, 1)


def test_a_sound_copy_put_back_by_hand_is_used(world, home):
    world.agent.close()
    sound = home.database.read_bytes()
    spoil(home.database, 1)
    with pytest.raises(DamagedError):
        Orrin(home.path)
    home.database.write_bytes(sound)
    world.open()
    assert (world.agent.status().memories, home.damage()) == (1, "")


def test_damage_that_only_a_backup_reads_stops_the_writing_and_costs_no_backup(world, home):
    world.run(minutes=11)
    world.agent.say("My bike is red")
    world.agent.close()
    spoil(home.database, page_of(home.database, "forgotten_passages"))
    world.restart(days=1)
    with pytest.raises(DamagedError):
        world.run(hours=1)
    with pytest.raises(DamagedError):
        world.agent.remember("My boat is blue")
    with pytest.raises(DamagedError, match="backup of 2027-03-01"):
        world.agent.close()


def test_a_daemon_that_meets_damage_says_so_and_ends_for_good(shell, inbox):
    with Orrin(shell.home) as agent:
        agent.channels.add(inbox.url)
    database = shell.home / "orrin.db"
    spoil(database, page_of(database, "tellings"))
    daemon = shell.start()
    with suppress(httpx.TransportError):
        assert daemon.http.post("/api/say", json={"text": "My locker is number 12"}).is_error
    assert daemon.process.wait(30) == 65
    assert "orrin restore" in daemon.screen().splitlines()[-1]
    assert any("Orrin has stopped" in text for text in inbox.texts)
    assert list(shell.home.glob("set-aside/*-damaged/orrin.db"))
    shell.environment["ORRIN_SERVICE"] = "launchd"
    again = shell.run("run", "--port=0", "--no-browser")
    assert (again.returncode, "orrin restore" in again.stderr) == (0, True)
