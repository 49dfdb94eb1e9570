"""What the driver's errors mean to the user."""

import errno
from pathlib import Path

import apsw

from orrin.base.errors import DamagedError, DiskFullError, StoreError

DISK_ERRORS = (
    apsw.BusyError,
    apsw.CantOpenError,
    apsw.CorruptError,
    apsw.FullError,
    apsw.IOError,
    apsw.NotADBError,
    apsw.ReadOnlyError,
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def explain(
    error: Exception, verb: str, path: Path, connection: apsw.Connection | None = None
) -> StoreError:
    if isinstance(error, apsw.CorruptError | apsw.NotADBError):
        return DamagedError(f"cannot {verb} {path}: it is damaged ({error})")
    cause = error.errno if isinstance(error, OSError) else None
    if connection and isinstance(error, apsw.IOError | apsw.CantOpenError):
        cause = connection.system_errno
    if isinstance(error, apsw.FullError) or cause in _NO_ROOM:
        return DiskFullError(f"cannot {verb} {path}: the disk is full; free some space")
    return StoreError(f"cannot {verb} {path}: {error}")
