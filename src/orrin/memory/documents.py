"""A file into passages that keep their line numbers."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from orrin.errors import InputError
from orrin.text.decoding import decode
from orrin.text.display import SIGNATURE, printable
from orrin.text.reading import open_regular
from orrin.text.secrets import mask_secrets

LARGEST = 5 << 20
PASSAGE_LENGTH = 800


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    line: int


def read_passages(path: str) -> list[Passage]:
    """Raises InputError, with the reason, for a file that is not for reading."""
    with open_regular(path) as file:
        if os.fstat(file.fileno()).st_size > LARGEST:
            raise InputError(f"it is larger than {LARGEST >> 20} MiB")
        return list(split(mask_secrets(decode(file.read(LARGEST)))))


def split(text: str) -> Iterator[Passage]:
    """Whole paragraphs, gathered up to about `PASSAGE_LENGTH`. A heading starts a new passage."""
    lines: list[str] = []
    start = length = 0
    for number, line in enumerate(text.splitlines(), 1):
        if SIGNATURE in line:
            continue
        for offset in range(0, len(line) or 1, 2 * PASSAGE_LENGTH):
            piece = printable(line[offset : offset + 2 * PASSAGE_LENGTH].rstrip())
            limit = 2 * PASSAGE_LENGTH if piece else PASSAGE_LENGTH
            if lines and (length + len(piece) > limit or piece.startswith("#")):
                yield Passage("\n".join(lines).rstrip(), start)
                lines, length = [], 0
            if lines or piece:
                start = start if lines else number
                lines.append(piece)
                length += len(piece) + 1
    if lines:
        yield Passage("\n".join(lines).rstrip(), start)
