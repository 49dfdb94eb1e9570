"""The connection, its lock and its transactions."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

import apsw

from orrin.errors import StoreError
from orrin.store import migrations
from orrin.store.migrations import Migration

_DISK_ERRORS = (
    apsw.BusyError,
    apsw.CantOpenError,
    apsw.CorruptError,
    apsw.FullError,
    apsw.IOError,
    apsw.NotADBError,
    apsw.ReadOnlyError,
)
_PRAGMAS = {
    "auto_vacuum": "incremental",
    "journal_mode": "wal",
    "synchronous": "full",
    "foreign_keys": True,
    "secure_delete": True,
    "temp_store": "memory",
    "journal_size_limit": 8 << 20,
}


class Store:
    """All threads share one connection, and take turns through `transaction`.

    A write is committed when the outermost transaction ends. Lazy writes are the exception: they
    are visible at once, but reach the disk only with the next ordinary write or `flush`. That is
    how cycles of no consequence cost no disk writes.
    """

    def __init__(self, path: Path, schema: Sequence[Migration]) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._depth = 0
        self._must_commit = False
        self._closed = False
        self._fenced: WeakSet[threading.Thread] = WeakSet()
        self.holder: threading.Thread | None = None
        try:
            self._connection = _open(path, schema)
        except (OSError, *_DISK_ERRORS) as error:
            raise StoreError(f"cannot open {path}: {error}") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's writes happen, or none. Blocks nest."""
        with self._turn():
            if not self._connection.in_transaction:
                self._connection.execute("BEGIN")
            self._depth += 1
            try:
                with self._connection:
                    yield
            finally:
                self._depth -= 1
            if not self._depth and self._must_commit:
                self._commit()

    @property
    def will_commit(self) -> bool:
        """Whether the transaction in progress holds anything of consequence."""
        return self._must_commit

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        with self._turn():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def write(self, sql: str, *parameters: Any, lazy: bool = False) -> Any:
        """Run a statement, and return the first value of its RETURNING clause, if any."""
        with self.transaction():
            before = self._connection.total_changes()
            result = self.value(sql, *parameters)
            self._must_commit |= not lazy and self._connection.total_changes() > before
            return result

    def write_many(self, sql: str, rows: Iterable[Sequence[Any]], *, lazy: bool = False) -> None:
        with self.transaction():
            before = self._connection.total_changes()
            self._connection.executemany(sql, list(rows))
            self._must_commit |= not lazy and self._connection.total_changes() > before

    def flush(self) -> None:
        """Commit the lazy writes too."""
        with self.transaction():
            self._must_commit = True

    def compact(self) -> None:
        """Give free pages back to the system, and fold the write-ahead log into the database."""
        with self._turn():
            self.flush()
            self.rows("PRAGMA incremental_vacuum(2000); PRAGMA wal_checkpoint(PASSIVE)")

    def erase_remnants(self) -> None:
        """Rewrite the file and empty the log, so that nothing deleted can be read from either."""
        with self._turn():
            self.flush()
            self._connection.pragma("temp_store", "file")  # or the copy would be held in memory
            try:
                self.rows("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._connection.pragma("temp_store", _PRAGMAS["temp_store"])

    def rewrite(self, table: str, column: str, edit: Callable[[str], str]) -> None:
        """Pass one text column of a table with row ids through `edit`, a page of rows at a time."""
        select = f"SELECT rowid, {column} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1000"
        with self.transaction():
            last = 0
            while rows := self.rows(select, last):
                self.write_many(
                    f"UPDATE {table} SET {column} = ? WHERE rowid = ?",
                    [(new, id_) for id_, old in rows if old and (new := edit(old)) != old],
                )
                last = rows[-1][0]

    def fence(self, thread: threading.Thread) -> None:
        """Shut out a thread that was given up on, in case it comes back to life."""
        self._fenced.add(thread)

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            try:
                self.flush()
            finally:
                self._closed = True
                self._connection.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            thread = threading.current_thread()
            if self._closed or thread in self._fenced:
                raise StoreError("this Orrin is closed")
            previous, self.holder = self.holder, thread
            try:
                if self._depth and not self._connection.in_transaction:
                    raise StoreError(f"a write to {self._path} failed and was rolled back")
                yield
            except _DISK_ERRORS as error:
                raise StoreError(f"cannot use {self._path}: {error}") from error
            finally:
                self.holder = previous

    def _commit(self) -> None:
        self._must_commit = False
        try:
            self._connection.execute("COMMIT")
        finally:
            if self._connection.in_transaction:
                self._connection.execute("ROLLBACK")


def _open(path: Path, schema: Sequence[Migration]) -> apsw.Connection:
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the same mode
    log = path.with_name(path.name + "-wal")
    unmerged = log.exists() and log.stat().st_size > 0
    connection = apsw.Connection(str(path))
    try:
        connection.set_busy_timeout(2000)
        pending = migrations.pending(connection, schema)
        for name, value in _PRAGMAS.items():
            connection.pragma(name, value)
        migrations.apply(connection, pending)
    except BaseException:
        connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(unmerged))
        connection.close()
        raise
    return connection
