"""Joins fragments that share a time and an entity into situations."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from orrin.base.text.words import topic
from orrin.values import origins
from orrin.values.workspace import Candidate, Welcome

WINDOW = 30.0
MOST_SITUATIONS = 4
MOST_NAMED = 5
CROWD = 8
"""So many events of one kind at once are taken to have one cause, whatever they name."""

_CORROBORATION = 0.15

WelcomeOf = Callable[[Candidate], Welcome]


def bind(fragments: Sequence[Candidate], welcome_of: WelcomeOf) -> list[Candidate]:
    """The fragments stay in the competition; a situation has to beat them.

    What the user does not want to hear is bound apart, so it takes nothing else down with it.
    """
    situations: dict[tuple[int, ...], Candidate] = {}
    welcomes: dict[int, Welcome] = {}
    for group in _groups(fragments):
        welcomes |= {id(each): welcome_of(each) for each in group if id(each) not in welcomes}
        for parts in _sides(group, welcomes):
            near = [each for each in parts if abs(_time(each) - _time(parts[0])) <= WINDOW]
            if len(near) > 1:
                situation = _compose(near[0], near[1:], welcomes)
                situations[tuple(percept.id for percept in situation.percepts)] = situation
    ranked = sorted(situations.values(), key=lambda each: (-each.intensity, -len(each.percepts)))
    return ranked[:MOST_SITUATIONS]


def _groups(fragments: Sequence[Candidate]) -> Iterator[list[Candidate]]:
    """Each has its strongest fragment first."""
    by_entity: dict[str, list[Candidate]] = defaultdict(list)
    by_kind: dict[str, list[Candidate]] = defaultdict(list)
    for fragment in sorted(fragments, key=lambda each: -each.intensity):
        if fragment.duty is None:
            by_kind[fragment.kind].append(fragment)
            for entity in fragment.entities:
                by_entity[entity].append(fragment)
    yield from (group for group in by_entity.values() if len(group) > 1)
    yield from (group for group in by_kind.values() if len(group) >= CROWD)


def _sides(group: Sequence[Candidate], welcomes: Mapping[int, Welcome]) -> list[list[Candidate]]:
    """Short of a crowd of them, each muted topic is held by itself, to be asked for by itself."""
    by_topic: dict[str, list[Candidate]] = defaultdict(list)
    muted = [each for each in group if welcomes[id(each)] is Welcome.MUTED]
    for each in muted:
        by_topic[topic(each.percepts[0].gist)].append(each)
    held = by_topic.values() if len(by_topic) < CROWD else [muted]
    return [[each for each in group if welcomes[id(each)] is not Welcome.MUTED], *held]


def _time(fragment: Candidate) -> float:
    return fragment.percepts[0].time


def _compose(
    lead: Candidate, others: Sequence[Candidate], welcomes: Mapping[int, Welcome]
) -> Candidate:
    """It is named by the parts that call for the same as its strongest, or that the user wants."""
    parts = (lead, *others)
    alike = [
        part for part in parts if part.urge == lead.urge or welcomes[id(part)] is Welcome.WANTED
    ]
    named = [part.text for part in alike[:MOST_NAMED]]
    if rest := alike[MOST_NAMED:]:
        sources = {part.origin for part in alike if origins.kind(part.origin) != part.origin}
        spread = f", in {len(sources):,} files" if len(sources) > 1 else ""
        named.append(f"and {len(rest):,} more: {len(alike):,} at once{spread}")
    support = min(sum(other.intensity for other in others), 1.0)
    return replace(
        lead,
        text="\n".join(named),
        intensity=lead.intensity + _CORROBORATION * support * lead.intensity,
        percepts=tuple(percept for part in parts for percept in part.percepts),
    )
