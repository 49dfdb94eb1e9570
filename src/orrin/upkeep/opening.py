"""Opens and closes a home's store. A damaged one is set aside, and never replaced unasked."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime

from orrin.base.clock import Clock
from orrin.base.errors import DamagedError, InputError, StoreError
from orrin.base.home import Home
from orrin.base.store import Migration, Store
from orrin.base.store.snapshot import snapshot
from orrin.upkeep import files, restoring
from orrin.upkeep.backup_folder import BackupFolder, Occasion

_GATHERED = ".damaged"


@contextmanager
def open_store(home: Home, schema: Sequence[Migration], clock: Clock) -> Iterator[Store]:
    """The home must be claimed."""
    try:
        files.remove_drafts(home.path)
        restoring.finish(home, clock.now())
    except OSError as error:
        raise StoreError(f"cannot finish restoring {home.path}: {error.strerror}") from None
    if (damage := home.damage()) and not _is_mended(home):
        raise _give_up(home, damage, clock.now())
    try:
        store = Store(
            home.database,
            schema,
            must_exist=home.has_had_database(),
            before_migrating=lambda: _back_up(home, clock.now()),
        )
    except DamagedError as error:
        raise _give_up(home, str(error), clock.now()) from error
    home.mark_sound(has_database=True)
    store.listeners.append(lambda _: home.mark_damaged(store.damage) if store.damage else None)
    try:
        with closing(store):
            yield store
    finally:
        if store.damage:
            raise _give_up(home, store.damage, clock.now())


def check_readable(home: Home) -> None:
    """For those who read a home without claiming it."""
    if home.restore_plan.exists():
        raise InputError(
            "a restore is not finished; `orrin status` finishes one that was cut short"
        )
    if damage := home.damage():
        raise DamagedError(f"{damage}; {remedy(home)}")
    if not home.is_in_use():
        raise InputError(f"Orrin holds nothing yet in {home.path}")


def remedy(home: Home) -> str:
    if backups := BackupFolder(home).all():
        return (
            f"`orrin restore --latest` brings back the backup of {backups[0].time:%Y-%m-%d %H:%M}"
        )
    return "`orrin restore FILE` brings back a backup, and `orrin restore --empty` starts afresh"


def _is_mended(home: Home) -> bool:
    """Whether the user has put a sound database there by hand."""
    if (home.path / _GATHERED).exists():  # the log may have gone, and the rest not yet
        return False
    with suppress(StoreError), snapshot(home.database) as database:
        database.check()
        return True
    return False


def _back_up(home: Home, now: datetime) -> None:
    try:
        BackupFolder(home).add(Occasion.UPGRADE, now, keep=1)
    except DamagedError:
        raise
    except (StoreError, InputError) as error:
        raise StoreError(f"the database is not upgraded without a backup: {error}") from None


def _give_up(home: Home, damage: str, now: datetime) -> DamagedError:
    home.mark_damaged(damage)
    with suppress(OSError):  # then it stays where it is, and is still not written to
        restoring.gather(home, files.DATABASE_FILES, gathered := home.path / _GATHERED)
        if place := restoring.set_aside(home, gathered, "damaged", now):
            home.mark_damaged(damage := f"{damage}; it is set aside in {place}")
    return DamagedError(f"{damage}; {remedy(home)}")
