"""`kill -9` at random moments within each kind of work, and what is there afterwards."""

import argparse
import shutil
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random

import psutil

from benchmarks.daemon import Daemon
from benchmarks.endurance.works import WORKS, Migration, Work
from orrin.base.home import Home

ORPHANED_AFTER = 3.0
HARMS = ("lost", "doubled", "damaged", "orphans", "faults", "half migrated", "refused")


def run(name: str, kills: int, folder: Path, seed: int = 0) -> Counter[str]:
    work = WORKS[name](folder, Random(seed))
    for number in range(1, kills + 1):
        daemon = work.start()
        try:
            work.engage(daemon)
        finally:
            work.tally["orphans"] += _kill(daemon)
            work.hang_up()
        with _copy_of(work) as database:
            work.tally.update(kills=1, inside=work.was_cut_short(database))
        if number == kills or isinstance(work, Migration):
            _recover(work)
    return +work.tally


def _kill(daemon: Daemon) -> int:
    """Returns how many of its children outlive it for long."""
    daemon.process.suspend()  # so that it starts no child between the count and the kill
    children = daemon.family()[1:]
    daemon.process.kill()
    daemon.process.wait()
    deadline = time.monotonic() + ORPHANED_AFTER
    while (children := list(filter(_is_alive, children))) and time.monotonic() < deadline:
        time.sleep(0.02)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            print("orphan:", *child.cmdline())
            child.kill()
    return len(children)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def _copy_of(work: Work) -> Iterator[sqlite3.Connection]:
    """Opening the real one would do the recovery that is the next daemon's to do."""
    original = Home(work.home).database
    with tempfile.TemporaryDirectory() as scratch:
        for file in (original, original.with_name(f"{original.name}-wal")):
            with suppress(FileNotFoundError):
                shutil.copy(file, scratch)
        with closing(sqlite3.connect(Path(scratch, original.name))) as database:
            checks = "PRAGMA integrity_check", "PRAGMA foreign_key_check"
            found = [database.execute(check).fetchall() for check in checks]
            work.tally["damaged"] += found != [[("ok",)], []]
            yield database


def _recover(work: Work) -> None:
    with Daemon(work.home) as daemon:
        work.finish(daemon)
        work.tally["faults"] += len(daemon.call("status")["faults"])
    with _copy_of(work) as database:
        for thing, copies in work.copies(database):
            is_owed = work.sent[thing]
            work.tally.update(acknowledged=is_owed, lost=is_owed and not copies, doubled=copies > 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", choices=WORKS, action="append")
    parser.add_argument("--kills", type=int, default=40, help="for each kind of work")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.work or WORKS:
        with tempfile.TemporaryDirectory() as scratch:
            tally = run(name, arguments.kills, Path(scratch), arguments.seed)
        print(name, {**tally, **{harm: tally[harm] for harm in HARMS}}, flush=True)
