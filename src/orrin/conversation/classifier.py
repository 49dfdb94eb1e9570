"""Multinomial logistic regression over a message's cues and, given an encoder, its vector.

It is fitted by Adagrad (Duchi et al., 2011), with cues dropped at random (Wager et al., 2013) so
that no one word carries an intent. The weights of the later epochs are averaged (Polyak and
Juditsky, 1992), which makes them depend less on the order of the examples.
"""

import inspect
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from orrin.base.text.hashing import digest
from orrin.base.text.words import terms, words
from orrin.conversation import cues as cue_code
from orrin.conversation import forms as form_code
from orrin.conversation.cues import cues, gist, strangeness
from orrin.conversation.forms import forms_of
from orrin.memory.encoder import Encoder, Vector

EPOCHS = 10
AVERAGED = 7
BATCH = 64
RATE = 0.25
DROPPED = 0.4
SHARPENED = 1.25
"""So few epochs leave it less sure than it is right."""
VECTOR_LENGTH = 3.0
"""A cue counts 1, so this weighs the meaning against the words."""

_USUAL = 3
_MOST_CACHED = 8


@dataclass(frozen=True)
class Examples:
    by_intent: Mapping[str, Sequence[str]]
    open_ended: Sequence[str] = ()
    """The intents whose messages may be on any subject, and so make no word familiar."""

    @cached_property
    def familiar(self) -> Counter[str]:
        return Counter(term for text in self._narrow() for term in terms(text))

    @cached_property
    def usual_words(self) -> Mapping[str, int]:
        """Those by which things are asked for, as opposed to what an example happens to name."""
        openings = (w for texts in self.by_intent.values() for t in texts for w in words(t)[:1])
        seen = Counter([*openings, *(word for text in self._narrow() for word in words(text))])
        return {word: times for word, times in seen.items() if times >= _USUAL}

    def _narrow(self) -> Iterator[str]:
        for name, texts in self.by_intent.items():
            yield from () if name in self.open_ended else texts

    def cues(self, text: str, example_of: str = "") -> list[str]:
        """An example is read as if it were new: it does not make its own words familiar."""
        own = bool(example_of) and example_of not in self.open_ended
        return (
            cues(text) + forms_of(text) + strangeness(text, lambda term: self.familiar[term] > own)
        )


@dataclass(frozen=True)
class Classifier:
    examples: Examples
    rows: Mapping[str, int]
    """Of each cue in `weights`. Those of the vector's dimensions come after."""
    weights: NDArray[np.float32]

    def scores(self, text: str, vector: Vector | None) -> NDArray[np.float32]:
        """The logarithm of each intent's odds, in the order of the examples."""
        known = [self.rows[cue] for cue in self.examples.cues(text) if cue in self.rows]
        scores: NDArray[np.float32] = self.weights[known].sum(axis=0)
        if vector is not None:
            scores += VECTOR_LENGTH * vector @ self.weights[len(self.rows) :]
        return scores


def softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    odds: NDArray[np.float32] = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def fit(examples: Examples, encoder: Encoder | None) -> Classifier:
    """The same examples give the same weights."""
    labelled = [(text, name) for name, each in examples.by_intent.items() for text in each]
    texts = [text for text, _ in labelled]
    sizes = np.array([len(each) for each in examples.by_intent.values()])
    labels = np.repeat(np.arange(len(sizes)), sizes)
    shares = ((np.median(sizes) / sizes) ** 0.25).astype(np.float32)  # or the largest would swamp
    rows: dict[str, int] = {}
    cued = [[rows.setdefault(cue, len(rows)) for cue in examples.cues(*each)] for each in labelled]
    vectors = VECTOR_LENGTH * _encoded(texts, encoder)
    weights = np.zeros((len(rows) + vectors.shape[1], len(sizes)), np.float32)
    squares, average = np.ones_like(weights), np.zeros_like(weights)
    dense, of_texts, of_cues = np.arange(len(rows), len(weights)), _hashes(texts), _hashes(rows)
    for epoch in range(EPOCHS):
        order = np.argsort(_drawn(of_texts, epoch), kind="stable")
        for batch in np.array_split(order, len(texts) // BATCH + 1):
            lengths, present = [len(cued[n]) for n in batch], np.hstack([cued[n] for n in batch])
            draws = _drawn(np.repeat(of_texts[batch], lengths) + of_cues[present], epoch)
            kept = (draws[:, None] > DROPPED) / np.float32(1 - DROPPED)
            scores = np.add.reduceat(weights[present] * kept, np.cumsum([0, *lengths[:-1]]))
            # Not `@`, whose threads make products this small many times slower on a busy machine.
            errors = softmax(scores + np.einsum("bd,dc->bc", vectors[batch], weights[dense]))
            errors[np.arange(len(batch)), labels[batch]] -= 1
            errors *= shares[labels[batch], None]
            used, by_cue = _summed(present, np.repeat(errors, lengths, axis=0), kept)
            gradient = np.vstack([by_cue, np.einsum("bd,bc->dc", vectors[batch], errors)])
            used = np.hstack([used, dense])
            squares[used] += gradient**2
            weights[used] -= RATE * gradient / np.sqrt(squares[used])
        if epoch >= EPOCHS - AVERAGED:
            average += weights * (SHARPENED / AVERAGED)
    return Classifier(examples, rows, average)


def cached_fit(examples: Examples, encoder: Encoder | None, model: str, folder: Path) -> Classifier:
    """Fitting takes seconds. The folder holds nothing of the user's, and may be emptied."""
    method = [*map(inspect.getsource, (cue_code, form_code)), Path(__file__).read_bytes()]
    key = digest(repr((method, encoder and model, examples)), 12).hex()
    file = folder / f"router-{key}.npz"
    with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), np.load(file) as saved:
        known = saved["cues"].tobytes().decode().split("\n")
        return Classifier(examples, {c: n for n, c in enumerate(known)}, saved["weights"])
    classifier = fit(examples, encoder)
    with suppress(OSError):
        _save(classifier, file)
    return classifier


def _save(classifier: Classifier, file: Path) -> None:
    known = np.frombuffer("\n".join(classifier.rows).encode(), np.uint8)
    np.savez(packed := io.BytesIO(), cues=known, weights=classifier.weights)
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{uuid4().hex}")
    draft.write_bytes(packed.getbuffer())
    draft.replace(file)
    by_age = sorted(file.parent.glob("router-*"), key=lambda each: -each.stat().st_mtime)
    for old in by_age[_MOST_CACHED:]:
        old.unlink()


def _hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    return np.array([int.from_bytes(digest(each, 8)) for each in texts], np.uint64)


def _drawn(hashes: NDArray[np.uint64], epoch: int) -> NDArray[np.float64]:
    """From 0 to 1. Unlike a generator's draws, they stay as they are when an example is added."""
    multiplier = _hashes([str(epoch)]) | np.uint64(1)
    return hashes * multiplier / 2.0**64


def _summed(
    keys: NDArray[np.int64], values: Vector, scales: NDArray[Any]
) -> tuple[NDArray[np.int64], Vector]:
    """Each key once, and the sum of its scaled rows."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return distinct, np.add.reduceat((values * scales)[order], starts)


def _encoded(texts: Sequence[str], encoder: Encoder | None) -> Vector:
    """In batches of like length, which wastes nothing on padding."""
    if encoder is None:
        return np.zeros((len(texts), 0), np.float32)
    order = np.argsort([len(text) for text in texts], kind="stable")
    batches = np.array_split(order, len(texts) // 32 + 1)
    vectors = [encoder.encode_together([gist(texts[n]) for n in batch]) for batch in batches]
    return np.vstack(vectors)[np.argsort(order)]
