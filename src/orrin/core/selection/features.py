"""How a moment looks to the learners, which decides how far a lesson carries."""

import re
from math import sqrt

from orrin.base.text.words import ALARM_TERMS, MANNER_TERMS, steady_terms, topic
from orrin.core.selection.learner import Context
from orrin.values import origins
from orrin.values.workspace import GRAVE, Candidate

# Shares of the similarity between two moments. The rest goes to their words.
_KIND = 0.01
_SOURCE = 0.01
_MOST_WORDS = 30
_MANNER_WEIGHT = 0.2
_TOPIC_WEIGHT = 2.0
_FOLDERS = re.compile(r"/[^:]*/")
_NOTHING = Context.of({"nothing": 1})


def context_of(focus: Candidate | None) -> Context:
    """A lesson carries by wording, barely by source, and never across kinds.

    Files count by their names alone, so that a run repeats exactly in another folder.
    """
    if focus is None:
        return _NOTHING
    alike = [part.gist or part.content for part in focus.percepts if part.kind == focus.kind]
    text = " ".join(alike[:_MOST_WORDS]) or focus.text
    words = [word for word in steady_terms(text) if word not in ALARM_TERMS][:_MOST_WORDS]
    words = words or [_FOLDERS.sub("", focus.theme)]
    weights = {word: _MANNER_WEIGHT if word in MANNER_TERMS else 1.0 for word in words}
    if about := topic(text):
        weights[about] = _TOPIC_WEIGHT
    share = (1 - _KIND - _SOURCE) / sum(weights.values())
    kind = focus.kind + "+" * focus.is_sequel
    features = {f"{kind}/{word}": sqrt(share * weight) for word, weight in weights.items()}
    features[kind] = sqrt(_KIND)
    features[f"{kind}@{origins.label(focus.origin)}"] = sqrt(_SOURCE)
    return Context.of(features)


def source_of(focus: Candidate | None) -> str:
    """What is grave counts as a source of its own, so that a glut of errors cannot hide it."""
    return f"{focus.kind}@{focus.origin}{'!' * (focus.importance >= GRAVE)}" if focus else ""
