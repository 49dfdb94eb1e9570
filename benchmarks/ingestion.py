"""How quickly a live daemon replies while it first reads and embeds a folder of notes."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from benchmarks.daemon import Daemon
from benchmarks.scale import Prose


def furnish(folder: Path, notes: int, prose: Prose) -> None:
    folder.mkdir()
    for number in range(notes):
        body = " ".join(f"{prose.words(8, 20).capitalize()}." for _ in range(6))
        (folder / f"note-{number}.md").write_text(f"# {prose.words(2, 5)}\n\n{body}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=5000)
    notes, prose, replies = parser.parse_args().notes, Prose(0), []
    with tempfile.TemporaryDirectory() as folder:
        furnish(Path(folder, "notes"), notes, prose)
        with Daemon(Path(folder, "home"), Path(folder, "notes")) as daemon:
            started, read_after, peak = time.perf_counter(), None, 0.0
            while (status := daemon.call("status"))["unread"] or status["unembedded"]:
                if not (read_after or status["unread"]):
                    read_after = time.perf_counter() - started
                thing = prose.words(2, 3)
                for text in (f"The {thing} is in box {len(replies)}", f"Where is the {thing}?"):
                    sent = time.perf_counter()
                    daemon.call("say", text=text)
                    replies.append(time.perf_counter() - sent)
                    time.sleep(0.2)
                peak = max(peak, daemon.resident_mib())
            done = time.perf_counter() - started
            print(f"{notes:,} notes: read in {read_after or done:.0f} s, embedded in {done:.0f} s")
            print(
                f"{len(replies)} replies meanwhile: median {median(replies) * 1e3:.0f} ms, p95"
                f" {quantiles(replies, n=20)[-1] * 1e3:.0f} ms, slowest {max(replies) * 1e3:.0f} ms"
            )
            time.sleep(10)
            print(f"Resident: {peak:.0f} MiB at most, {daemon.resident_mib():.0f} MiB afterwards")


if __name__ == "__main__":
    main()
