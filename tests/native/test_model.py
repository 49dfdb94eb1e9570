"""The probabilities are honest, and the two forms of the transformer agree."""

from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from orrin.native import arrays, counts, writing
from orrin.native.corpus import Corpus
from orrin.native.fitting import schedule
from orrin.native.fitting.descent import Validation
from orrin.native.fitting.meter import Meter
from orrin.native.fitting.network import Network, weights_of
from orrin.native.fitting.run import train
from orrin.native.hashing import as_array
from orrin.native.messages import Order
from orrin.native.transformer import Transformer, depth_of, windows
from support.prose import gibberish, prose

repetitive = st.lists(st.sampled_from(b"ab \xff"), min_size=1, max_size=60).map(bytes)


@given(st.integers(1, 500))
def test_each_place_is_scored_once(length):
    places, is_scored = windows(length)
    assert places[is_scored].tolist() == list(range(length))


@given(repetitive, repetitive)
def test_both_ways_of_counting_agree_and_sum_to_one(corpus, text):
    table, data = counts.Counts.of(as_array(corpus)), as_array(text)
    along = [*table.along(data), *counts.recent_along(data)]
    for one, every in zip(along, [*table.at_end(data), *counts.recent_at_end(data)], strict=True):
        assert one.probability()[-1] == pytest.approx(every.probability()[text[-1]])
        assert every.probability().sum() == pytest.approx(float(every.total[0] > 0))


@pytest.mark.parametrize("before", [b"", b"The gar", prose(1, 99).encode() + b"zq zq z"])
def test_the_code_lengths_of_all_next_bytes_make_one_distribution(model, before):
    so_far = model.bits(before)[0] if before else 0
    chances = [2 ** (so_far - model.bits(before + bytes([byte]))[0]) for byte in range(256)]
    assert sum(chances) == pytest.approx(1, abs=1e-3)


@settings(max_examples=15)
@given(repetitive)
def test_writing_uses_the_distribution_that_is_measured(model, text):
    bits = -sum(np.log2(model.following(text[:at])[text[at]]) for at in range(len(text)))
    assert bits == pytest.approx(model.bits(text)[0], rel=1e-3)


def test_noise_cannot_be_compressed_but_what_repeats_can(model):
    assert model.bits(Random(0).randbytes(3000))[0] / 3000 > 8
    repeated = gibberish(40).encode() * 10
    mixed, alone = model.bits(repeated)
    assert mixed < alone / 3


def test_it_has_learned_the_language(model):
    text = prose(30, seed=999).encode()
    assert max(model.bits(text)) / len(text) < 1


def test_numpy_agrees_with_pytorch_and_new_blocks_change_nothing(model):
    text = (prose(2, seed=999) + gibberish(30)).encode().ljust(384)
    deeper = Network(depth_of(model.weights) + 1)
    deeper.take(model.weights)
    expected = Transformer(model.weights).bits(as_array(text)).mean()
    assert Validation(text).bits_per_byte(deeper) == pytest.approx(expected, rel=0.01)
    assert Transformer(weights_of(deeper)).bits(as_array(text)).mean() == pytest.approx(expected)


def test_the_largest_model_is_within_five_million_parameters():
    largest = Network(schedule.depth_for(10**12, 10**9))
    assert depth_of(weights_of(largest)) == schedule.DEEPEST
    assert sum(each.numel() for each in largest.parameters()) <= 5_000_000


def test_batches_mix_old_text_with_new():
    sampler = schedule.Sampler(Corpus(b"o" * 90_000, b"n" * 10_000, []), seconds=60, seed=0)
    targets = np.concatenate([sampler.draw().targets for _ in range(20)])
    assert 0.15 < (targets == ord("n")).mean() < 0.35


def test_completions_keep_to_the_words_of_the_corpus(model):
    assert writing.complete(model, "My neighbour borrowed the wheel") == "barrow"
    without = writing.vocabulary_of(["My neighbour borrowed the wheel"])
    forgetful = type(model)(model.weights, model.mixer, model.counts, without)
    assert writing.complete(forgetful, "My neighbour borrowed the wheel") == ""


@pytest.fixture
def run(tmp_path):
    """The shortest of runs, in this process."""
    threads, text = torch.get_num_threads(), prose(100, seed=5).encode()

    def run(training=text[2500:], incumbent=""):
        files = {"checkpoint": str(tmp_path / "checkpoint"), "model": str(tmp_path / "model")}
        order = Order(seconds=0.01, seed=0, incumbent=str(incumbent), seconds_before=0, **files)
        return train(order, Corpus(b"", training, [text[:600]]), Meter(lambda _: None))

    yield run
    torch.set_num_threads(threads)
    torch.set_flush_denormal(False)


def test_a_run_resumes_from_its_checkpoint_unless_that_is_damaged(run, model, tmp_path):
    (tmp_path / "checkpoint").write_bytes(b"PK\x03\x04 cut short")
    assert run().after > 2
    assert arrays.load(tmp_path / "checkpoint")["run"]["share_done"] > 0
    arrays.save(tmp_path / "checkpoint", weights=model.weights, run={"share_done": 0.5})
    assert run().after < 1


def test_a_model_that_is_no_better_is_not_promoted(run, trained, tmp_path):
    noise = Random(0).randbytes(5000)
    # It resumes from this. From the incumbent's weights, a step on noise can gain a hair by chance.
    run(training=noise)
    (tmp_path / "model").unlink(missing_ok=True)
    result = run(training=noise, incumbent=trained.file)
    assert (result.card, result.after) == (None, result.before)
    assert not (tmp_path / "model").exists()
