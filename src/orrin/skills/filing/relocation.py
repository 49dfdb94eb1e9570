"""Moves one file without overwriting another. A crash at any point leaves a whole copy of it.

The new name is made first, by a call that the system refuses if the name is taken: a hard link,
or on a disk with none, an empty file to rename over. To another disk a hidden copy goes ahead.
"""

import errno
import filecmp
import os
import shutil
import stat
from collections.abc import Callable
from contextlib import suppress

from orrin.base.text.hashing import digest
from orrin.senses.files.survey import Signature


def relocate(source: str, target: str) -> str:
    """Returns why it failed, if it did."""
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        try:
            _rename(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            _carry(source, target)
    except OSError as error:
        return error.strerror or str(error)
    with suppress(OSError):
        _sync_folder_of(source)
    return ""


def was_made(source: str, target: str) -> bool:
    """For a move that was begun. One found half-way is finished, or cleared to begin again."""
    with suppress(OSError):
        os.unlink(_copy_for(target))
    with suppress(OSError):
        if _are_two_names(source, target):
            if _are_one_file(source, target) or filecmp.cmp(source, target, shallow=False):
                os.unlink(source)
            elif not os.path.getsize(target):
                os.unlink(target)
    return os.path.isfile(target) and not os.path.lexists(source)


def _rename(source: str, target: str) -> None:
    try:
        os.link(source, target, follow_symlinks=False)
    except OSError as error:
        if error.errno in (errno.EEXIST, errno.EXDEV):
            raise
        _rename_without_link(source, target)
    else:
        _drop(source, target, lambda: _are_one_file(source, target))


def _rename_without_link(source: str, target: str) -> None:
    open(target, "xb").close()
    if os.lstat(target).st_size:
        raise OSError("a file of that name exists")
    try:
        os.replace(source, target)
    except OSError:
        if os.path.lexists(source):  # a network disk may report a rename that it made as failed
            os.unlink(target)
        raise
    with suppress(OSError):
        _sync_folder_of(target)


def _carry(source: str, target: str) -> None:
    copy, before = _copy_for(target), Signature.of(os.lstat(source))
    try:
        with open(source, "rb") as old, open(copy, "xb", opener=_open_privately) as new:
            shutil.copyfileobj(old, new)
            new.flush()
            with suppress(OSError):  # FAT has no modes to set
                shutil.copystat(source, copy)
            os.fsync(new.fileno())
        _rename(copy, target)
    except OSError:
        with suppress(OSError):
            os.unlink(copy)
        raise
    _drop(source, target, lambda: Signature.of(os.lstat(source)) == before)


def _drop(source: str, target: str, is_unchanged: Callable[[], bool]) -> None:
    """Remove the old name, or if that cannot be done, the new one."""
    try:
        _sync_folder_of(target)
        if is_unchanged():
            os.unlink(source)
            return
    except OSError:
        with suppress(OSError):
            if is_unchanged():
                os.unlink(target)
        raise
    raise OSError("it changed as it was being moved, and both are kept")


def _copy_for(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".orrin-{digest(name, 8).hex()}")


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _are_one_file(one: str, other: str) -> bool:
    return os.path.samestat(os.lstat(one), os.lstat(other))


def _are_two_names(*paths: str) -> bool:
    """Through a link, or where letter case is ignored, two paths may be a single name."""
    return all(
        stat.S_ISREG(os.lstat(path).st_mode)
        and os.path.realpath(path) == path
        and os.path.basename(path) in os.listdir(os.path.dirname(path))
        for path in paths
    )


def _sync_folder_of(path: str) -> None:
    folder = os.open(os.path.dirname(path), os.O_RDONLY)
    try:
        os.fsync(folder)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some network disks cannot
            raise
    finally:
        os.close(folder)
