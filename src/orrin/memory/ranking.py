"""Orders a pool of memories by a weighted sum of what speaks for each.

The weights are those of a conditional logit model of which memory is a question's evidence.
`benchmarks/recall_weights.py` fits them, and checks them on conversations left out of the fit.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from orrin.base.clock import decay
from orrin.base.text.periods import WEEKDAYS
from orrin.memory.rows import HALF_LIFE
from orrin.values.memories import Memory, MemoryKind

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

REACH = 2
"""How many turns or passages to each side are a memory's neighbours."""

WEIGHTS = {
    "keywords": 1.8,
    "keywords nearby": 2.9,
    "meaning": 4.3,
    "answers a match": 1.5,
    "neighbour matches": 1.3,
    "thread matches": 1.4,
    "speaker": 2.2,
    "in the period": 4.8,
    "just after the period": 3.0,
    "tells when": 2.5,
    "substance": 0.7,
}

# These are not fitted. They are small, so that they part only memories of about equal relevance.
RECENCY = 0.15
STRENGTH = 0.4

VERBATIM = 5.0
"""For holding a query of several words exactly as it was typed."""

RELATED_FROM = 0.25
"""The cosine below which a memory that shares no word with the query is not recalled."""

_NAME_AS_KEYWORD = 0.1
_USUAL_WORDS, _MOST_WORDS = 25, 60
_ASKS_WHEN = re.compile(r"(?i)^when\b|\bhow long\b|\bwh(?:at|ich) (?:year|month|day|date)\b")
_TELLS_WHEN = frozenset(
    f"""yesterday today tomorrow tonight ago recently since weekend week weeks month months year
    years {" ".join(WEEKDAYS)}""".split()
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Pool:
    """Each sequence has a row for each memory."""

    query: str
    now: float
    memories: Sequence[Memory]
    places: Sequence[tuple[str | None, int | None]]
    """Thread and position."""
    terms: Sequence[str]
    """Of the query."""
    holds: Flags
    """A column for each term."""
    rarity: Numbers
    """Of each term."""
    names: Mapping[str, Sequence[bool]]
    """For each speaker, which terms are their name."""
    cosines: Numbers
    """NaN where there is no vector."""
    within: Flags
    after: Flags


def ranked(pool: Pool) -> list[Memory]:
    """Those that have any bearing on the query, best first."""
    memories, found = pool.memories, features(pool)
    age = np.array([decay(pool.now - memory.time.timestamp(), HALF_LIFE) for memory in memories])
    strength = np.array([memory.strength for memory in memories])
    scores = np.sum([WEIGHTS[name] * values for name, values in found.items()], axis=0)
    scores += RECENCY * age + STRENGTH * strength / (strength + 3)
    scores += VERBATIM * _is_verbatim(pool)
    is_turn = np.array([m.kind is MemoryKind.TOLD for m in memories])
    bears = pool.holds.any(axis=1) | (pool.cosines >= RELATED_FROM) | pool.within
    bears |= is_turn & (found["keywords nearby"] > 0)
    for old, new in _successions(pool):
        scores[new] = max(scores[new], scores[old] + 0.01)
        bears[new] |= bears[old]
    order = np.lexsort((-np.arange(len(memories)), -scores.round(6)))
    return [memories[index] for index in order if bears[index]]


def features(pool: Pool) -> dict[str, Numbers]:
    memories, beside = pool.memories, _neighbours(pool)
    is_name = np.array([[False] * len(pool.rarity), *pool.names.values()]).any(axis=0)
    shares = pool.rarity * np.where(is_name, _NAME_AS_KEYWORD, 1.0)
    shares /= shares.sum() or 1.0
    keywords = pool.holds @ shares
    meaning = np.where(np.isnan(pool.cosines), keywords / 2, pool.cosines)
    match = keywords + 2 * meaning
    match -= np.median(match)
    is_turn = np.array([m.kind is MemoryKind.TOLD for m in memories])
    is_turn &= np.array([thread is not None for thread, _ in pool.places])
    follows_question = np.array(["?" in m.text for m in memories])[beside[-1]] & is_turn
    follows_question &= beside[-1] != np.arange(len(memories))
    lengths = np.where(is_turn, [m.text.count(" ") + 1 for m in memories], _USUAL_WORDS)
    named = {speaker for speaker, terms in pool.names.items() if any(terms)}
    asks_when = bool(_ASKS_WHEN.search(pool.query))
    return {
        "keywords": keywords,
        "keywords nearby": np.any([pool.holds[rows] for rows in beside.values()], axis=0) @ shares,
        "meaning": meaning,
        "answers a match": match[beside[-1]] * follows_question,
        "neighbour matches": np.max([match[rows] for rows in beside.values()], axis=0),
        "thread matches": _best_of_thread(pool, match),
        "speaker": np.array([m.speaker in named for m in memories], float),
        "in the period": pool.within.astype(float),
        "just after the period": pool.after.astype(float),
        "tells when": is_turn * np.array([asks_when and _tells_when(m) for m in memories], float),
        "substance": np.log(np.minimum(lengths, _MOST_WORDS) / _USUAL_WORDS),
    }


def _neighbours(pool: Pool) -> dict[int, NDArray[np.intp]]:
    """By distance, the row of each memory's neighbour; its own row if it has none there."""
    rows = {place: row for row, place in enumerate(pool.places) if place[0] is not None}
    return {
        step: np.array(
            [
                rows.get((thread, (at or 0) + step), row)
                for row, (thread, at) in enumerate(pool.places)
            ]
        )
        for step in range(-REACH, REACH + 1)
    }


def _best_of_thread(pool: Pool, match: Numbers) -> Numbers:
    threads = [thread or row for row, (thread, _) in enumerate(pool.places)]
    best = {threads[row]: match[row] for row in np.argsort(match)}
    return np.array([best[thread] for thread in threads])


def _is_verbatim(pool: Pool) -> Flags:
    query = pool.query.strip().casefold()
    texts = (memory.text.casefold() for memory in pool.memories)
    return np.array([query in text if query.count(" ") > 1 else query == text for text in texts])


def _tells_when(memory: Memory) -> bool:
    return not _TELLS_WHEN.isdisjoint(re.findall(r"[a-z]+", memory.text[:2000].lower()))


def _successions(pool: Pool) -> Iterator[tuple[int, int]]:
    """The rows of each replaced fact and its successor, unless the query names the old value."""
    current = {m.theme: row for row, m in enumerate(pool.memories) if not m.replaced}
    for old, memory in enumerate(pool.memories):
        if memory.theme and memory.replaced and (new := current.get(memory.theme)) is not None:
            only_old = compress(pool.terms, pool.holds[old] & ~pool.holds[new])
            if all(term in memory.theme for term in only_old):
                yield old, new
