"""Replies while a very large folder is taken in, changed, surveyed again and let go."""

import argparse
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.daemon import Daemon, seconds_until
from benchmarks.endurance.material import note, word
from benchmarks.endurance.replies import Talker

IN_A_FOLDER = 50
READ_FOR = 20


def fill(top: Path, files: int, random: Random) -> None:
    notes = [note(random) for _ in range(500)]
    for number in range(files):
        folder = top / f"shelf-{number // 2500}" / f"box-{number // IN_A_FOLDER}"
        if number % IN_A_FOLDER == 0:
            folder.mkdir(parents=True)
        (folder / f"note-{number}.md").write_text(f"Note {number}. {random.choice(notes)}")


def seconds_to_recall(daemon: Daemon, file: Path, random: Random) -> float:
    file.write_text(f"The {(name := word(random))} is new.")
    return seconds_until(lambda: name in str(daemon.call("matching", words=name)), every=0.1)


def measure(root: Path, files: int) -> None:
    top, random = root / "files", Random(0)
    fill(top, files, random)
    with Daemon(root / "home") as daemon, Talker(daemon) as talker:
        talker.phase, began = "taking stock", time.monotonic()
        daemon.call("watch", path=str(top))
        print(f"watch returned after {time.monotonic() - began:.1f} s")

        talker.phase, unread = "reading", daemon.call("status")["unread"]
        time.sleep(READ_FOR)
        print(f"{(unread - daemon.call('status')['unread']) / READ_FOR:.0f} files read a second")
        saved = top / "shelf-0" / "box-0" / "new.md"
        print(f"a saved note is recalled after {seconds_to_recall(daemon, saved, random):.1f} s")

        talker.phase = "surveying"
        (top / ".gitignore").write_text("*.bak\n")  # which calls for a full survey
        time.sleep(0.6)
        print(f"during a survey, after {seconds_to_recall(daemon, saved, random):.1f} s")
        status = daemon.call("status")
        print(f"files: {status['watches'][0]['files']:,}; faults: {status['faults']}")

        talker.phase, began = "unwatching", time.monotonic()
        daemon.call("unwatch", path=str(top))
        print(f"unwatch returned after {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), parser.parse_args().files)
