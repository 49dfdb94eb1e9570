"""Which files of a home cannot be rebuilt, and how copies of them are written."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import IO

from orrin.base.errors import StoreError
from orrin.base.home import Home

DATABASE = "orrin.db"
DATABASE_FILES = (f"{DATABASE}-shm", f"{DATABASE}-wal", DATABASE)
CONFIG = "config.toml"
FOLDERS = ("briefs", "skills", "custom_cognition")
"""The token and the channels' URLs are credentials, so they are in no backup or export."""

DRAFT = ".orrin-draft-"


def kept_files(home: Home) -> dict[str, Path]:
    """By their names within the home. Links within the folders are not followed."""
    found = [home.config]
    for name in FOLDERS:
        for folder, _, files in os.walk(home.path / name):
            found += (path for file in files if not (path := Path(folder, file)).is_symlink())
    named = {path.relative_to(home.path).as_posix(): path for path in sorted(found)}
    return {name: path for name, path in named.items() if path.is_file() and is_kept(name)}


def last_changes(home: Home) -> Iterator[tuple[str, int]]:
    for name, path in kept_files(home).items():
        with suppress(FileNotFoundError):  # removed since it was listed
            yield name, path.stat().st_mtime_ns


def database_size(home: Home) -> int:
    parts = (home.path / name for name in DATABASE_FILES)
    return sum(path.stat().st_size for path in parts if path.exists())


def is_kept(name: str) -> bool:
    """Whether a backup may hold this name, which then stays within the home on any system.

    >>> is_kept("briefs/a.md"), is_kept("briefs/../../a.md"), is_kept("token")
    (True, False, False)
    """
    first, *rest = name.split("/")
    if not rest:
        return name in (DATABASE, CONFIG)
    is_plain = name.isprintable() and not {"", ".", ".."} & {*rest, *PureWindowsPath(name).parts}
    return first in FOLDERS and is_plain


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """A private folder beside `target`, so that what is made there can be renamed into place."""
    try:
        with TemporaryDirectory(prefix=DRAFT, dir=target.parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise StoreError(f"cannot write {target}: {error.strerror or error}") from None


def remove_drafts(folder: Path) -> None:
    """Those of a process that was killed."""
    for draft in folder.glob(f"{DRAFT}*"):
        shutil.rmtree(draft)


@contextmanager
def creating(path: Path) -> Iterator[IO[bytes]]:
    """A new, private file, which is on the disk when the block ends."""
    make_folder(path.parent)
    path.touch(mode=0o600, exist_ok=False)
    with path.open("wb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700)


def move(source: Path, target: Path) -> None:
    """In one step that a power cut does not undo."""
    source.rename(target)
    sync_folder(target.parent)


def sync_folder(path: Path) -> None:
    if sys.platform != "win32":  # which cannot open a folder
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
