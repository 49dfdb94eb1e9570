"""How likely each intent is, by the classifier and by the wordings that the user has taught."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from platformdirs import user_cache_path

from orrin.base.text.words import overlap, stem, words
from orrin.conversation.classifier import Classifier, Examples, cached_fit, softmax
from orrin.conversation.cues import clear_cache, gist
from orrin.conversation.forms import (
    asks_for_a_detail,
    goes_on_to_request,
    has_subject_and_verb,
    only_states,
    seems_to_request,
)
from orrin.conversation.spelling import respelled
from orrin.memory.encoder import Encoder, Vector
from orrin.memory.model import Model
from orrin.values.intents import Intent

OPEN_ENDED = ("remember", "question", "unsupported")

_STATEMENT_WEIGHT = 3.0
"""What the form of a plain statement adds. Few requests have it, and facts are on any subject."""

_QUESTION_WEIGHT = 1.5
"""What "who" or "when" adds to a question about memory, which is on any subject too."""

_CARRIED_ON = ("list", "agenda", "state")
_SEQUEL_WEIGHT = 2.0
_LONGEST_SEQUEL = 6

_TAUGHT_WEIGHT = 16.0
"""What a taught wording adds to its intent's score. It outweighs the classifier's surest."""

_TAUGHT_FROM = 0.4
"""The likeness from which a taught wording counts at all."""

_Named = tuple[tuple[str, tuple[str, ...]], ...]
_fitting = threading.Lock()


class Likelihoods:
    def __init__(self, model: Model, taught: Callable[[], Mapping[str, str]]) -> None:
        self._model = model
        self._taught = taught
        self._vector = lru_cache(maxsize=256)(_vector)

    def classifier(self, intents: Sequence[Intent]) -> tuple[Classifier, Encoder | None]:
        """The first call loads the encoder, and may take seconds."""
        named = tuple((each.name, tuple(each.examples)) for each in intents if each.examples)
        encoder = self._model.load()
        with _fitting:
            return _classifier(named, encoder, self._model.name or ""), encoder

    def of(self, text: str, intents: Sequence[Intent], after: str = "") -> dict[str, float]:
        """`after` is the family of the message before, on which a short one often goes on."""
        classifier, encoder = self.classifier(intents)
        names = list(classifier.examples.by_intent)
        scores = classifier.scores(text, self._vector(encoder, gist(text)) if encoder else None)
        bonuses = np.zeros_like(scores)
        bonuses[names.index("remember")] = _STATEMENT_WEIGHT * (
            only_states(text) - (seems_to_request(text) or goes_on_to_request(text)) / 2
        )
        bonuses[names.index("question")] = _QUESTION_WEIGHT * asks_for_a_detail(text)
        is_short = len(words(text)) <= _LONGEST_SEQUEL
        if after in _CARRIED_ON and is_short and not has_subject_and_verb(text):
            bonuses += _SEQUEL_WEIGHT * np.char.startswith(names, f"{after}.")
        for wording, name in self._taught().items():
            if name in names:
                likeness = self._likeness(gist(text), gist(wording), encoder)
                bonus = _TAUGHT_WEIGHT * (likeness - _TAUGHT_FROM) / (1 - _TAUGHT_FROM)
                bonuses[names.index(name)] = max(bonus, bonuses[names.index(name)])
        return dict(zip(names, softmax(scores + bonuses).tolist(), strict=True))

    def respelled(self, text: str, intents: Sequence[Intent]) -> str:
        """It takes the encoder's vocabulary to tell a slip from a word."""
        classifier, encoder = self.classifier(intents)
        return respelled(text, classifier.examples.usual_words, encoder.knows) if encoder else text

    def forget(self) -> None:
        self._vector.cache_clear()
        clear_cache()

    def _likeness(self, one: str, other: str, encoder: Encoder | None) -> float:
        shared = overlap(set(map(stem, words(one))), set(map(stem, words(other))))
        if not (encoder and shared):
            return shared
        return (shared + float(self._vector(encoder, one) @ self._vector(encoder, other))) / 2


def _vector(encoder: Encoder, text: str) -> Vector:
    return encoder.encode(text)


@lru_cache(maxsize=2)
def _classifier(named: _Named, encoder: Encoder | None, model: str) -> Classifier:
    """Agents in one process share it."""
    open_ended = tuple(name for name, _ in named if name.partition(".")[0] in OPEN_ENDED)
    return cached_fit(Examples(dict(named), open_ended), encoder, model, user_cache_path("orrin"))
