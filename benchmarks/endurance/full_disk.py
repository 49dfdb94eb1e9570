"""A disk that really fills, under a running daemon and then under one that is starting.

It takes a folder on a small file system of its own, such as a tmpfs of 32 MB, and fills it.
"""

import argparse
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.error import HTTPError

from benchmarks.daemon import Daemon, seconds_until
from benchmarks.endurance.material import Receiver, new_error

LARGEST = 256 << 20


def fill(ballast: Path) -> None:
    with suppress(OSError), ballast.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def say_until_refused(daemon: Daemon, ballast: Path) -> tuple[int, str]:
    """The disk fills after ten. Returns how many were acknowledged, and the refusal."""
    number = 0
    try:
        while True:
            if number == 10:
                fill(ballast)
            daemon.call("say", text=f"Crate {number} is upstairs")
            number += 1
    except HTTPError as refusal:
        return number, f"{refusal.code} {refusal.read().decode()}"


def run(disk: Path, watched: Path) -> None:
    home, ballast, receiver = disk / "home", disk / "ballast", Receiver()
    (watched / "app.log").touch()
    with Daemon(home, watched) as daemon:
        daemon.call("channels", url=receiver.url)
        daemon.call("say", text="Remind me in 10 seconds to stretch")
        acknowledged, refusal = say_until_refused(daemon, ballast)
        print(f"{acknowledged} messages were acknowledged, and then: {refusal}")
        (watched / "a.md").write_text("The walrus is asleep.")
        (watched / "app.log").write_text(new_error(Random(0), "pump"))
        time.sleep(15)
        ballast.unlink()
        took = seconds_until(lambda: _has_caught_up(daemon, receiver), 120, every=0.2)
        print(f"the note, the error and the reminder came {took:.1f} s after there was room")
        fill(ballast)
        daemon.process.kill()
    with Daemon(home, wait=False) as daemon:
        time.sleep(10)
        status = daemon.process.poll()
        print("started on a full disk, it", "runs" if status is None else f"exits with {status}")
    ballast.unlink()
    with Daemon(home) as daemon:
        kept = len(daemon.call("matching", words="upstairs"))
        print(f"{kept} of the messages are kept; faults: {daemon.call('status')['faults']}")
    print("delivered:", *receiver.texts, sep="\n  ")


def _has_caught_up(daemon: Daemon, receiver: Receiver) -> bool:
    is_told = all(word in str(receiver.texts) for word in ("stretch", "pump"))
    return is_told and bool(daemon.call("matching", words="walrus"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if shutil.disk_usage(folder).total > LARGEST:
        parser.error(f"that file system is over {LARGEST >> 20} MiB, and so may be in real use")
    with tempfile.TemporaryDirectory(dir=folder) as disk, tempfile.TemporaryDirectory() as watched:
        run(Path(disk), Path(watched))
