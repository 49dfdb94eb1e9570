"""Puts a backup in place of what a home holds.

It is unpacked and checked in a draft, which one rename turns into a plan. From then on each move
can be made again, so whoever next opens the home finishes a restore that was cut short.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from orrin.base.errors import InputError, NotFoundError, OrrinError, StoreError
from orrin.base.home import Home
from orrin.base.store import Migration
from orrin.base.store.snapshot import snapshot
from orrin.base.text.paths import expanded
from orrin.upkeep import archive, files
from orrin.upkeep.backup_folder import BackupFolder
from orrin.upkeep.types import Backup, Restored


def restore(home: Home, source: Path, schema: Sequence[Migration], now: datetime) -> Restored:
    """`source` is a backup, or a folder that was set aside."""
    with _alone_in(home, now):
        backup = _plan(home, expanded(source).absolute(), schema, now)
        return Restored(backup, finish(home, now))


def restore_latest(home: Home, schema: Sequence[Migration], now: datetime) -> Restored:
    """The newest automatic backup that passes its checks."""
    with _alone_in(home, now):
        refusal: OrrinError = NotFoundError(f"there is no automatic backup in {home.path}")
        for path in BackupFolder(home).paths():
            try:
                backup = _plan(home, path, schema, now)
            except InputError as error:
                refusal = error
            else:
                return Restored(backup, finish(home, now))
        raise refusal


def start_empty(home: Home, now: datetime) -> Restored:
    with _alone_in(home, now):
        with files.drafting(home.restore_plan) as draft:
            files.make_folder(draft / "plan" / "new")
            if home.config.is_file():
                shutil.copy(home.config, draft / "plan" / "new")
            files.move(draft / "plan", home.restore_plan)
        return Restored(None, finish(home, now))


def finish(home: Home, now: datetime) -> str | None:
    """Carry out the plan, if there is one. Returns where the old files went."""
    plan = home.restore_plan
    if not plan.exists():
        return None
    new, incoming, old = plan / "new", plan / "incoming", plan / "old"
    if new.exists():
        home.approval_key.unlink(missing_ok=True)  # which turns every action off
        gather(home, (*files.DATABASE_FILES, files.CONFIG, *files.FOLDERS), old)
        home.mark_sound(has_database=(new / files.DATABASE).exists())
        files.move(new, incoming)
    for path in sorted(incoming.glob("*")):
        files.move(path, home.path / path.name)
    kept = set_aside(home, old, "replaced", now)
    shutil.rmtree(plan)
    return kept


def gather(home: Home, names: Sequence[str], folder: Path) -> None:
    for name in names:
        if os.path.lexists(home.path / name):
            files.make_folder(folder)
            files.move(home.path / name, folder / name)


def set_aside(home: Home, folder: Path, reason: str, now: datetime) -> str | None:
    """Orrin never deletes what it has set aside."""
    if not folder.exists():
        return None
    files.make_folder(home.set_aside)
    place = home.set_aside / f"{now:%Y-%m-%d-%H%M%S}-{reason}"
    while place.exists():
        place = place.with_name(f"{place.name}-again")
    files.move(folder, place)
    return str(place)


def _plan(home: Home, source: Path, schema: Sequence[Migration], now: datetime) -> Backup:
    with files.drafting(home.restore_plan) as draft:
        new, packed = draft / "plan" / "new", source
        files.make_folder(new)
        if source.is_dir():
            if not (source / files.DATABASE).is_file():
                raise InputError(f"{source} is a folder that holds no {files.DATABASE}")
            archive.write(Home(source), packed := draft / "folder.zip", now)
        archive.unpack(packed, new)
        try:
            with snapshot(new / files.DATABASE) as database:
                database.check_format(schema)
                database.check()
        except StoreError as error:
            raise InputError(str(error).replace(str(new / files.DATABASE), str(source))) from None
        files.sync_folder(new)
        files.move(draft / "plan", home.restore_plan)
        found = archive.describe(packed)
    return Backup(str(source), found.time, found.size)


@contextmanager
def _alone_in(home: Home, now: datetime) -> Iterator[None]:
    if home.is_claimed():
        raise InputError("Orrin is running; `orrin stop` ends it, and then you can restore")
    home.claim()
    try:
        files.remove_drafts(home.path)
        finish(home, now)
        yield
    except OSError as error:
        raise StoreError(f"cannot finish restoring {home.path}: {error.strerror}") from None
    finally:
        home.release()
