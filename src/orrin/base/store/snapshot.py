"""Reads a database as of one moment, without holding up its writer, in this process or another."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import apsw

from orrin.base.errors import DamagedError, StoreError
from orrin.base.store import migrations
from orrin.base.store.failures import DISK_ERRORS, explain
from orrin.base.store.migrations import Migration


class Snapshot:
    def __init__(self, path: Path, connection: apsw.Connection) -> None:
        self._path = path
        self._connection = connection

    def tables(self) -> list[str]:
        """Without SQLite's own, and without full-text indexes."""
        listed = self._connection.execute("PRAGMA main.table_list")
        names = (name for _, name, kind, *_ in listed if kind == "table")
        return sorted(name for name in names if not name.startswith("sqlite_"))

    def records(self, table: str) -> Iterator[dict[str, Any]]:
        columns = self._connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
        names, quoted = [name for (name,) in columns], table.replace('"', '""')
        for row in self._connection.execute(f'SELECT * FROM "{quoted}"'):
            yield dict(zip(names, row, strict=True))

    def check_format(self, schema: Sequence[Migration]) -> None:
        """Refuse what this version could not open."""
        migrations.pending(self._connection, schema)

    def check(self) -> None:
        """Read every page, and compare every index with its table."""
        if (verdict := self._connection.execute("PRAGMA integrity_check(1)").get) != "ok":
            raise _damaged(self._path, verdict.splitlines()[-1])


@contextmanager
def snapshot(path: Path) -> Iterator[Snapshot]:
    with _reading(path) as connection, connection:
        yield Snapshot(path, connection)


def copy(path: Path, target: Path) -> None:
    """The copy is checked, and holds nothing that was deleted."""
    target.touch(mode=0o600, exist_ok=False)
    try:
        with _reading(path, "copy") as connection:
            connection.execute("VACUUM INTO ?", (str(target),))
        with snapshot(target) as copied:
            copied.check()
    except DamagedError:
        with snapshot(path) as original:
            original.check()
        raise StoreError(f"a copy of {path} in {target.parent} did not read back whole") from None


@contextmanager
def _reading(path: Path, verb: str = "read") -> Iterator[apsw.Connection]:
    try:
        if not (path.exists() and path.stat().st_size):
            raise _damaged(path, "missing or empty")
        connection = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
    except (OSError, *DISK_ERRORS) as error:
        raise explain(error, verb, path) from error
    with closing(connection):
        try:
            connection.set_busy_timeout(10_000)
            if not connection.execute("SELECT count(*) FROM sqlite_schema").get:
                raise _damaged(path, "no tables")
            yield connection
        except DISK_ERRORS as error:
            raise explain(error, verb, path, connection) from error


def _damaged(path: Path, how: str) -> DamagedError:
    return DamagedError(f"cannot read {path}: it is damaged ({how})")
