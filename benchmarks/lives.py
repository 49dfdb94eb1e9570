"""Runs many simulations side by side, for the gate and the ablations."""

import argparse
import os
import pickle
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from orrin import Settings
from orrin.simulation.record import Record
from orrin.simulation.run import simulate
from orrin.simulation.scenario import load_scenario


class Life(NamedTuple):
    scenario: str
    days: int
    seed: int
    settings: tuple[tuple[str, object], ...] = ()


def parse_with_seeds(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, range]:
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the runs, to resume from")
    options = parser.parse_args()
    return options, range(options.first_seed, options.first_seed + options.seeds)


def live(life: Life, keep: Path | None) -> Record:
    """With `keep`, a run that is already in that folder is not made again."""
    name = "-".join(map(str, (Path(life.scenario).stem, *life[1:3], *sum(life.settings, ()))))
    if keep and (keep / name).exists():
        return pickle.loads((keep / name).read_bytes())
    scenario, settings = load_scenario(life.scenario), Settings(**dict(life.settings))
    record = simulate(scenario, days=life.days, seed=life.seed, settings=settings)
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        (keep / name).write_bytes(pickle.dumps(record))
    return record


def live_all(lives: Iterable[Life], jobs: int | None, keep: Path | None) -> dict[Life, Record]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        futures = {life: pool.submit(live, life, keep) for life in lives}
        return {life: future.result() for life, future in futures.items()}
