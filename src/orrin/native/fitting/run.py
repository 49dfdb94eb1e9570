"""One run of training, from the corpus to a better model or to none."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import torch

from orrin.native import arrays
from orrin.native.corpus import Corpus
from orrin.native.fitting import finishing, schedule
from orrin.native.fitting.descent import Descent, Validation
from orrin.native.fitting.meter import Meter
from orrin.native.fitting.network import Network
from orrin.native.messages import Order, Result
from orrin.native.transformer import Weights, depth_of

_VALIDATED_PER_SECOND = 200
"""Bytes for each second of the run, which keeps validation to a small share of it."""

_FINISHING_PER_BYTE = 1e-4
"""Seconds for each byte of validation text and each block."""

_FINISHING_PER_CORPUS_BYTE = 1e-6


def train(order: Order, corpus: Corpus, meter: Meter) -> Result:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(order.seed)
    incumbent = _read(order.incumbent).get("weights", {})
    checkpoint = _read(order.checkpoint)
    start, resumed = checkpoint.get("weights", incumbent), checkpoint.get("run", {})
    depth = schedule.depth_for(len(corpus), order.seconds_before + order.seconds)
    depth = max(depth, depth_of(start))
    text = corpus.validation(max(round(_VALIDATED_PER_SECOND * order.seconds), 2400))
    validation, network = Validation(text), _network(depth, start)
    meter.is_on_gpu = network.device.type != "cpu"
    before = validation.bits_per_byte(_network(depth, incumbent))
    familiarity = schedule.PASSES / 4 * len(corpus.old) / len(corpus)
    descent = Descent(
        network=network,
        sampler=schedule.Sampler(corpus, order.seconds, order.seed),
        validation=validation,
        meter=meter,
        checkpoint=Path(order.checkpoint),
        # However late the interruption came, text may have been added since.
        share_done=min(float(resumed.get("share_done", 0)), 0.5),
        passes_before=float(resumed.get("passes", familiarity)),
    )
    reserve = _FINISHING_PER_BYTE * len(text) * depth + 1
    reserve += _FINISHING_PER_CORPUS_BYTE * min(len(corpus), 4 * finishing.MOST_COUNTED)
    was_cut_short = descent.run(until=order.seconds - reserve)
    if descent.best_weights is None or descent.best >= before:
        return Result(corpus_bytes=len(corpus), before=before, after=before)
    model = finishing.assemble(descent.best_weights, corpus, text)
    meter.tick()
    card = finishing.measure(model, corpus, text, descent.best, meter.tick)
    finishing.with_everything(model, corpus).save(Path(order.model))
    return Result(
        corpus_bytes=len(corpus),
        before=before,
        after=descent.best,
        card=card,
        was_cut_short=was_cut_short,
    )


def _network(depth: int, weights: Weights) -> Network:
    network = Network(depth)
    network.take(weights)
    return network


def _read(file: str) -> dict[str, dict[str, Any]]:
    """A file that is missing or damaged only means starting from further back."""
    with suppress(OSError, ValueError, EOFError, BadZipFile):
        return arrays.load(Path(file))
    return {}
