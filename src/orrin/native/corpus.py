"""Texts into a corpus: each once, and split for validation by a stable hash."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple, Self

from orrin.base.text.display import SIGNATURE
from orrin.base.text.forgotten import BLANK
from orrin.base.text.secrets import MASK

FEWEST_BYTES = 200
HELD_OUT = 1 / 10
MOST_HELD_OUT = 20_000
MOST_TRAINED_ON = 32_000_000

_SHORTEST_PIECE = 400
_LONGEST_PIECE = 2000


class Text(NamedTuple):
    text: str
    document: str
    """Texts of one document stay on one side of the split. Empty: it stands alone."""
    is_new: bool
    """The model has not yet been through it."""


@dataclass(frozen=True, slots=True)
class Corpus:
    old: bytes
    new: bytes
    held_out: list[bytes]
    """Documents, in an order that owes nothing to their age or source."""

    @classmethod
    def of(cls, texts: Iterable[Text]) -> Self:
        """The lowest hashes are held out. As the corpus grows, a document may pass from
        validation to training, but not back."""
        documents = _documents(texts)
        held_out: list[bytes] = []
        kept, room = set(), MOST_TRAINED_ON
        for rank in sorted(documents):
            data = "".join(each.text for each in documents[rank]).encode()
            is_low = rank < HELD_OUT and MOST_TRAINED_ON - room < MOST_HELD_OUT
            if is_low or not held_out:
                held_out.append(data)
            elif room > 0:
                kept.add(rank)
            room -= len(data)
        rest = [each for rank in documents if rank in kept for each in documents[rank]]
        old, new = ("".join(t.text for t in rest if t.is_new is age) for age in (False, True))
        if not rest and held_out:  # a single document has to serve both ends
            (whole,) = held_out
            return cls(b"", whole[: len(whole) * 9 // 10], [whole[len(whole) * 9 // 10 :]])
        return cls(old.encode(), new.encode(), held_out)

    @property
    def training(self) -> bytes:
        return self.old + self.new

    def validation(self, most: int) -> bytes:
        return b"".join(self.held_out)[:most]

    def __len__(self) -> int:
        return len(self.old) + len(self.new) + sum(map(len, self.held_out))


def cut(text: str) -> Iterator[str]:
    """Pieces that end where their content says, so that an edit changes only those near it."""
    piece = ""
    for line in text.splitlines(keepends=True):
        if SIGNATURE in line:
            continue
        for start in range(0, len(line), _LONGEST_PIECE):
            piece += (part := line[start : start + _LONGEST_PIECE])
            is_break = len(piece) >= _SHORTEST_PIECE and _rank(part) < len(part) / _SHORTEST_PIECE
            if is_break or len(piece) >= _LONGEST_PIECE:
                yield piece
                piece = ""
    if piece:
        yield piece


def digest(text: str) -> bytes:
    """Equal for texts that differ only in case or spacing."""
    return blake2b(" ".join(text.casefold().split()).encode(), digest_size=8).digest()


def _rank(text: str) -> float:
    return int.from_bytes(digest(text)) / 2**64


def _documents(texts: Iterable[Text]) -> dict[float, list[Text]]:
    documents: dict[float, list[Text]] = {}
    seen = {digest("")}
    for each in texts:
        text = each.text.replace(MASK, "").replace(BLANK, "")
        if (key := digest(text)) not in seen:
            seen.add(key)
            documents.setdefault(_rank(each.document or text), []).append(each._replace(text=text))
    return documents
