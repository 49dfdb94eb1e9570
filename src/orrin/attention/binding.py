"""Joins fragments that share a time and an entity into situations."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from orrin.values.workspace import Candidate

WINDOW = 30.0
MOST_SITUATIONS = 4
MOST_NAMED = 5
_CORROBORATION = 0.15


def bind(fragments: Sequence[Candidate]) -> list[Candidate]:
    """The fragments stay in the competition; a situation has to beat them."""
    by_entity: dict[str, list[Candidate]] = defaultdict(list)
    for fragment in sorted(fragments, key=lambda each: -each.intensity):
        if fragment.duty is None:
            for entity in fragment.entities:
                by_entity[entity].append(fragment)
    situations: dict[tuple[int, ...], Candidate] = {}
    for lead, *others in by_entity.values():
        time = lead.percepts[0].time
        if near := [each for each in others if abs(each.percepts[0].time - time) <= WINDOW]:
            situation = _compose(lead, near)
            situations[tuple(percept.id for percept in situation.percepts)] = situation
    return sorted(situations.values(), key=lambda each: -each.intensity)[:MOST_SITUATIONS]


def _compose(lead: Candidate, others: Sequence[Candidate]) -> Candidate:
    """It is named by the parts that call for the same thing as its strongest."""
    parts = (lead, *others)
    named = [part.text for part in parts if part.urge == lead.urge]
    if len(named) > MOST_NAMED:
        named[MOST_NAMED:] = [f"and {len(named) - MOST_NAMED} more"]
    support = min(sum(other.intensity for other in others), 1.0)
    return replace(
        lead,
        text="\n".join(named),
        intensity=lead.intensity + _CORROBORATION * support * lead.intensity,
        percepts=tuple(percept for part in parts for percept in part.percepts),
    )
