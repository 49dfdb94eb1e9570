"""The native model on LoCoMo's conversations, with the last tenth of each kept aside."""

import argparse
import lzma
import tempfile
import time
from collections import Counter, defaultdict
from functools import partial
from math import log2
from pathlib import Path
from pydoc_data.topics import topics
from random import Random
from statistics import median, quantiles

import numpy as np

from benchmarks.daemon import Daemon, seconds_until
from benchmarks.locomo import conversations, sessions
from orrin import Orrin, Settings
from orrin.native import writing
from orrin.native.mixture import Mixture
from orrin.native.surprise import auc

SNIPPET = 300
MANUAL = "\n".join(topics[name] for name in sorted(topics))
"""Python's reference manual: the second kind of text."""


class Data:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.scratch = scratch
        self.samples = conversations(folder)
        self.talks = [
            [f"{turn['speaker']}: {turn['text']}\n" for *_, turns in sessions(s) for turn in turns]
            for s in self.samples
        ]
        self.unseen = "".join(line for talk in self.talks for line in talk[len(talk) * 9 // 10 :])

    def training(self, share: float = 1.0) -> str:
        return "".join(line for t in self.talks for line in t[: int(len(t) * 9 // 10 * share)])

    def file(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text, encoding="utf-8")
        return self.scratch / name


def xz(training: bytes, unseen: bytes) -> float:
    squeeze = partial(lzma.compress, preset=9 | lzma.PRESET_EXTREME)
    return 8 * (len(squeeze(training + unseen)) - len(squeeze(training))) / len(unseen)


def five_gram(training: bytes, unseen: bytes, discount: float = 0.75) -> float:
    """Interpolated Kneser-Ney."""
    counts = defaultdict(Counter)
    for end in range(4, len(training)):
        for start in range(end - 4, end + 1):
            counts[training[start:end]][training[end]] += 1
            if counts[training[start:end]][training[end]] > 1:
                break  # a lower order counts only the contexts that were new to the one above
    bits, text = 0.0, training[-4:] + unseen
    for end in range(4, len(text)):
        chance = 1 / 256
        for start in range(end, end - 5, -1):
            if seen := counts.get(text[start:end]):
                kept = max(seen[text[end]] - discount, 0)
                chance = (kept + discount * len(seen) * chance) / seen.total()
        bits -= log2(chance)
    return bits / len(unseen)


def compression(data: Data, agent: Orrin, minutes: float) -> None:
    training, unseen = data.training(), data.unseen
    run = agent.native.train(data.file("training.txt", training), minutes)
    found = agent.native.evaluate(data.file("unseen.txt", unseen))
    baseline = five_gram(training.encode(), unseen.encode())
    print(f"{run.seconds:.0f} CPU seconds on {run.corpus_bytes:,} bytes; {found.bytes:,} unseen")
    print(agent.native.status().model)
    print(f"xz {xz(training.encode(), unseen.encode()):.3f}, 5-gram {baseline:.3f}, ", end="")
    print(f"transformer {found.transformer_bits_per_byte:.3f}, shipped {found.bits_per_byte:.3f}")
    print(f"The shipped model is {1 - found.bits_per_byte / baseline:.1%} below the 5-gram model")


def snippets(text: str, most: int | None = None) -> list[str]:
    every = [text[start : start + SNIPPET] for start in range(0, len(text) - SNIPPET, SNIPPET)]
    return Random(0).sample(every, min(most or len(every), len(every)))


def surprise(data: Data, agent: Orrin, logs: Path | None) -> None:
    usual, random = snippets(data.unseen), Random(0)
    questions = "\n".join(item["question"] for sample in data.samples for item in sample["qa"])
    odd = {
        "Python's manual": snippets(MANUAL, 100),
        "questions about the conversations": snippets(questions, 100),
        "shuffled words": [" ".join(random.sample(w, len(w))) for w in map(str.split, usual)],
    }
    if logs:
        lines = "".join(file.read_text(errors="replace") for file in sorted(logs.rglob("*.log")))
        odd["logs"] = snippets(lines, 100)
    encoder = agent._core.features["memory"].model.load()
    assert encoder, "the embedding model is missing; `orrin run` downloads it"
    known = np.stack([encoder.encode(each) for each in snippets(data.training())])
    native = agent._core.features["native"]

    def scores(texts: list[str]) -> tuple[list[float], list[float]]:
        bits = [native.predictor.surprise(each) for each in texts]
        return bits, [1 - float((known @ encoder.encode(each)).max()) for each in texts]

    def flagged(bits: list[float]) -> float:
        return float(np.mean(np.array(bits) >= native.journal.card().unusual_from))

    usual_bits, usual_distances = scores(usual)
    print(f"Unseen conversation: {flagged(usual_bits):.0%} of {len(usual)} snippets flagged")
    for name, texts in odd.items():
        bits, distances = scores(texts)
        print(f"{name}: AUC {auc(usual_bits, bits):.3f} by surprise, ", end="")
        print(f"{auc(usual_distances, distances):.3f} by embedding; {flagged(bits):.0%} flagged")


def completions(data: Data, agent: Orrin) -> None:
    turns = [line.partition(": ")[2] for line in data.unseen.splitlines() if ": " in line]
    lines, began = Random(0).sample(turns, 60), time.process_time()
    saved = writing.keys_saved(
        Mixture.load(agent._core.features["native"].journal.model_file()), lines
    )
    typed = sum(map(len, lines))
    cost = (time.process_time() - began) / (typed * (1 - saved))
    print(f"Completions save {saved:.1%} of {typed:,} keystrokes, at {cost * 1e3:.0f} ms a key")


def second_kind(data: Data, agent: Orrin, minutes: float) -> None:
    size = len(data.training())
    first, second = data.file("unseen.txt", data.unseen), data.file("b.txt", MANUAL[-30_000:])
    before = [agent.native.evaluate(each) for each in (first, second)]
    run = agent.native.train(data.file("manual.txt", MANUAL[:size]), minutes)
    print(f"A second kind of text, for {run.seconds:.0f} CPU seconds:")
    for name, file, old in zip(("first", "second"), (first, second), before, strict=True):
        new = agent.native.evaluate(file)
        print(f"  {name}: {old.bits_per_byte:.3f} to {new.bits_per_byte:.3f}; alone, ", end="")
        print(f"{old.transformer_bits_per_byte:.3f} to {new.transformer_bits_per_byte:.3f}")


def growth(data: Data, settings: Settings) -> None:
    with Orrin(data.scratch / "growing", settings=settings) as agent:
        for share in (1 / 8, 1 / 4, 1 / 2, 1):
            run = agent.native.train(data.file("growing.txt", data.training(share)), 1)
            found = agent.native.evaluate(data.file("unseen.txt", data.unseen))
            print(f"{run.corpus_bytes:,} bytes, {run.seconds:.0f} s: validation ", end="")
            print(f"{run.before:.3f} to {run.after:.3f}, unseen {found.bits_per_byte:.3f}")


def live(data: Data) -> None:
    """Spells with and without training alternate, so that drift counts against neither."""
    notes, training = data.scratch / "notes", data.training()
    notes.mkdir()
    for index, start in enumerate(range(0, 120_000, 4000)):
        (notes / f"{index}.md").write_text(training[start : start + 4000], encoding="utf-8")
    questions = [item["question"] for item in data.samples[0]["qa"][:40]]
    with Daemon(data.scratch / "live", notes) as daemon:

        def spell() -> list[float]:
            delays = []
            for question in questions:
                delays.append(seconds_until(partial(daemon.call, "say", text=question)))
                time.sleep(0.05)
            return delays

        def is_settled() -> bool:
            status = daemon.call("status")
            return status["memories"] and not (status["unread"] or status["unembedded"])

        seconds_until(is_settled)
        spell()
        usual, busy = spell(), []
        for _ in range(2):
            daemon.call("native/training", minutes=0.3)
            seconds_until(lambda: daemon.call("native/training")["share_done"] > 0)
            busy += spell()
            assert daemon.call("native/training"), "the run ended before the questions did"
            seconds_until(lambda: time.sleep(0.5) or not daemon.call("native/training"))
            usual += spell()
        for name, measure in (("median", median), ("p90", lambda v: quantiles(v, n=10)[-1])):
            print(f"Reply, {name}: {measure(usual) * 1e3:.1f} ms, and in training ", end="")
            print(f"{measure(busy) * 1e3:.1f} ms: {measure(busy) / measure(usual):.2f} times")
        daemon.call("native/sample", length=20)
        in_use = daemon.resident_mib()
        time.sleep(12)
        print(f"Resident: {in_use:.0f} MiB with the model in use, ", end="")
        print(f"{daemon.resident_mib():.0f} MiB when idle again")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds LoCoMo's conversations as JSON")
    parser.add_argument("--logs", type=Path, help="holds .log files, as out-of-place text")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--only", choices=("model", "growth", "live"))
    parser.add_argument("--niceness", type=int, default=Settings().native_niceness)
    options = parser.parse_args()
    settings = Settings(native_niceness=options.niceness)
    with tempfile.TemporaryDirectory() as scratch:
        data = Data(options.folder, Path(scratch))
        if options.only in (None, "model"):
            with Orrin(data.scratch / "home", settings=settings) as agent:
                compression(data, agent, options.minutes)
                surprise(data, agent, options.logs)
                completions(data, agent)
                second_kind(data, agent, options.minutes / 4)
        if options.only in (None, "growth"):
            growth(data, settings)
        if options.only in (None, "live"):
            live(data)


if __name__ == "__main__":
    main()
