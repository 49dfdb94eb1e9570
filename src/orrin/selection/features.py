"""How a moment looks to the learners, which decides how far a lesson carries."""

from math import sqrt

from orrin.selection.learner import Context
from orrin.text.words import ALARM_TERMS, steady_terms, terms
from orrin.values.workspace import Candidate

# Shares of the similarity between two moments. The rest goes to their words.
_KIND = 0.01
_SOURCE = 0.01
_MOST_WORDS = 30
_GRAVE = 0.9

_MANNER = frozenset(
    terms(
        """abort bad broken closed connect corrupt crash denied down drop exceed exhausted expire
        file found full invalid killed limit lost memory mismatch miss no not permission refused
        reject request reset respond response retry return slow start stop timed timeout
        unavailable unexpected unknown unreachable"""
    )
)
"""They say how it went wrong. Two things that fail in one way are still two things."""
_MANNER_WEIGHT = 0.2


def context_of(focus: Candidate | None) -> Context:
    """A lesson carries by wording, barely by source, and never across kinds."""
    if focus is None:
        return Context.of({"nothing": 1})
    alike = [part.gist or part.content for part in focus.percepts if part.kind == focus.kind]
    text = " ".join(alike[:_MOST_WORDS]) or focus.text
    words = [word for word in steady_terms(text) if word not in ALARM_TERMS][:_MOST_WORDS]
    weights = {word: _MANNER_WEIGHT if word in _MANNER else 1.0 for word in words or [focus.theme]}
    subject = [word for word in words if word not in _MANNER]
    if len(subject) > 1:  # what a line is about tends to come first, and in more than one word
        weights[" ".join(subject[:2])] = 1.0
    share = (1 - _KIND - _SOURCE) / sum(weights.values())
    features = {f"{focus.kind}/{word}": sqrt(share * weight) for word, weight in weights.items()}
    features[focus.kind] = sqrt(_KIND)
    features[source_of(focus)] = sqrt(_SOURCE)
    return Context.of(features)


def source_of(focus: Candidate | None) -> str:
    """What is grave counts as a source of its own, so that a glut of errors cannot hide it."""
    return f"{focus.kind}@{focus.origin}{'!' * (focus.importance >= _GRAVE)}" if focus else ""
