"""The memories' vectors: a byte for each dimension on disk, and only its sign in memory."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from orrin.base.store import Migration, Store
from orrin.memory.encoder import Encoder, Vector

MIGRATIONS = (
    Migration(
        "memory.vectors",
        """CREATE TABLE vectors (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            memory INTEGER NOT NULL UNIQUE REFERENCES memories ON DELETE CASCADE,
            vector BLOB NOT NULL
        );
        CREATE TABLE vector_model (name TEXT NOT NULL);
        INSERT INTO vector_model VALUES ('');
        CREATE TABLE unembedded (
            memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
            told INTEGER NOT NULL
        );
        CREATE INDEX unembedded_order ON unembedded (told, memory);
        CREATE TRIGGER memory_needs_vector AFTER INSERT ON memories
        BEGIN INSERT INTO unembedded VALUES (new.id, new.kind = 'told'); END""",
    ),
)

SHORTLIST = 500
"""How many of the nearest by sign are then compared in full."""

_LOADED_AT_ONCE = 10_000


class Vectors:
    """The signs are a cache. They are read and changed only while the store is held."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.encoder: Encoder | None = None
        """That of the model which made the vectors, once it is loaded."""
        self._ids: NDArray[np.int64] = np.empty(0, np.int64)
        self._signs: NDArray[np.uint64] = np.empty((0, 0), np.uint64)
        self._size = self._last = 0

    def belong_to(self, model: str, encoder: Encoder) -> None:
        """Vectors from two models cannot be compared, so a change of model starts afresh."""
        with self._store.transaction():
            if self._store.value("SELECT name FROM vector_model") != model:
                self._store.write("UPDATE vector_model SET name = ?", model)
                self._store.write("DELETE FROM vectors")
                self._store.write(
                    "INSERT OR IGNORE INTO unembedded SELECT id, kind = 'told' FROM memories"
                )
                self._ids, self._size = self._ids[:0], 0
            self.encoder = encoder

    def missing(self, limit: int) -> list[int]:
        """What the user said comes first, and then the newest."""
        select = "SELECT memory FROM unembedded ORDER BY told DESC, memory DESC LIMIT ?"
        return [id_ for (id_,) in self._store.rows(select, limit)]

    def count_missing(self) -> int:
        return int(self._store.value("SELECT count(*) FROM unembedded"))

    def add(self, ids: Sequence[int], vectors: Sequence[Vector]) -> None:
        """The writes are lazy, since a lost vector is only made again."""
        packed = (np.round(v * (127 / np.abs(v).max())).astype(np.int8).tobytes() for v in vectors)
        with self._store.transaction():
            self._store.write_many(
                "INSERT INTO vectors SELECT NULL, memory, ? FROM unembedded WHERE memory = ?",
                zip(packed, ids, strict=True),
                lazy=True,
            )
            self._store.write_many(
                "DELETE FROM unembedded WHERE memory = ?", [(id_,) for id_ in ids], lazy=True
            )

    def of(self, ids: Sequence[int]) -> tuple[list[int], Vector]:
        """Those of the memories that have a vector, and their vectors, of unit length."""
        rows = self._store.rows(
            "SELECT memory, vector FROM json_each(?) JOIN vectors ON memory = value",
            json.dumps(list(ids)),
        )
        matrix = _matrix([vector for _, vector in rows]).astype(np.float32)
        return [id_ for id_, _ in rows], matrix / np.linalg.norm(matrix, axis=1, keepdims=True)

    def nearest(self, query: Vector, limit: int) -> list[int]:
        with self._store.transaction():
            while self.load_more():
                pass
            shortlist = self._ids[: self._size]
            if self._size > SHORTLIST:
                distances = np.zeros(self._size, np.uint16)
                for row, word in zip(self._signs, _signs(query[None])[:, 0], strict=True):
                    distances += np.bitwise_count(row[: self._size] ^ word)
                shortlist = shortlist[np.argpartition(distances, SHORTLIST)[:SHORTLIST]]
            ids, vectors = self.of(shortlist.tolist())
            if len(ids) < 0.8 * len(shortlist):
                self._drop(np.setdiff1d(shortlist, ids))
                return self.nearest(query, limit)
        if not ids:
            return []
        return [ids[index] for index in np.argsort(-(vectors @ query), kind="stable")[:limit]]

    def neighbours(self, id_: int, limit: int) -> dict[int, float]:
        """The memories nearest to this one, with their cosines."""
        found, own = self.of([id_])
        return self.cosines(id_, self.nearest(own[0], limit)) if found else {}

    def cosines(self, id_: int, others: Sequence[int]) -> dict[int, float]:
        """For those of the others that have a vector, if this memory has one."""
        ids, vectors = self.of([id_, *others])
        if id_ not in ids:
            return {}
        cosines = zip(ids, (vectors @ vectors[ids.index(id_)]).tolist(), strict=True)
        return {other: cosine for other, cosine in cosines if other != id_}

    def load_more(self) -> bool:
        """Take in the signs of some vectors that are new, and say whether there were any."""
        with self._store.transaction():
            rows = self._store.rows(
                "SELECT id, memory, vector FROM vectors WHERE id > ? ORDER BY id LIMIT ?",
                *(self._last, _LOADED_AT_ONCE),
            )
            if rows:
                self._append([row[1] for row in rows], _signs(_matrix([row[2] for row in rows])))
                self._last = rows[-1][0]
        return bool(rows)

    def _append(self, ids: Sequence[int], signs: NDArray[np.uint64]) -> None:
        start, end = self._size, self._size + len(ids)
        if end > len(self._ids):
            grown = np.empty((len(signs), end + end // 4), np.uint64)
            if start:
                grown[:, :start] = self._signs[:, :start]
            self._signs, self._ids = grown, np.resize(self._ids, grown.shape[1])
        self._ids[start:end], self._signs[:, start:end], self._size = ids, signs, end

    def _drop(self, deleted: NDArray[np.int64]) -> None:
        kept = np.flatnonzero(~np.isin(self._ids[: self._size], deleted))
        self._ids, self._signs, self._size = self._ids[kept], self._signs[:, kept], len(kept)


def _matrix(blobs: Sequence[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1 if blobs else 1)


def _signs(vectors: NDArray[np.int8] | Vector) -> NDArray[np.uint64]:
    """A column for each vector, and a row for each 64 dimensions."""
    bits = np.packbits(vectors > 0, axis=1)
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64).T
