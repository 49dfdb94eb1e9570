"""Opens the database for writing, and brings its format up to date."""

from collections.abc import Callable, Sequence
from pathlib import Path

import apsw

from orrin.base.errors import DamagedError
from orrin.base.store import migrations
from orrin.base.store.failures import DISK_ERRORS, explain
from orrin.base.store.migrations import Migration

PRAGMAS = {
    "journal_mode": "wal",
    "synchronous": "full",
    "fullfsync": True,  # on macOS a plain fsync leaves the data in the drive's cache
    "foreign_keys": True,
    "secure_delete": True,
    "temp_store": "memory",
    "journal_size_limit": 8 << 20,
}


def connect(
    path: Path,
    schema: Sequence[Migration],
    must_exist: bool,
    before_migrating: Callable[[], object],
) -> apsw.Connection:
    gone = DamagedError(f"cannot open {path}: it is missing or empty")
    try:
        if must_exist and not _has_bytes(path):
            raise gone  # now, since SQLite would delete the log of an empty file
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its side files the same mode
        unmerged = _has_bytes(path.with_name(path.name + "-wal"))
        connection = apsw.Connection(str(path))
    except (OSError, *DISK_ERRORS) as error:
        raise explain(error, "open", path) from error
    try:
        connection.set_busy_timeout(2000)
        pending = migrations.pending(connection, schema)
        if (is_new := len(pending) == len(schema)) and must_exist:
            raise gone
        if is_new:  # setting this is a write, which a full disk would refuse
            connection.pragma("auto_vacuum", "incremental")
        elif pending:
            before_migrating()
        for name, value in PRAGMAS.items():
            connection.pragma(name, value)
        migrations.apply(connection, pending)
    except BaseException as error:
        meaning = (
            explain(error, "open", path, connection) if isinstance(error, DISK_ERRORS) else None
        )
        connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(unmerged))
        connection.close()
        if meaning:
            raise meaning from error
        raise
    return connection


def _has_bytes(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
