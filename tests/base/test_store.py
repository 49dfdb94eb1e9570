import sqlite3
import stat
from contextlib import closing

import apsw
import pytest

from orrin import HomeInUseError, Orrin, StoreError
from orrin.base.store import Migration, Store

FIRST = Migration("first", "CREATE TABLE t (a)")
SECOND = Migration("second", "ALTER TABLE t ADD COLUMN b DEFAULT 'new'")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.db"


@pytest.fixture
def store(path):
    with closing(Store(path, [FIRST])) as store:
        yield store


def committed(path):
    with closing(apsw.Connection(str(path))) as other:
        return [a for (a,) in other.execute("SELECT a FROM t")]


def test_an_older_format_is_migrated_with_its_data(store, path):
    store.write("INSERT INTO t VALUES ('kept')")
    store.close()
    with closing(Store(path, [FIRST, SECOND])) as newer:
        assert newer.rows("SELECT * FROM t") == [("kept", "new")]


def test_a_failed_migration_changes_nothing(store, path):
    store.close()
    with pytest.raises(apsw.SQLError):
        Store(path, [FIRST, SECOND, Migration("bad", "NOT SQL")])
    with closing(Store(path, [FIRST])) as again:
        assert again.value("SELECT count(*) FROM pragma_table_info('t')") == 1


@pytest.mark.parametrize(
    "change", ["PRAGMA user_version = 9999", "INSERT INTO migrations VALUES ('from the future')"]
)
def test_a_newer_format_is_refused_untouched(world, change):
    world.agent.close()
    with closing(sqlite3.connect(world.home / "orrin.db", isolation_level=None)) as newer:
        newer.execute(change)
    before = {path: path.read_bytes() for path in world.home.iterdir()}
    with pytest.raises(StoreError, match="newer Orrin"):
        Orrin(world.home)
    assert {path: path.read_bytes() for path in world.home.iterdir()} == before


def test_a_file_that_is_no_database_is_refused_untouched(path):
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="cannot open"):
        Store(path, [FIRST])
    assert path.read_bytes() == b"not a database" * 100


def test_lazy_writes_wait_for_the_next_commit(store, path):
    store.write("INSERT INTO t VALUES ('lazy')", lazy=True)
    assert (store.value("SELECT a FROM t"), committed(path)) == ("lazy", [])
    store.write("INSERT INTO t VALUES ('eager')")
    assert committed(path) == ["lazy", "eager"]


def test_a_failed_transaction_undoes_only_itself(store, path):
    def fail():
        with store.transaction():
            store.write("INSERT INTO t VALUES ('undone')")
            raise KeyError

    store.write("INSERT INTO t VALUES ('lazy')", lazy=True)
    with pytest.raises(KeyError):
        fail()
    store.flush()
    assert committed(path) == ["lazy"]


def test_a_full_disk_acknowledges_nothing_and_is_survived(world):
    store = world.core.store
    world.agent.say("My locker is number 12")
    store.rows("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        world.agent.say("The attic holds " + "boxes " * 15_000)
    store.rows("PRAGMA max_page_count = 1000000")
    assert "12" in world.agent.say("What is my locker number?").text


def test_the_home_is_private(world):
    world.agent.say("My locker is number 12")
    for path in (world.home, *world.home.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_home_has_one_owner_at_a_time(world):
    with pytest.raises(HomeInUseError):
        Orrin(world.home)
    world.restart()
    assert world.agent.status().watches
