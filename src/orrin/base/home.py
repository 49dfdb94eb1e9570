"""The folder that holds one Orrin's state, and the lock that gives it one owner at a time."""

import errno
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from orrin.base.errors import DiskFullError, HomeInUseError, InputError
from orrin.base.text.display import printable
from orrin.base.text.paths import expanded


@dataclass(frozen=True, slots=True)
class Address:
    """Where a running daemon listens."""

    pid: int
    port: int


class Home:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = expanded(path).resolve()
        self.database = self.path / "orrin.db"
        self.config = self.path / "config.toml"
        self.channels = self.path / "channels.json"
        self.approval_key = self.path / "approval-key"
        self.set_aside = self.path / "set-aside"
        self.restore_plan = self.path / ".restoring"
        self._damage = self.path / "damaged"
        self._has_database = self.path / ".has-database"
        self._address = self.path / "address"
        self._restart_reason = self.path / "restart-reason"
        self._lock = FileLock(self.path / "lock", mode=0o600, thread_local=False)

    @classmethod
    def default(cls) -> Self:
        return cls(os.environ.get("ORRIN_DATA_HOME") or user_data_path("orrin", appauthor=False))

    def claim(self) -> None:
        """Become the only owner. The system frees the lock when its holder dies."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.chmod(0o700)
            self._lock.acquire(blocking=False)
        except Timeout:
            address = self.address()
            owner = f" (pid {address.pid})" if address else ""
            raise HomeInUseError(f"Orrin is already running on {self.path}{owner}") from None
        except OSError as error:
            raise self._unusable(error) from None
        self._address.unlink(missing_ok=True)

    def is_claimed(self) -> bool:
        """Whether another process owns it at this moment."""
        if not os.path.exists(self._lock.lock_file):
            return False
        try:
            with self._lock.acquire(blocking=False):
                return False
        except Timeout:
            return True
        except OSError as error:
            raise self._unusable(error) from None

    def release(self) -> None:
        if self._lock.is_locked:
            self._address.unlink(missing_ok=True)
            self._lock.release()

    def announce(self, port: int) -> None:
        write_privately(self._address, f"{os.getpid()} {port}")

    def address(self) -> Address | None:
        """Trust this only while it is claimed: a killed daemon leaves its address behind."""
        try:
            return Address(*map(int, self._address.read_text().split()))
        except FileNotFoundError:
            return None

    def token(self) -> str:
        """The API's token. It outlives restarts, so that an open page reconnects."""
        file = self.path / "token"
        if not file.exists():
            write_privately(file, secrets.token_urlsafe(32))
        return file.read_text().strip()

    def leave_restart_reason(self, reason: str) -> None:
        """For when the store itself is what cannot be reached."""
        with suppress(DiskFullError):
            write_privately(self._restart_reason, reason)

    def take_restart_reason(self) -> str | None:
        if not self._restart_reason.exists():
            return None
        reason = self._restart_reason.read_text(encoding="utf-8")
        self._restart_reason.unlink()
        return reason

    def has_had_database(self) -> bool:
        """If so, one that is missing or empty has been lost."""
        return os.path.exists(self._has_database)

    def in_use_since(self) -> float | None:
        """By the system's clock."""
        with suppress(FileNotFoundError):
            return self._has_database.stat().st_mtime
        return None

    def is_in_use(self) -> bool:
        return self.has_had_database() or os.path.exists(self.database)

    def damage(self) -> str:
        """What was found wrong with the database, until it is restored."""
        try:
            return self._damage.read_text(encoding="utf-8")
        except (FileNotFoundError, NotADirectoryError):
            return ""

    def mark_damaged(self, damage: str) -> None:
        with suppress(DiskFullError, OSError):  # the next to open it finds out for itself
            write_privately(self._damage, printable(damage))

    def mark_sound(self, *, has_database: bool) -> None:
        if not has_database:
            self._has_database.unlink(missing_ok=True)
        elif not self._has_database.exists():
            with suppress(OSError):  # a full disk; the next start tries again
                self._has_database.touch(mode=0o600)
        self._damage.unlink(missing_ok=True)

    def _unusable(self, error: OSError) -> InputError:
        return InputError(f"cannot use {self.path} as the home: {error.strerror}")


def write_privately(file: Path, text: str) -> None:
    draft = file.with_suffix(".new")
    try:
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        draft.unlink(missing_ok=True)
        raise DiskFullError(f"cannot write {file}: the disk is full; free some space") from None
    draft.replace(file)
