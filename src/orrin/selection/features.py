"""How a moment looks to the learners, which decides how far a lesson carries."""

from math import sqrt

from orrin.selection.learner import Context
from orrin.text.words import ALARM_TERMS, steady_terms
from orrin.values.workspace import Candidate

# Shares of the similarity between two moments.
_KIND = 0.04
_SOURCE = 0.21
_WORDS = 0.75
_MOST_WORDS = 30


def context_of(focus: Candidate | None) -> Context:
    """A lesson carries mostly by wording, a little by source, and never across kinds."""
    if focus is None:
        return Context.of({"nothing": 1})
    alike = " ".join(part.content for part in focus.percepts if part.kind == focus.kind)
    words = [w for w in steady_terms(alike or focus.text) if w not in ALARM_TERMS][:_MOST_WORDS]
    features = {f"{focus.kind}/{word}": sqrt(_WORDS / len(words)) for word in words}
    features[focus.kind] = sqrt(_KIND)
    features[source_of(focus)] = sqrt(_SOURCE)
    return Context.of(features)


def source_of(focus: Candidate | None) -> str:
    return f"{focus.kind}@{focus.origin}" if focus else ""
