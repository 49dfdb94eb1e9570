"""What each mechanism is worth: the same lives or recordings, with it and without it."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.lab import scores as lab
from benchmarks.lab.recording import Recording
from benchmarks.lab.replay import replay
from benchmarks.lives import Life, live_all, parse_with_seeds
from orrin.simulation.record import Record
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
    "rut_breaker": False,
    "selection=dictionary": "dictionary",
    "selection=random": "random",
    "selection=fixed": "fixed",
}


def percent(share: Share) -> float:
    return 100 * share.part / max(share.whole, 1)


def weekly(number: float, record: Record) -> float:
    return 7 * number / len(record.days)


MEASURES: dict[str, Callable[[Record], float]] = {
    "Surfaced, %": lambda r: percent(score([r]).surfaced),
    "Wanted, %": lambda r: percent(score([r]).wanted),
    "Causes named, %": lambda r: percent(score([r]).explained),
    "First remedy right, %": lambda r: percent(score([r]).mended_at_once),
    "Ignited, %": lambda r: percent(score([r]).ignited),
    "Flickers a week": lambda r: weekly(sum(day.flickers for day in r.days), r),
}


def interval(differences: np.ndarray) -> str:
    """The mean and its 95% interval by the bootstrap; bold if that leaves zero out."""
    resamples = np.random.default_rng(0).choice(differences, (20_000, len(differences)))
    low, high = np.percentile(resamples.mean(axis=1), [2.5, 97.5]).round(1)
    if low == high == 0:
        return "0"
    text = f"{differences.mean():+z.1f} ({low:z.1f} to {high:z.1f})"
    return f"**{text}**" if low * high > 0 else text


def settings_of(names: list[str]) -> dict[str, tuple[tuple[str, object], ...]]:
    return {"whole": ()} | {name: ((name.partition("=")[0], VARIANTS[name]),) for name in names}


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*titles: str) -> None:
    print_row("", *titles)
    print("|---" * (len(titles) + 1) + "|")


def in_simulation(options: argparse.Namespace, seeds: range) -> None:
    rows = settings_of(options.only)
    lives = {
        (name, seed): Life(options.scenario, options.days, seed, settings)
        for seed in seeds
        for name, settings in rows.items()
    }
    lived = live_all(lives.values(), options.jobs, options.keep)
    records = {name: [lived[lives[name, seed]] for seed in seeds] for name in rows}
    measured = {
        name: np.array([list(map(measure, runs)) for measure in MEASURES.values()])
        for name, runs in records.items()
    }
    whole = measured.pop("whole")
    print_head(*MEASURES)
    print_row("Whole", *(f"{each.mean():.1f}" for each in whole))
    for name, values in measured.items():
        print_row(f"`{name}`", *map(interval, values - whole))
    print()
    print_head("Surfaced, pooled", "Wanted, pooled")
    for name, runs in records.items():
        print_row(f"`{name}`", score(runs).surfaced, score(runs).wanted)


def in_the_lab(paths: list[Path], names: list[str]) -> None:
    """Nobody rates a recording's notices, and no remedy can change its course."""
    recordings = list(map(Recording.load, paths))
    print_head("Faults told once", "Recoveries", "Causes right", "Needless notices")
    for name, settings in settings_of(names).items():
        scored = [lab.score(each.faults, replay(each, **dict(settings))) for each in recordings]
        faults = [fault for own, _ in scored for fault in own]
        print_row(
            f"`{name}`",
            f"{sum(each.verdict == 'once' for each in faults)} of {len(faults)}",
            sum(each.recovered for each in faults),
            sum(each.cause == "right" for each in faults),
            sum(len(stray) for _, stray in scored) + sum(len(e.notices[1:]) for e in faults),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="outages")
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--lab", nargs="+", type=Path, help="recordings to replay instead")
    options, seeds = parse_with_seeds(parser)
    if options.lab:
        in_the_lab(options.lab, options.only)
    else:
        in_simulation(options, seeds)


if __name__ == "__main__":
    main()
