"""From trained weights to a model that can be shipped, with the measures that gate its jobs."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import nn

from orrin.native import writing
from orrin.native.corpus import Corpus
from orrin.native.counts import Counts
from orrin.native.fitting.network import weights_of
from orrin.native.hashing import as_array
from orrin.native.messages import Card
from orrin.native.mixture import UNSEEN, Mixture, Opinions, consult
from orrin.native.surprise import calibrate
from orrin.native.transformer import Transformer, Weights

MOST_COUNTED = 2_000_000
"""Bytes of the corpus. The counts take about 25 bytes for each."""

_HIDDEN = 32
_BATCH = 512
_MIXER_PASSES = 15
_LONGEST_LINE = 100


def assemble(weights: Weights, corpus: Corpus, validation: bytes) -> Mixture:
    """The mixer must learn on text that neither expert has seen. The counts get it afterwards."""
    counts = Counts.of(as_array(_thinned(corpus.training)))
    # Enciphered, the text is a language that it has never met, where only recent counts help.
    cipher = np.random.default_rng(0).permutation(256).astype(np.uint8)
    foreign = cipher[as_array(validation[: len(validation) // 6 + 1])]
    usual, transformer = as_array(validation), Transformer(weights)
    opinions = [consult(transformer.predict(each), counts, each) for each in (usual, foreign)]
    mixer = _fit_mixer(Opinions(*map(np.concatenate, zip(*opinions, strict=True))))
    vocabulary = writing.vocabulary_of([corpus.training.decode(errors="ignore")])
    return Mixture(weights, mixer, counts, vocabulary)


def measure(
    model: Mixture, corpus: Corpus, validation: bytes, bits: float, tick: Callable[[], None]
) -> Card:
    calibration = calibrate(Transformer(model.weights), validation)
    tick()
    return Card(
        parameters=sum(each.size for each in model.weights.values()),
        corpus_bytes=len(corpus),
        bits_per_byte=bits,
        separation=calibration.separation,
        unusual_from=calibration.unusual_from,
        keys_saved=writing.keys_saved(model, _lines(corpus, max(len(validation) // 20, 200))),
    )


def with_everything(model: Mixture, corpus: Corpus) -> Mixture:
    text = b"".join([corpus.training, *corpus.held_out])
    vocabulary = writing.vocabulary_of([text.decode(errors="ignore")])
    return Mixture(model.weights, model.mixer, Counts.of(as_array(_thinned(text))), vocabulary)


def _thinned(text: bytes) -> bytes:
    """Stretches from all through it, if it is too long to count."""
    stretch = 2000
    every = max(stretch * len(text) // MOST_COUNTED, stretch)
    return b"".join(text[start : start + stretch] for start in range(0, len(text), every))


def _lines(corpus: Corpus, characters: int) -> Iterator[str]:
    """The first line of each document in turn, so that no one of them decides."""
    for document in corpus.held_out:
        line = document.decode(errors="ignore").strip().partition("\n")[0][:_LONGEST_LINE]
        yield line
        if (characters := characters - len(line)) <= 0:
            return


def _fit_mixer(opinions: Opinions) -> Weights:
    probabilities, features, has_seen = map(torch.from_numpy, opinions)
    logs = probabilities.log().clamp(min=UNSEEN)
    output = nn.Linear(_HIDDEN, probabilities.shape[1])
    nn.init.constant_(output.bias[:1], 3.0)  # until it knows better, it trusts the transformer
    mixer = nn.Sequential(nn.Linear(features.shape[1], _HIDDEN), nn.ReLU(), output)
    optimiser = torch.optim.AdamW(mixer.parameters(), weight_decay=0.05, fused=True)
    steps = _MIXER_PASSES * len(features) // _BATCH + 20
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / steps)
        rows = torch.randint(len(features), (_BATCH,))
        trust = mixer(features[rows]).masked_fill(~has_seen[rows], UNSEEN).log_softmax(1)
        (-(trust + logs[rows]).logsumexp(1).mean()).backward()
        optimiser.step()
        optimiser.zero_grad()
    return weights_of(mixer)
