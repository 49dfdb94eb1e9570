"""The extractive reader. Every test here shares one download and one conversion, in the cache."""

import json
import math
import subprocess
import sys

import psutil
import pytest
import torch
from safetensors.torch import load_file
from torch.nn import functional

from orrin.memory.reader import reader, spans
from support.live import eventually

STORY = (
    "After a long search the committee settled on a design by Ingrid Halvorsen, whose 🌉 drawings"
    " had beaten forty others. Steel for the span was shipped from Gdańsk over two winters, and"
    " the crossing finally carried traffic in 1974."
)
QUESTION = "Which architect won the committee's search?"
PLANS = "| Plan | Price |\n|--|--|\n| Basic | 5 euros |\n| Pro | 12 euros |"


@pytest.fixture
def world(make_world):
    world = make_world(embeddings=True, reader=True)
    world.write("bridge.md", STORY)
    world.agent.settle()
    return world


def readers():
    children = psutil.Process().children()
    return [
        p for p in children if p.status() != "zombie" and "reader.spans" in " ".join(p.cmdline())
    ]


def test_it_answers_what_the_rules_cannot_and_leads_with_the_short_answer(world, make_world):
    reply = world.agent.say(QUESTION)
    assert reply.text.startswith("Ingrid Halvorsen\n“After a long search")
    assert world.agent.why(reply.decision).chosen == "answer_by_reader"
    assert world.agent.say("Which port sent the steel for the span?").text.startswith("Gdańsk\n")
    assert world.agent.say("How many workers died building the crossing?").sources == []
    without = make_world(embeddings=True)
    without.write("bridge.md", STORY)
    without.agent.settle()
    assert without.agent.say(QUESTION).sources == []
    assert (without.agent.status().reader, world.agent.status().reader[:5]) == (
        "switched off",
        "ready",
    )


def test_the_sentence_beside_the_answer_is_quoted_if_it_has_more_of_the_question(world):
    text = world.agent.say("After the committee's search, when did the span carry traffic?").text
    assert text.startswith("1974\n“After a long search")


def test_it_runs_in_a_child_only_when_needed_and_ends_when_idle(world, monkeypatch):
    monkeypatch.setattr(reader, "IDLE_SECONDS", 0.5)
    world.agent.remember("My locker is 12")
    assert world.agent.say("What is my locker?").sources
    assert readers() == []
    for _ in range(2):
        assert world.agent.say(QUESTION).sources
        eventually(lambda: not readers())
    assert world.agent.status().faults == []


def test_neither_it_nor_its_conversion_imports_pytorch():
    code = "import sys, orrin.memory.reader.network, orrin.memory.reader.spans; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "torch" not in modules


def test_with_broken_weights_it_says_why_and_orrin_still_answers(make_world, tmp_path):
    for name in ("model.safetensors", "config.json", "vocab.json", "merges.txt"):
        (tmp_path / name).write_text("nonsense")
    world = make_world(embeddings=True, reader=True, reader_model=str(tmp_path))
    world.write("a.md", "The rent is 900 euros.")
    world.agent.settle()
    assert world.agent.say("How much is the rent?").text.startswith("900 euros\n")
    assert "cannot be used" in world.agent.status().reader


def test_if_it_hangs_the_question_is_answered_without_it(world, monkeypatch):
    monkeypatch.setattr(reader, "LONGEST_WAIT", 0.0)
    world.write("a.md", "The rent is 900 euros.")
    world.agent.settle()
    assert world.agent.say("How much is the rent?").text.startswith("900 euros\n")
    status = world.agent.status()
    assert ("took over" in status.reader, [f.where for f in status.faults]) == (True, ["reader"])
    eventually(lambda: not readers())


def test_a_rating_pays_the_arm_and_its_rival_takes_over(world):
    world.write("plans.md", PLANS)
    world.agent.settle()

    def arms():
        reply = world.agent.say("What is the price of the Pro plan?")
        assert "12 euros" in reply.text
        return [score.function for score in world.agent.why(reply.decision).scores]

    first, *rivals = arms()
    assert {first, *rivals} == {"answer", "answer_by_structure", "answer_by_reader"}
    assert [arms()[0] for _ in range(6)] == [first] * 6
    rated = world.agent.rate_reply(useful=False)
    assert arms()[0] in rivals
    world.agent.rate_reply(rated, useful=True)
    assert arms()[0] == first


def test_an_unsure_answer_makes_the_inner_loop_read_further(make_world):
    def ask(**settings):
        world = make_world(embeddings=True, reader=True, **settings)
        for name in "ab":
            world.write(f"{name}.md", QUESTION)
        world.write(
            "c.md", "The committee's search for an architect is over. Ingrid Halvorsen won."
        )
        world.agent.settle()
        reply = world.agent.say(QUESTION)
        return reply, world.agent.why(reply.decision)

    reply, decision = ask()
    assert "the answer is further down" in decision.conclusion.checked
    assert "Halvorsen" in decision.conclusion.findings[0].claim
    assert reply.text.startswith("Ingrid Halvorsen\n")
    assert ask(inner_loop=False)[1].chosen != "answer_by_reader"


def test_the_converted_network_agrees_with_the_weights_in_pytorch(world):
    own = world.features.memory.reader
    weights_file, config_file, *vocabulary = own.files.find()
    tokenizer = spans.load_tokenizer(*vocabulary)
    assert tokenizer.encode("Hello world").ids == [31414, 232]
    assert 2 not in tokenizer.encode("</s>").ids
    ids = torch.tensor([0, *tokenizer.encode(QUESTION).ids, 2, 2, *tokenizer.encode(STORY).ids, 2])
    with open(config_file) as file:
        starts, ends = roberta(load_file(weights_file), json.load(file), ids).T
    first, last = starts[1:].argmax() + 1, ends[1:].argmax() + 1
    span = own.find(QUESTION, STORY)
    assert STORY[span.start : span.end] == tokenizer.decode(ids[first : last + 1].tolist()).strip()
    assert span.margin == pytest.approx(
        float(starts[first] + ends[last] - starts[0] - ends[0]), abs=2
    )


def roberta(weights, config, ids):
    def linear(states, name):
        return functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def normed(states, name):
        gain, bias = (weights[f"{name}.LayerNorm.{each}"] for each in ("weight", "bias"))
        return functional.layer_norm(states, gain.shape, gain, bias, config["layer_norm_eps"])

    def table(name):
        return weights[f"roberta.embeddings.{name}_embeddings.weight"]

    states = table("word")[ids] + table("position")[2 : 2 + len(ids)] + table("token_type")[0]
    states = normed(states, "roberta.embeddings")
    for layer in range(config["num_hidden_layers"]):
        name = f"roberta.encoder.layer.{layer}"
        query, key, value = (
            linear(states, f"{name}.attention.self.{each}")
            .reshape(len(ids), config["num_attention_heads"], -1)
            .transpose(0, 1)
            for each in ("query", "key", "value")
        )
        attended = (query @ key.mT / math.sqrt(key.shape[-1])).softmax(-1) @ value
        attended = linear(attended.transpose(0, 1).flatten(1), f"{name}.attention.output.dense")
        states = normed(attended + states, f"{name}.attention.output")
        wide = functional.gelu(linear(states, f"{name}.intermediate.dense"))
        states = normed(linear(wide, f"{name}.output.dense") + states, f"{name}.output")
    return linear(states, "qa_outputs")
