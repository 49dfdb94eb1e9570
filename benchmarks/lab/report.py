"""Prints the scores of a folder of recordings."""

import textwrap
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.lab.recording import SUFFIX, Recording
from benchmarks.lab.replay import replay
from benchmarks.lab.scores import Outcome, Told, score

ROW = "  {:<24}{:>7}  {:<9}{:<10}{:>7}  {}"


def report(folder: Path, only: list[str], kept_aside: bool, verbose: bool) -> None:
    outcomes, needless = [], []
    recordings = {
        name: recording
        for path in sorted(folder.glob(f"*{SUFFIX}"))
        if (name := path.name.removesuffix(SUFFIX)) in only or not only
        if (recording := Recording.load(path)).kept_aside == kept_aside
    }
    if not recordings:
        raise SystemExit(f"{folder} holds no such recordings.")
    for name, recording in recordings.items():
        notices = replay(recording)
        own, stray = score(recording.faults, notices)
        print(f"\n{name}")
        print_faults(own)
        print(f"  Notices in healthy time: {len(stray)}", flush=True)
        if verbose:
            print_story(recording, notices, stray)
        outcomes += own
        needless += stray
    print_totals(outcomes, needless, sum(r.length for r in recordings.values()))


def print_faults(outcomes: list[Outcome]) -> None:
    if outcomes:
        print(ROW.format("Fault", "Start", "Told", "Recovery", "Seconds", "Cause"))
    for o in outcomes:
        delay = "" if o.delay is None else f"{o.delay:.0f}"
        recovery = "told" if o.recovered else "untold"
        print(ROW.format(o.fault.name, f"{o.fault.start:.0f}", o.verdict, recovery, delay, o.cause))


def print_story(recording: Recording, notices: list[Told], needless: list[Told]) -> None:
    story = [(time, f"({name})") for time, name in recording.harmless]
    for fault in recording.faults:
        story += [(fault.start, f"({fault.name} begins)"), (fault.end, f"({fault.name} ends)")]
    for notice in notices:
        label = f"incident {notice.incident}" if notice.incident is not None else "no incident"
        label += ", in healthy time" * (notice in needless)
        story.append((notice.time, f"[{label}] {notice.text}"))
    for time, text in sorted(story, key=lambda entry: entry[0]):
        print(f"  {time:5.0f}  {textwrap.indent(text, ' ' * 11).lstrip()}")


def print_totals(outcomes: list[Outcome], needless: list[Told], seconds: float) -> None:
    verdicts, causes = Counter(o.verdict for o in outcomes), Counter(o.cause for o in outcomes)
    delays = [o.delay for o in outcomes if o.delay is not None]
    rows = {
        "Told exactly once": verdicts["once"],
        "Told several times": verdicts["several"],
        "Missed": verdicts["missed"],
        "Recovery told": sum(o.recovered for o in outcomes),
        "Seconds to first notice": (
            f"median {median(delays):.0f}, worst {max(delays):.0f}" if delays else "none"
        ),
        "First cause": ", ".join(f"{causes[c]} {c}" for c in ("right", "wrong", "absent")),
        "Notices in healthy time": len(needless),
    }
    print(f"\n{len(outcomes)} faults in {seconds / 60:.0f} minutes")
    for title, text in rows.items():
        print(f"  {title:<26}{text}")
