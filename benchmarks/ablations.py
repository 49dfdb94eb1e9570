"""What each mechanism is worth: the same simulated lives, with it and without it."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.lives import Life, live_all
from orrin.simulation.record import Record, Verdict
from orrin.simulation.scores import Share, score

VARIANTS = {
    "ignition_gate": False,
    "workspace_prior": False,
    "conflict_recruit": False,
    "workspace_writeback": False,
    "binding": False,
    "hysteresis": False,
    "inner_loop": False,
    "delayed_credit": False,
    "cost_prediction": False,
    "selection=random": "random",
    "selection=fixed": "fixed",
}


def percent(share: Share) -> float:
    return 100 * share.part / max(share.whole, 1)


def weekly(number: float, record: Record) -> float:
    return 7 * number / len(record.days)


MEASURES: dict[str, Callable[[Record], float]] = {
    "Surfaced, %": lambda r: percent(score([r]).surfaced),
    "Needless notices a week": lambda r: weekly(
        sum(each.verdict is not Verdict.WANTED for each in r.interruptions), r
    ),
    "Causes named, %": lambda r: percent(score([r]).explained),
    "Ignited, %": lambda r: percent(score([r]).ignited),
    "Flickers a week": lambda r: weekly(sum(day.flickers for day in r.days), r),
    "Stored, MB": lambda r: r.days[-1].stored / 1e6,
}


def interval(differences: np.ndarray) -> str:
    """The mean and its 95% interval by the bootstrap; bold if that leaves zero out."""
    resamples = np.random.default_rng(0).choice(differences, (20_000, len(differences)))
    low, high = np.percentile(resamples.mean(axis=1), [2.5, 97.5]).round(1)
    if low == high == 0:
        return "0"
    text = f"{differences.mean():+z.1f} ({low:z.1f} to {high:z.1f})"
    return f"**{text}**" if low * high > 0 else text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="shifting")
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the runs, to resume from")
    options = parser.parse_args()

    rows = {"whole": ()} | {n: ((n.partition("=")[0], VARIANTS[n]),) for n in options.only}
    seeds = range(options.seeds)
    lives = {
        (name, seed): Life(options.scenario, options.days, seed, settings)
        for seed in seeds
        for name, settings in rows.items()
    }
    records = live_all(lives.values(), options.jobs, options.keep)
    measured = {
        name: np.array([[f(records[lives[name, s]]) for s in seeds] for f in MEASURES.values()])
        for name in rows
    }
    whole = measured.pop("whole")
    print(f"| | {' | '.join(MEASURES)} |\n|---|{'---|' * len(MEASURES)}")
    print(f"| Whole | {' | '.join(f'{each.mean():.1f}' for each in whole)} |")
    for name, values in measured.items():
        print(f"| `{name}` | {' | '.join(map(interval, values - whole))} |")


if __name__ == "__main__":
    main()
