"""Gathers the memories that might match a query, with their neighbours, for ranking."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from orrin.base.clock import DAY, Clock
from orrin.base.store import Store
from orrin.base.text.periods import Period, period_in
from orrin.base.text.words import indexed_terms, query_terms
from orrin.memory import ranking
from orrin.memory.encoder import Encoder, Vector
from orrin.memory.keywords import Ids, Keywords
from orrin.memory.ranking import REACH, Pool
from orrin.memory.rows import COLUMNS, memory_of
from orrin.memory.vectors import Vectors
from orrin.values.memories import Memory

CANDIDATES = 50
"""From each of keywords, vectors and dates."""

MOST_TERMS = 32
LONGEST_QUERY = 2000
TOLD_LATER = 7 * DAY
"""What happened on one day is often spoken of in the days after."""


class Search:
    def __init__(self, store: Store, clock: Clock, keywords: Keywords, vectors: Vectors) -> None:
        self._store = store
        self._clock = clock
        self._keywords = keywords
        self._vectors = vectors

    def best(self, query: str, limit: int, encoder: Encoder | None) -> list[Memory]:
        pool = self.gather(query[:LONGEST_QUERY], max(limit, CANDIDATES), encoder)
        return ranking.ranked(pool)[:limit] if pool else []

    def about_event(self, text: str, limit: int) -> list[Memory]:
        """Observations are left out: an event's own kind would soon crowd out all else."""
        observed = self._ids("SELECT id FROM memories WHERE kind = 'observation'")
        pool = self.gather(text[:LONGEST_QUERY], max(limit, CANDIDATES), None, without=observed)
        return ranking.ranked(pool)[:limit] if pool else []

    def gather(
        self, query: str, width: int, encoder: Encoder | None, *, without: Ids | None = None
    ) -> Pool | None:
        terms = query_terms(query)[:MOST_TERMS]
        if not terms:
            return None
        period = period_in(query, self._clock.now())
        meaning = encoder.encode(query) if encoder else None
        with self._store.transaction():
            total = self._store.value("SELECT count FROM memory_count")
            postings = [self._keywords.holding([term]) for term in terms]
            counts = np.array([len(ids) for ids in postings])
            rarity = np.log1p((total - counts + 0.5) / (counts + 0.5)) * (counts > 0)
            within, after = self._dated(period)
            dated = np.concatenate([within, after])
            hits = _best_by_keywords(postings, rarity, width, dated, without)
            hits += self._vectors.nearest(meaning, width) if meaning is not None else []
            rows = self._with_neighbours(hits)
            if not rows:
                return None
            ids = np.array([row[0] for row in rows])
            cosines = self._cosines(ids, meaning)
        memories = [memory_of(row, self._clock) for row in rows]
        speakers = {m.speaker: indexed_terms(m.speaker) for m in memories if m.speaker}
        return Pool(
            query=query,
            now=self._clock.time(),
            memories=memories,
            places=[row[-2:] for row in rows],
            terms=terms,
            holds=np.array([_among(ids, each) for each in postings]).T,
            rarity=rarity,
            names={name: [t in own for t in terms] for name, own in speakers.items()},
            cosines=cosines,
            within=_among(ids, within),
            after=_among(ids, after),
        )

    def _dated(self, period: Period | None) -> tuple[Ids, Ids]:
        """The memories from the period, and those from just after it."""
        if period is None:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        start, end = period.start.timestamp(), period.end.timestamp()
        return self._between(start, end), self._between(end, end + TOLD_LATER)

    def _between(self, start: float, end: float) -> Ids:
        return self._ids(
            """SELECT id FROM memories WHERE time >= ?1 AND time < ?2
            UNION ALL SELECT memory FROM tellings WHERE time >= ?1 AND time < ?2""",
            *(start, end),
        )

    def _ids(self, select: str, *parameters: object) -> Ids:
        ids = self._store.value(f"SELECT group_concat(id) FROM ({select})", *parameters)
        return np.sort(np.fromstring(ids or "", dtype=np.int64, sep=","))

    def _with_neighbours(self, ids: Sequence[int]) -> list[tuple[Any, ...]]:
        """And with any fact that has replaced one of them."""
        return self._store.rows(
            f"""SELECT {COLUMNS}, m.thread, m.position FROM memories AS m WHERE id IN (
                SELECT value FROM json_each(?1)
                UNION SELECT near.id FROM json_each(?1) CROSS JOIN memories AS hit ON hit.id = value
                CROSS JOIN memories AS near ON near.thread = hit.thread
                AND near.position BETWEEN hit.position - ?2 AND hit.position + ?2
                UNION SELECT (
                    SELECT memory FROM tellings WHERE theme = hit.theme
                    ORDER BY time DESC, id DESC LIMIT 1
                ) FROM json_each(?1) CROSS JOIN memories AS hit ON hit.id = value
            ) ORDER BY id""",
            *(json.dumps(ids), REACH),
        )

    def _cosines(self, ids: Ids, meaning: Vector | None) -> ranking.Numbers:
        cosines = np.full(len(ids), np.nan)
        if meaning is not None:
            embedded, vectors = self._vectors.of(ids.tolist())
            cosines[np.searchsorted(ids, embedded)] = vectors @ meaning if embedded else ()
        return cosines


def _best_by_keywords(
    postings: Sequence[Ids], rarity: ranking.Numbers, width: int, dated: Ids, without: Ids | None
) -> list[int]:
    """The best of all, and the best of the dated. Among equals, the newest."""
    everything = np.concatenate([*postings, dated])
    weights = np.repeat([*rarity, 1e-6], [*map(len, postings), len(dated)])
    scores = np.bincount(everything, weights)
    hits: list[int] = []
    for ids in (np.flatnonzero(scores), dated):
        if without is not None:
            ids = ids[~_among(ids, without)]
        if len(ids) > width:
            ids = ids[np.argpartition(scores[ids] + 1e-12 * ids, -width)[-width:]]
        hits += ids.tolist()
    return hits


def _among(ids: Ids, ordered: Ids) -> ranking.Flags:
    found: ranking.Flags = np.searchsorted(ordered, ids, "right") > np.searchsorted(ordered, ids)
    return found
