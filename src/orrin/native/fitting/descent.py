"""Trains the transformer until its time or its text runs out, and keeps the best of it."""

from copy import deepcopy
from dataclasses import dataclass
from math import inf, log
from pathlib import Path

import torch
from torch.nn import functional

from orrin.native import arrays
from orrin.native.fitting import schedule
from orrin.native.fitting.meter import Meter
from orrin.native.fitting.network import Network, weights_of
from orrin.native.fitting.optimiser import Optimiser
from orrin.native.hashing import as_array
from orrin.native.transformer import Weights, cues, windows

CHECKS = 12
"""Each check validates and writes a checkpoint."""

LONGEST_UNSAVED = 30.0

_FEWEST_STEPS = 10
_AVERAGE_EVERY = 4
_AVERAGE_OVER = 0.08
"""The share of the steps so far that the running average of the weights reflects."""


class Validation:
    def __init__(self, text: bytes) -> None:
        places, is_scored = windows(len(text))
        self._cues = torch.from_numpy(cues(as_array(b"\n" + text[:-1]))[places])
        self._targets = torch.from_numpy(as_array(text)[places]).long()
        self._targets[torch.from_numpy(~is_scored)] = -1
        self._length = len(text)

    @torch.no_grad()
    def bits_per_byte(self, network: Network) -> float:
        batches = zip(torch.split(self._cues, 32), torch.split(self._targets, 32), strict=True)
        nats = sum(_loss(network, *batch).item() for batch in batches)
        return nats / log(2) / self._length


@dataclass(kw_only=True)
class Descent:
    network: Network
    sampler: schedule.Sampler
    validation: Validation
    meter: Meter
    checkpoint: Path
    share_done: float = 0.0
    """Of the schedule. It starts above zero when an interrupted run is resumed."""
    passes_before: float = 0.0
    """How often the model has been through this text in earlier runs, roughly."""
    steps: int = 0
    best: float = inf
    best_weights: Weights | None = None

    def run(self, until: float) -> bool:
        """Returns whether time was the limit."""
        meter, optimiser, average = self.meter, Optimiser(self.network), deepcopy(self.network)
        resumed, began = self.share_done, meter.spent()
        checked, checked_at = resumed, began
        while True:
            by_time = resumed + (1 - resumed) * (meter.spent() - began) / max(until - began, 1e-3)
            by_text = resumed + self.steps / self.sampler.steps
            share = min(max(by_time, by_text), resumed + self.steps / _FEWEST_STEPS, 1.0)
            self.share_done = meter.share_done = share
            if share == 1:
                break
            self._step(optimiser)
            if self.steps % _AVERAGE_EVERY == 1:
                self._follow(average)
            meter.tick()
            if share - checked >= 1 / CHECKS or meter.spent() - checked_at >= LONGEST_UNSAVED:
                checked, checked_at = share, meter.spent()
                self._check(average)
                run = {"share_done": share, "passes": self._passes()}
                arrays.save(self.checkpoint, weights=weights_of(self.network), run=run)
        self._check(average)
        self._check(self.network)
        return by_time > by_text

    def _passes(self) -> float:
        return self.passes_before + self.sampler.passes(self.steps)

    def _step(self, optimiser: Optimiser) -> None:
        self.network.set_dropout(schedule.dropout(self._passes()))
        batch = self.sampler.draw()
        loss = _loss(self.network, torch.from_numpy(batch.cues), torch.from_numpy(batch.targets))
        torch.autograd.backward(loss / batch.targets.size)
        optimiser.step(schedule.pace(self.steps, self.share_done))
        self.steps += 1

    @torch.no_grad()
    def _follow(self, average: Network) -> None:
        weight = min(_AVERAGE_EVERY / (_AVERAGE_OVER * self.steps), 1.0)
        for mean, latest in zip(average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(latest, weight)

    def _check(self, network: Network) -> None:
        bits = self.validation.bits_per_byte(network)
        if bits < self.best:
            self.best, self.best_weights = bits, weights_of(network)
            self.meter.bits_per_byte = bits


def _loss(network: Network, inputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    logits, wanted = network(inputs).flatten(0, 1), targets.to(network.device).flatten()
    return functional.cross_entropy(logits, wanted, ignore_index=-1, reduction="sum")
