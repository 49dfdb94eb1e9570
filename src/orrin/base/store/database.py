"""The connection, its lock and its transactions."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import apsw

from orrin.base.errors import DamagedError, DiskFullError, StoreError
from orrin.base.store.failures import DISK_ERRORS, explain
from orrin.base.store.migrations import Migration
from orrin.base.store.opening import PRAGMAS, connect

_TRIES_PAST_READERS = 10


class Store:
    """All threads share one connection, and take turns through `transaction`.

    A write is committed when the outermost transaction ends. Lazy writes are the exception: they
    are visible at once, but reach the disk only with the next ordinary write or `flush`. That is
    how cycles of no consequence cost no disk writes.

    Once the file is found damaged, nothing more is read from it or written to it.
    """

    def __init__(
        self,
        path: Path,
        schema: Sequence[Migration],
        *,
        must_exist: bool = False,
        before_migrating: Callable[[], object] = lambda: None,
    ) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._turns = 0
        self._depth = 0
        self._must_commit = False
        self._closed = False
        self._fenced: set[threading.Thread] = set()
        self._block = _Block(self._begin, self._end)
        self.holder: threading.Thread | None = None
        self.damage = ""
        self.listeners: list[Callable[[StoreError], None]] = []
        """Each is told of every failure of the disk or the file, and must not use the store."""
        self._connection = connect(path, schema, must_exist, before_migrating)

    def transaction(self) -> AbstractContextManager[None, None]:
        """All of the block's writes happen, or none. Blocks nest."""
        return self._block

    @property
    def will_commit(self) -> bool:
        """Whether the transaction in progress holds anything of consequence."""
        return self._must_commit

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        self._take_turn()
        try:
            return self._run(sql, parameters)
        finally:
            self._end_turn()

    def value(self, sql: str, *parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def write(self, sql: str, *parameters: Any, lazy: bool = False) -> Any:
        """Run a statement, and return the first value of its RETURNING clause, if any."""
        with self._block:
            before = self._connection.total_changes()
            rows = self._run(sql, parameters)
            self._must_commit |= not lazy and self._connection.total_changes() > before
            return rows[0][0] if rows else None

    def write_many(self, sql: str, rows: Iterable[Sequence[Any]], *, lazy: bool = False) -> None:
        if not (batch := list(rows)):
            return
        with self._block:
            before = self._connection.total_changes()
            try:
                self._connection.executemany(sql, batch)
            except DISK_ERRORS as error:
                raise self._failed(error) from error
            self._must_commit |= not lazy and self._connection.total_changes() > before

    def flush(self) -> None:
        """Commit the lazy writes too."""
        with self._block:
            self._must_commit = True

    def forgo_durability(self) -> None:
        """For a database that will be thrown away: a commit no longer waits for the disk."""
        with self._lock:
            self.flush()
            self.rows("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")

    def compact(self) -> None:
        """Give free pages back to the system, and fold the write-ahead log into the database."""
        with self._lock:
            self.flush()
            self.rows("PRAGMA incremental_vacuum(2000); PRAGMA wal_checkpoint(PASSIVE)")

    def erase_remnants(self) -> None:
        """Rewrite the file and empty the log, so that nothing deleted can be read from either."""
        with self._lock:
            self.flush()
            self._connection.pragma("temp_store", "file")  # or the copy would be held in memory
            try:
                self.rows("VACUUM")
            finally:
                self._connection.pragma("temp_store", PRAGMAS["temp_store"])
            # A backup that is being read holds on to the old pages.
            tries = range(_TRIES_PAST_READERS)
            if all(self.value("PRAGMA wal_checkpoint(TRUNCATE)") for _ in tries):
                raise StoreError(
                    f"erased text stays in {self._path} while another program reads it"
                )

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

    def report(self, failure: StoreError) -> None:
        """Take note of a failure, which may have been met by another reader of the file."""
        if isinstance(failure, DamagedError):
            self.damage = self.damage or str(failure)
        for listener in self.listeners:
            listener(failure)

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            try:
                with suppress(DiskFullError, DamagedError):  # only lazy writes are lost
                    self.flush()
            finally:
                self._closed = True
                self._connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, bool(self.damage))
                self._connection.close()

    def _take_turn(self) -> None:
        thread = threading.current_thread()
        self._lock.acquire()
        self._turns += 1
        self.holder = thread
        if self._closed or thread in self._fenced:
            self._end_turn()
            raise StoreError("this Orrin is closed")
        if self.damage or (self._depth and not self._connection.in_transaction):
            self._end_turn()
            raise self._given_up()

    def _end_turn(self) -> None:
        self._turns -= 1
        if not self._turns:
            self.holder = None
        self._lock.release()

    def _begin(self) -> None:
        self._take_turn()
        try:
            self._run("SAVEPOINT b" if self._connection.in_transaction else "BEGIN; SAVEPOINT b")
        except BaseException:
            self._end_turn()
            raise
        self._depth += 1

    def _end(self, is_undone: bool) -> None:
        self._depth -= 1
        try:
            if self.damage or not self._connection.in_transaction:
                if not is_undone:
                    raise self._given_up()
            elif is_undone:
                self._run("ROLLBACK TO b; RELEASE b")
            else:
                self._run("RELEASE b")
                if not self._depth and self._must_commit:
                    self._commit()
        finally:
            self._end_turn()

    def _commit(self) -> None:
        self._must_commit = False
        try:
            self._run("COMMIT")
        finally:
            if self._connection.in_transaction:
                self._run("ROLLBACK")

    def _run(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except DISK_ERRORS as error:
            raise self._failed(error) from error

    def _failed(self, error: Exception) -> StoreError:
        self.report(failure := explain(error, "use", self._path, self._connection))
        return self._given_up() if self.damage else failure

    def _given_up(self) -> StoreError:
        if self.damage:
            return DamagedError(f"{self.damage}; `orrin doctor` says how to restore it")
        return StoreError(f"a write to {self._path} failed and was rolled back")


@dataclass(frozen=True, slots=True)
class _Block:
    """A generator would do, at a fifth of the cost of an idle cycle."""

    begin: Callable[[], None]
    end: Callable[[bool], None]

    def __enter__(self) -> None:
        self.begin()

    def __exit__(self, kind: object, *_: object) -> None:
        self.end(kind is not None)
