"""How soon a phone's press and question are dealt with, and what listening costs while idle."""

import argparse
import os
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.daemon import Daemon, seconds_until
from benchmarks.footprint import append, furnish, words
from orrin.memory.reader.reader import IDLE_SECONDS
from support.ntfy import NtfyPhone, NtfyServer
from support.telegram_server import TelegramServer

ROUNDS = 15
AFTER_A_PAUSE = 3
"""So many questions come after the reader's process has ended for being idle."""


def idle(daemon: Daemon, seconds: float) -> str:
    cpu = sum(daemon.process.cpu_times()[:4])
    time.sleep(seconds)
    cpu = sum(daemon.process.cpu_times()[:4]) - cpu
    return f"{cpu / seconds:.2%} of a core, {daemon.resident_mib():.0f} MiB resident"


def timed(act: Callable[[], None], is_done: Callable[[], object]) -> float:
    """From just before the request to the server. A person then takes a second to go on."""
    began = time.perf_counter()
    act()
    seconds_until(is_done, limit=60, every=0.02)
    took = time.perf_counter() - began
    time.sleep(1)
    return took


def exchange(daemon: Daemon, notes: Path, log: Path, phone: NtfyPhone | TelegramServer) -> str:
    presses, questions = [], []
    for round_ in range(ROUNDS):
        append(log, f"ERROR {(error := words(5))}")
        seconds_until(lambda error=error: error in "".join(phone.texts()[-1:]), limit=60)
        button = phone.buttons(-1)["Useful"]  # the other rating would soon mute these errors
        presses.append(
            timed(lambda b=button: phone.press(b), lambda: daemon.call("notices")[-1]["useful"])
        )
        note = f"After the move we put the {(thing := words(2))} in the shed, behind the ladder."
        (notes / f"{thing}.md").write_text(note)
        time.sleep(IDLE_SECONDS + 3 if round_ < AFTER_A_PAUSE else 2)
        questions.append(
            timed(
                lambda thing=thing: phone.write(f"Where did we put the {thing}?"),
                lambda thing=thing: thing in phone.texts()[-1],
            )
        )
    return "; ".join(
        f"{what}: median {median(times):.2f} s, at most {max(times):.2f} s"
        for what, times in (
            ("press", presses),
            ("question after a pause", questions[:AFTER_A_PAUSE]),
            ("further question", questions[AFTER_A_PAUSE:]),
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle-seconds", type=float, default=120)
    idle_seconds = parser.parse_args().idle_seconds
    with tempfile.TemporaryDirectory() as folder:
        notes, log = furnish(Path(folder))
        ntfy, telegram = NtfyServer(Path(folder, "ntfy")), TelegramServer()
        try:
            with Daemon(Path(folder, "home"), notes, log) as daemon:
                phone = NtfyPhone(ntfy)
                daemon.call("channels", url=phone.url, two_way=True)
                note = daemon.call("channels", url=telegram.url, two_way=True)["note"]
                telegram.write(re.search(r"start=(\w+)", note)[1])
                seconds_until(lambda: telegram.sent and not daemon.call("status")["unembedded"])
                time.sleep(30)
                print(f"Idle with both connected: {idle(daemon, idle_seconds)}")
                print(f"ntfy {exchange(daemon, notes, log, phone)}")
                print(f"Telegram's stand-in {exchange(daemon, notes, log, telegram)}")
                print(f"Load average: {os.getloadavg()[0]:.1f}")
        finally:
            ntfy.stop()
            telegram.stop()


if __name__ == "__main__":
    main()
